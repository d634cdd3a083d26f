// From patches to bags of keyshapes: section 2.2 of Tabia et al.
import { range, spans, sum } from '../../base/arrays.js';
import { type PatchSettings, POINT_COLUMNS, patchColumns } from '../../descriptors/patches.js';
import { nearestCentre, squaredDistances } from '../../learn/kmeans.js';
import { createMatrix, type Matrix, rowOf, windowOf } from '../../learn/matrix.js';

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
/** A vote this many times `softness` behind the best is too small to count. */
const NEGLIGIBLE = 16;
const CHUNK_PATCHES = 4096;
const CODE_SCALE = 127;

export function patchPoints(
  values: Float32Array[],
  settings: PatchSettings,
  literal: boolean,
  allocate: (bytes: number) => ArrayBufferLike,
): PatchPoints {
  const { bins } = settings;
  const width = patchColumns(settings);
  const owners = Int32Array.from(values.flatMap((rows, mesh) => range(rows.length / width).map(() => mesh)));
  const columns = literal ? bins : bins + 1;
  const points = createMatrix(owners.length, columns, new Float32Array(allocate(4 * owners.length * columns)));
  const emphasis = range(bins).map((bin) => ((bin / bins + NEAREST_PLACE) / NEUTRAL_PLACE) ** -NEAR_EMPHASIS);
  let filled = 0;
  for (const rows of values) {
    for (const [start, end] of spans(rows.length, width)) {
      const point = rowOf(points, filled++);
      point.set(rows.subarray(start + POINT_COLUMNS, start + POINT_COLUMNS + bins));
      if (literal) continue;
      const girth = (2 * rows[end - 2]) ** GIRTH_POWER;
      for (let bin = 0; bin < bins; bin++) point[bin] = Math.sqrt(point[bin]) * emphasis[bin] * girth;
      point[bins] = COMPACTNESS_WEIGHT * Math.log(rows[end - 1]);
    }
  }
  return { points, owners, meshes: values.length };
}

function addVotes(bag: Float32Array, distances: Float32Array, nearest: number, softness: number): void {
  const least = distances[nearest];
  let total = 0;
  for (let word = 0; word < bag.length; word++) {
    const behind = (distances[word] - least) / softness;
    distances[word] = behind < NEGLIGIBLE ? Math.exp(-behind) : 0;
    total += distances[word];
  }
  for (let word = 0; word < bag.length; word++) bag[word] += distances[word] / total;
}

/** The paper's N(t, i): a row for each mesh and a column for each keyshape. Each patch adds 1 to its row. */
export function countKeyshapes({ points, owners, meshes }: PatchPoints, { centres, softness }: Alphabet): Matrix {
  const counts = createMatrix(meshes, centres.rows);
  for (const span of spans(points.rows, CHUNK_PATCHES)) {
    const distances = squaredDistances(windowOf(points, span, [0, points.columns]), centres);
    for (let patch = 0; patch < distances.rows; patch++) {
      const bag = rowOf(counts, owners[span[0] + patch]);
      const nearest = nearestCentre(distances, patch);
      if (softness === 0) bag[nearest]++;
      else addVotes(bag, rowOf(distances, patch), nearest, softness);
    }
  }
  return counts;
}

/** The square roots of each bag's shares, which make a unit vector. */
export function rootShares(counts: Matrix): Matrix {
  const roots = createMatrix(counts.rows, counts.columns);
  for (let row = 0; row < counts.rows; row++) {
    const total = sum(rowOf(counts, row));
    const [own, target] = [rowOf(counts, row), rowOf(roots, row)];
    for (let word = 0; word < own.length; word++) target[word] = Math.sqrt(own[word] / total);
  }
  return roots;
}

/** Bags as the reference set keeps them. */
export function bagCodes(counts: Matrix): Int8Array[] {
  const roots = rootShares(counts);
  const codes = new Int8Array(roots.data.length);
  for (let at = 0; at < codes.length; at++) codes[at] = Math.round(CODE_SCALE * roots.data[at]);
  return spans(codes.length, counts.columns).map((span) => codes.subarray(...span));
}
