// From patches to bags of keyshapes: section 2.2 of Tabia et al.
import { range, spans, sum } from '../../base/arrays.js';
import { type PatchSettings, POINT_COLUMNS, patchColumns } from '../../descriptors/patches.js';
import { withKernels } from '../../kernels/kernels.js';
import { createMatrix, type Matrix, padded, putMatrix, rowOf, takeMatrix, windowOf } from '../../learn/matrix.js';
import type { BofSettings } from './settings.js';

/** All meshes' patches as points for k-means, and the mesh that each is of. */
export interface PatchPoints {
  points: Matrix;
  owners: Int32Array;
  meshes: number;
}

export interface Alphabet {
  centres: Matrix;
  /** The squared distance over which a patch's vote for a keyshape fades by 1/e; 0 for the nearest alone. */
  softness: number;
}

/** Near bins say what kind of limb a point ends, and far ones mostly repeat between a mesh's patches. */
const NEAR_EMPHASIS = 0.4;
/** As a share of the diameter: the emphasis levels off below the first, and is 1 at the second. */
const NEAREST_PLACE = 1 / 16;
const NEUTRAL_PLACE = 0.3;
/** How much a shape's girth (area over squared diameter) and compactness (radius over diameter) count. */
const GIRTH_POWER = 0.2;
const COMPACTNESS_WEIGHT = 0.4;
const CHUNK_PATCHES = 4096;
const CODE_SCALE = 127;

/** Writes the weighted square roots of the histogram in `row`, and after them the shape's compactness. */
function weighPatch(point: Float32Array, row: Float32Array, emphasis: Float64Array): void {
  const girth = (2 * row[row.length - 2]) ** GIRTH_POWER;
  for (let bin = 0; bin < emphasis.length; bin++)
    point[bin] = Math.sqrt(row[POINT_COLUMNS + bin]) * emphasis[bin] * girth;
  point[emphasis.length] = COMPACTNESS_WEIGHT * Math.log(row[row.length - 1]);
}

function takeRoots(values: Float32Array, scale: number): void {
  for (let at = 0; at < values.length; at++) values[at] = Math.sqrt(values[at] / scale);
}

export function patchPoints(
  values: Float32Array[],
  settings: PatchSettings,
  { literal, hellinger }: BofSettings,
  allocate: (bytes: number) => ArrayBufferLike,
): PatchPoints {
  const { bins } = settings;
  const width = patchColumns(settings);
  const owners = new Int32Array(sum(values.map(({ length }) => length / width)));
  const columns = literal ? bins : bins + 1;
  const points = createMatrix(owners.length, columns, new Float32Array(allocate(4 * owners.length * columns)));
  const emphasis = Float64Array.from(
    range(bins),
    (bin) => ((bin / bins + NEAREST_PLACE) / NEUTRAL_PLACE) ** -NEAR_EMPHASIS,
  );
  let filled = 0;
  values.forEach((rows, mesh) => {
    for (let start = 0; start < rows.length; start += width, filled++) {
      const row = rows.subarray(start, start + width);
      owners[filled] = mesh;
      if (literal) rowOf(points, filled).set(row.subarray(POINT_COLUMNS));
      else weighPatch(rowOf(points, filled), row, emphasis);
    }
  });
  if (hellinger) takeRoots(points.data, 1);
  return { points, owners, meshes: values.length };
}

/** The paper's N(t, i): a row for each mesh and a column for each keyshape. Each patch adds 1 to its row. */
export function countKeyshapes({ points, owners, meshes }: PatchPoints, { centres, softness }: Alphabet): Matrix {
  return withKernels((kernels) => {
    const votes = kernels.put(new Float32Array(padded(meshes) * padded(centres.rows)));
    const keyshapes = putMatrix(kernels, centres);
    for (const [start, end] of spans(points.rows, CHUNK_PATCHES)) {
      withKernels(() => {
        const chunk = putMatrix(kernels, windowOf(points, [start, end], [0, points.columns]));
        const voters = kernels.put(owners.subarray(start, end));
        kernels.castVotes(chunk, end - start, keyshapes, centres.rows, padded(points.columns), softness, voters, votes);
      });
    }
    return takeMatrix(kernels, votes, meshes, centres.rows);
  });
}

/** The square roots of each bag's shares, which make a unit vector. */
export function rootShares(counts: Matrix): Matrix {
  const roots = createMatrix(counts.rows, counts.columns, counts.data.slice());
  for (let row = 0; row < roots.rows; row++) takeRoots(rowOf(roots, row), sum(rowOf(counts, row)));
  return roots;
}

function toCodes(roots: Float32Array): Int8Array {
  const codes = new Int8Array(roots.length);
  for (let at = 0; at < codes.length; at++) codes[at] = Math.round(CODE_SCALE * roots[at]);
  return codes;
}

/** Bags as the reference set keeps them. */
export function bagCodes(counts: Matrix): Int8Array[] {
  const codes = toCodes(rootShares(counts).data);
  return spans(codes.length, counts.columns).map((span) => codes.subarray(...span));
}
