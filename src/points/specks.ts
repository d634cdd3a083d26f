// Far specks: a little surface beyond an empty shell. They carry no shape, but would set its centre and its scale.
import { quantile } from '../base/quantile.js';
import { type CleanMesh, cleanMesh } from '../mesh/clean.js';
import { medianPoint } from '../mesh/cloud.js';
import { type Mesh, recentre, type Vector } from '../mesh/mesh.js';

/** Specks are at most this share of the area, and lie this many times as far out as all the rest. */
const SPECK_SHARE = 0.02;
const GAP = 2;
/** A mesh is 2 to 5 radii wide, unless a little of it lies far out. */
const WIDE = 6;
/** Distances are tallied in so many steps to a doubling, from 2^−OCTAVES of the greatest. */
const STEPS = 4;
const OCTAVES = 40;

/** Of pieces that each span a range of distances: how far out those reach that are no specks. */
function reachWithoutSpecks(nearest: Float32Array, farthest: Float32Array, areas?: Float32Array): number {
  let greatest = 0;
  for (let piece = 0; piece < farthest.length; piece++) if (farthest[piece] > greatest) greatest = farthest[piece];
  const shells = new Float64Array(STEPS * OCTAVES + 1);
  const reaches = new Float64Array(shells.length);
  const starts = new Float64Array(shells.length).fill(Infinity);
  let total = 0;
  for (let piece = 0; piece < nearest.length; piece++) {
    const shell = Math.max(0, Math.floor(STEPS * (OCTAVES + Math.log2(nearest[piece] / greatest)))) || 0;
    const area = areas ? areas[piece] : 1;
    shells[shell] += area;
    total += area;
    if (farthest[piece] > reaches[shell]) reaches[shell] = farthest[piece];
    if (nearest[piece] < starts[shell]) starts[shell] = nearest[piece];
  }
  let [reach, within] = [0, 0];
  for (const [shell, area] of shells.entries()) {
    if (area > 0 && within >= (1 - SPECK_SHARE) * total && starts[shell] > GAP * reach) return reach;
    within += area;
    reach = Math.max(reach, reaches[shell]);
  }
  return Infinity;
}

function distancesFrom(positions: Float32Array, [x, y, z]: Vector): Float32Array {
  const distances = new Float32Array(positions.length / 3);
  for (let point = 0, at = 0; point < distances.length; point++, at += 3)
    distances[point] = Math.sqrt(
      (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2,
    );
  return distances;
}

/** The numbers of the points that are no specks, or undefined if none is. */
export function pointsWithoutSpecks(positions: Float32Array): number[] | undefined {
  const distances = distancesFrom(positions, medianPoint(positions));
  const limit = GAP * quantile(distances, 0.9);
  let isAnyFar = false;
  for (let point = 0; point < distances.length; point++) isAnyFar ||= distances[point] > limit;
  const reach = isAnyFar ? reachWithoutSpecks(distances, distances) : Infinity;
  return reach === Infinity ? undefined : [...distances.keys()].filter((point) => distances[point] <= reach);
}

export function faceAreas({ positions, indices }: Mesh): Float32Array {
  return new Float32Array(indices.length / 3).map((_, face) => {
    const [a, b, c] = [3 * indices[3 * face], 3 * indices[3 * face + 1], 3 * indices[3 * face + 2]];
    const [ux, uy, uz] = [
      positions[b] - positions[a],
      positions[b + 1] - positions[a + 1],
      positions[b + 2] - positions[a + 2],
    ];
    const [vx, vy, vz] = [
      positions[c] - positions[a],
      positions[c + 1] - positions[a + 1],
      positions[c + 2] - positions[a + 2],
    ];
    return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2;
  });
}

/** The faces that `isKept` passes, about an origin of their own. */
export function keepFaces(mesh: Mesh, isKept: (face: number) => boolean): Mesh {
  const indices = mesh.indices.filter((_, corner) => isKept(Math.floor(corner / 3)));
  const kept = recentre(mesh.positions.slice(), indices);
  return { ...kept, origin: kept.origin.map((value, axis) => value + mesh.origin[axis]) as Vector };
}

/** Cleans a mesh, less its far specks. One that has none is cleaned as `cleanMesh` cleans it. */
export function cleanWithoutSpecks(mesh: Mesh): CleanMesh {
  const clean = cleanMesh(mesh);
  if (mesh.width < WIDE * clean.moments.radius) return clean;
  const { positions, indices } = mesh;
  const areas = faceAreas(mesh);
  // Specks pull the centroid after them, but less each time that the farthest are left out.
  let { centroid } = clean.moments;
  let kept = clean;
  for (;;) {
    const distances = distancesFrom(positions, centroid);
    const [nearest, farthest] = [Math.min, Math.max].map((end) =>
      areas.map((_, face) =>
        end(distances[indices[3 * face]], distances[indices[3 * face + 1]], distances[indices[3 * face + 2]]),
      ),
    );
    const reach = reachWithoutSpecks(nearest, farthest, areas);
    if (reach === Infinity) return kept;
    const nearer = cleanMesh(keepFaces(mesh, (face) => nearest[face] <= reach));
    if (nearer.indices.length >= kept.indices.length) return kept;
    kept = nearer;
    centroid = kept.moments.centroid.map((value, axis) => value + kept.origin[axis] - mesh.origin[axis]) as Vector;
  }
}
