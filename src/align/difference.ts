// Where two aligned meshes differ by more than tessellation and rounding explain.
import { mean } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import { compose, type Placement } from '../mesh/scene.js';
import { putAllowed } from './fit.js';
import { movedPatches } from './moved-patches.js';
import { bothWays, loadPair, meanGaps, type SurfacePair } from './pair.js';
import { inverted, placePoints, scaleAndShift, toFile } from './placements.js';
import { type ChangedRegion, type Pieces, regionsOf } from './regions.js';
import type { Match, MatchOptions } from './relation.js';
import { haveSameFaces, vertexGaps } from './same-order.js';
import { slackOf } from './slack.js';
import type { Surface } from './surface.js';

/** Lengths are the second mesh's millimetres. */
export interface Difference {
  /** Over both surfaces. */
  meanDistance: number;
  /** The sum of the regions' areas. */
  changedArea: number;
  /** The largest first. */
  regions: ChangedRegion[];
}

/** Faces are cut into pieces no longer than this share of the diagonal, or longer ones if they would be too many. */
const PIECE_LENGTH = 1 / 200;
const MOST_PIECES = 2_000_000;
/** A piece is three corners of four floats, with its distance last. */
const PIECE = 12;

/** Takes the first's frame to the second's. */
export function poseOf(first: Surface, second: Surface, transform: Placement): Placement {
  return compose(inverted(toFile(second)), compose(transform, toFile(first)));
}

/** Takes a surface's frame to its file's coordinates, in millimetres. */
export function toMillimetres(surface: Surface): Placement {
  return compose(scaleAndShift(surface.millimetres), toFile(surface));
}

/** Halving makes up to about 12 pieces for each square of their length, and a sliver two for each length of its edges. */
function leastPieceLength(surface: Surface): number {
  const { area, radius } = surface.mesh.moments;
  return Math.max(Math.sqrt((24 * area) / MOST_PIECES) / radius, (4 * surface.edgeLength()) / MOST_PIECES);
}

/** The changed pieces of each mesh, both in the second's coordinates. */
function changedPieces(pair: SurfacePair, pose: Placement, slack: number, longest: number): Pieces[] {
  const { kernels, to } = pair;
  const moved = movedPatches(pair, pose, slack).reverse();
  const sides: Pieces[] = [];
  for (const [side, { own, other, placement, unit }] of bothWays(pair, pose).entries()) {
    const faces = own.surface.mesh.indices.length / 3;
    const isMoved = new Uint8Array(faces);
    for (const patch of moved[side]) isMoved[patch] = 1;
    const address = kernels.changedPieces(
      own.put('tree'),
      own.put('chords'),
      other.put('tree'),
      other.put('chords'),
      placement,
      putAllowed(pair, slack, unit),
      kernels.put(isMoved),
      longest / unit,
      4 * faces + 2 * MOST_PIECES,
    );
    const [count] = kernels.view(Float32Array, address, 1);
    const block = kernels.view(Float32Array, address + 16, PIECE * count);
    const corners = new Float32Array(9 * count).map((_, at) => block[4 * Math.floor(at / 3) + (at % 3)]);
    sides.push({
      corners: placePoints(corners, side === 0 ? toMillimetres(to.surface) : compose(toMillimetres(to.surface), pose)),
      distances: new Float32Array(count).map((_, piece) => block[PIECE * (piece + 1) - 1] * unit * to.surface.radius),
    });
  }
  return sides;
}

/** Also gives the changed pieces of the first and of the second, for a picture. */
export function measureDifference(
  first: Surface,
  second: Surface,
  { relation, transform }: Match,
  { tolerance }: MatchOptions = {},
): Difference & { pieces: Pieces[] } {
  return withKernels((kernels) => {
    const [pair, pose] = [loadPair(kernels, first, second), poseOf(first, second, transform)];
    const slack = slackOf(first, second, tolerance).usual;
    // A large mesh's tree takes longer than all else that is done for a plain copy.
    const direct = haveSameFaces(first, second) ? vertexGaps(first, second, pose) : undefined;
    const isPlain = direct && direct.greatest <= slackOf(first, second).usual;
    const meanDistance = (isPlain ? direct.mean : mean(meanGaps(pair, pose))) * second.radius;
    if (relation !== 'near') return { meanDistance, changedArea: 0, regions: [], pieces: [] };
    const longest = Math.max(PIECE_LENGTH * second.diagonal, ...[first, second].map(leastPieceLength));
    const pieces = changedPieces(pair, pose, slack, longest);
    const regions = regionsOf(pieces, longest * second.radius);
    return { meanDistance, changedArea: regions.reduce((total, { area }) => total + area, 0), regions, pieces };
  });
}
