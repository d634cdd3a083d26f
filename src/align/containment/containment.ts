// Whether one mesh's surface is part of another's, proved by laying the one on the other.
import { withKernels } from '../../kernels/kernels.js';
import type { CleanMesh } from '../../mesh/clean.js';
import { compose } from '../../mesh/scene.js';
import { inverted, scaleOf } from '../placements.js';
import { isMoreThan, type Occurrence } from './coverage.js';
import { proposePoses } from './hinge-poses.js';
import { bodyOccurrences } from './same-bodies.js';
import { cutUpOccurrence, wholeOccurrences } from './same-triangles.js';
import { Subject } from './subject.js';

/** How a first mesh stands to a second, of which one holds the other. */
export interface Containment {
  /** `contains` if the first holds the second. */
  relation: 'contains' | 'within';
  /** How many times the inner one occurs. */
  occurrences: number;
  /** The share of the inner one's area that lies on the outer's surface, where it is found best. The rest describe that place. */
  share: number;
  /** The size in the second over the size in the first, in millimetres. */
  scale: number;
  mirrored: boolean;
  /** Takes the first's file coordinates to the second's: a 4 × 4 matrix, column by column. */
  transform: number[];
  /** The greatest distance found where they share their surface, in the second's millimetres. */
  distance: number;
}

/** A mesh, and the millimetres in its unit of length. */
export interface MeshWithUnit {
  mesh: CleanMesh;
  millimetres: number;
}

/** Sizes this close are one. */
const SAME_SIZE = 0.003;
/** Two tessellations of a plain shape differ this much in the root of their area. */
const PLAIN_SIZE = 0.01;
/** Where no one place shows this share of the inner mesh, the rest may lie in other pieces. */
const NEARLY_ALL = 0.85;

/** `ownScale` is the scale between the loaded meshes at which the inner keeps its size. */
function occurrencesIn(inner: Subject, outer: Subject, ownScale: number): Occurrence[] {
  const proposals = inner.isPlain ? [] : proposePoses(inner, outer);
  const whole = wholeOccurrences(inner, outer, proposals);
  const taken = new Set(whole.flatMap(({ components }) => components));
  // A plain shape of some size is in half of all meshes, so it counts only as a body of its own size.
  const isWanted = (scale: number) => !inner.isPlain || Math.abs(scale / ownScale - 1) <= PLAIN_SIZE;
  const found = [...whole, ...bodyOccurrences(inner, outer, taken, isWanted)].sort((a, b) => b.share - a.share);
  const [best] = found;
  const cutUp = best?.share >= NEARLY_ALL ? undefined : cutUpOccurrence(inner, outer, proposals);
  if (cutUp) return [cutUp];
  return best && isMoreThan(inner, outer, best) ? found : [];
}

/** Undefined if neither holds the other, and for copies and near copies. `only` spares the test the other way round. */
export function findContainment(
  first: MeshWithUnit,
  second: MeshWithUnit,
  only?: Containment['relation'],
): Containment | undefined {
  return withKernels((kernels) => {
    const [a, b] = [first, second].map(({ mesh }) => new Subject(kernels, mesh));
    const ownScale = (a.whole.unit * first.millimetres) / (b.whole.unit * second.millimetres);
    const within = only === 'contains' ? [] : occurrencesIn(a, b, ownScale);
    const contained = only === 'within' || within.length > 0 ? [] : occurrencesIn(b, a, 1 / ownScale);
    const [best] = [...within, ...contained];
    if (!best) return undefined;
    const pose = within.length > 0 ? best.pose : inverted(best.pose);
    const scale = scaleOf(pose) / ownScale;
    return {
      relation: within.length > 0 ? 'within' : 'contains',
      occurrences: within.length + contained.length,
      share: best.share,
      scale: Math.abs(scale - 1) <= SAME_SIZE ? 1 : scale,
      mirrored: best.mirrored,
      transform: [...compose(b.toFile, compose(pose, inverted(a.toFile)))],
      distance: (best.gap / (within.length > 0 ? 1 : best.scale)) * b.whole.unit * second.millimetres,
    };
  });
}
