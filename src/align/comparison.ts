// All that is said of two meshes.
import { dimensionsOf, inMillimetres } from '../descriptors/dimensions.js';
import { withKernels } from '../kernels/kernels.js';
import { topologyOf } from '../mesh/inspect.js';
import type { Vector } from '../mesh/mesh.js';
import { loadOriented } from '../mesh/orient.js';
import { type Containment, findContainment } from './containment/containment.js';
import { type Difference, measureDifference } from './difference.js';
import { matchSurfaces } from './match.js';
import type { Pieces } from './regions.js';
import type { Match, MatchOptions, Relation } from './relation.js';
import type { Surface } from './surface.js';

/**
 * The fields of a `Match` and a `Difference` are there if the two align, and those of a `Containment` if one holds the
 * other. Each pair has the first's value, then the second's.
 */
export interface MeshComparison
  extends Partial<Omit<Match, 'relation'>>,
    Partial<Difference>,
    Partial<Pick<Containment, 'occurrences' | 'share'>> {
  /** `contains` says that the first holds the second. */
  relation: Relation;
  /** The three sides that a person would measure, largest first, in millimetres. */
  dimensions: [Vector, Vector];
  /** In cubic millimetres; null for a mesh that is not watertight. */
  volumes: [number | null, number | null];
  triangles: [number, number];
}

/** With what the two meshes are called. */
export interface NamedComparison extends MeshComparison {
  a: string;
  b: string;
  /** If it is a part with a name. */
  aName?: string;
  bName?: string;
  /** Whether the two files have the same bytes. It is there if they align. */
  identical?: boolean;
}

export interface Comparison extends NamedComparison {
  /** From 0 to 1, as `search` gives it. */
  similarity: number;
  /** The size of b over that of a. */
  relativeSize: number;
  /** Whether they are one shape: the relation is `copy` or `variant`. */
  copy: boolean;
}

function measure({ mesh, millimetres }: Surface) {
  return withKernels((kernels) => {
    const oriented = loadOriented(kernels, mesh);
    const { volume } = topologyOf(kernels, mesh, oriented);
    return {
      dimensions: inMillimetres(dimensionsOf(kernels, oriented), millimetres),
      volume: volume === null ? null : volume * millimetres ** 3,
    };
  });
}

/** As a share of the diagonal. */
const ROUNDING = 1e-5;

/** Such a copy has the first's dimensions and volume. */
function isPlainCopy({ scale, remeshed, deviation }: Match): boolean {
  return scale === 1 && !remeshed && deviation <= ROUNDING;
}

/** Of the outer mesh's area: what is added to the inner, at least, and as a multiple of what the inner loses. */
const LEAST_ADDED = 0.08;
const ADDED_A_LOSS = 4;

/** A figure on light supports is near its original, and a revision holds most of its own. Only the first gains much. */
function addsMuch({ relation, share, scale }: Containment, first: Surface, second: Surface): boolean {
  const [a, b] = [first, second].map(({ mesh, millimetres }) => mesh.moments.area * millimetres ** 2);
  const innerOverOuter = ((a * scale ** 2) / b) ** (relation === 'within' ? 1 : -1);
  return 1 - share * innerOverOuter >= Math.max(LEAST_ADDED, ADDED_A_LOSS * (1 - share));
}

/** Whether enough has changed for that. The margin is for added faces that lie close to the old. */
function changesMuch({ changedArea }: Difference, { mesh, millimetres }: Surface): boolean {
  return changedArea >= (LEAST_ADDED / 4) * mesh.moments.area * millimetres ** 2;
}

export function compareSurfaces(
  first: Surface,
  second: Surface,
  options: MatchOptions,
): MeshComparison & { pieces?: Pieces[] } {
  const { match, triangles } = matchSurfaces(first, second, options);
  const a = measure(first);
  const b = match && isPlainCopy(match) ? a : measure(second);
  const difference = match && measureDifference(first, second, match, options);
  const found = !match || (difference && changesMuch(difference, second)) ? findContainment(first, second) : undefined;
  const containment = found && (!match || addsMuch(found, first, second)) ? found : undefined;
  return {
    ...(containment ?? (match ? { ...match, ...difference } : { relation: 'different' })),
    dimensions: [a.dimensions, b.dimensions],
    volumes: [a.volume, b.volume],
    triangles,
  };
}
