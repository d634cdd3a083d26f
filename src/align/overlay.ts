// Lays out a comparison for a 3D view, in the second mesh's own coordinates.
import { consecutive, type Mesh, type Vector } from '../mesh/mesh.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { along, cross } from '../mesh/vector.js';
import type { MeshComparison } from './comparison.js';
import { placePoints, scaleAndShift } from './placements.js';
import type { Pieces } from './regions.js';
import type { Surface } from './surface.js';

/** A piece is drawn this share of the width to each side of where it is, so that its own mesh does not hide it. */
const LIFT = 0.0015;
/** A browser without a GPU still turns this many, each drawn twice. */
const SHOWN_PIECES = 150_000;

function lifted(sides: Pieces[], toOwn: Placement, lift: number) {
  const total = sides.reduce((count, { distances }) => count + distances.length, 0);
  const step = Math.ceil(total / SHOWN_PIECES);
  const [positions, shown]: number[][] = [[], []];
  for (const { corners, distances } of sides) {
    for (let piece = 0; piece < distances.length; piece += step) {
      const [a, b, c] = [0, 3, 6].map(
        (at) => [...placePoints(corners.subarray(9 * piece + at, 9 * piece + at + 3), toOwn)] as Vector,
      );
      const normal = cross(along(b, a, -1), along(c, a, -1));
      for (const sign of [1, -1]) {
        for (const corner of [a, b, c]) {
          positions.push(...along(corner, normal, (sign * lift) / (Math.hypot(...normal) || 1)));
          shown.push(distances[piece]);
        }
      }
    }
  }
  return {
    positions: new Float32Array(positions),
    indices: consecutive(shown.length),
    distances: new Float32Array(shown),
  };
}

/** `shown` is the first mesh as it is to be drawn. It is given as laid on the second, and then with its own hand. */
export function overlay(
  { first, second, shown }: { first: Surface; second: Surface; shown: Mesh },
  { transform = [...IDENTITY], mirrored }: Pick<MeshComparison, 'transform' | 'mirrored'>,
  pieces: Pieces[] = [],
) {
  const { origin, width } = second.mesh;
  const recentred = scaleAndShift(
    1,
    origin.map((value) => -value),
  );
  const placement = compose(recentred, compose(transform, scaleAndShift(1, first.mesh.origin)));
  const positions = new Float32Array(placePoints(shown.positions, placement));
  const { indices } = shown;
  return {
    placed: { positions, indices },
    unmirrored: {
      positions: mirrored ? positions.map((value, at) => (at % 3 === 0 ? -value : value)) : positions,
      indices,
    },
    changes: lifted(pieces, compose(recentred, scaleAndShift(1 / second.millimetres)), LIFT * width),
  };
}
