// A few exact integrals over a surface, which no pose, scale or hand changes. A fingerprint's sampling noise hides the
// differences among look-alikes; these show most of them, for far less than an alignment of each pair.
import type { CleanMesh } from '../mesh/clean.js';

export interface SurfaceIntegrals {
  measures: number[];
}

/** Simplifying a mesh to half moves no measure this far, but for a few in a hundred. */
const SLACK = 0.003;

/** Dunavant's rule (1985), exact to the fourth degree: two corners' share of a point, and the point's weight. */
const RULE = [
  [0.445948490915965, 0.223381589678011],
  [0.091576213509771, 0.109951743655322],
].flatMap(([side, weight]) => [
  { u: side, v: side, weight },
  { u: side, v: 1 - 2 * side, weight },
  { u: 1 - 2 * side, v: side, weight },
]);

export function integrateSurface({ positions, indices, moments }: CleanMesh): SurfaceIntegrals {
  const { centroid, radius, area } = moments;
  const [xx, yy, zz, xy, yz, zx] = moments.covariance.map((value) => value / radius ** 2);
  const stretch = (x: number, y: number, z: number) =>
    xx * x * x + yy * y * y + zz * z * z + 2 * (xy * x * y + yz * y * z + zx * z * x);
  const at = (corner: number, axis: number) => (positions[3 * indices[corner] + axis] - centroid[axis]) / radius;
  let [reach, fourth, stretched, offset, facing, skewX, skewY, skewZ] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let corner = 0; corner < indices.length; corner += 3) {
    const [ax, ay, az] = [at(corner, 0), at(corner, 1), at(corner, 2)];
    const [ux, uy, uz] = [at(corner + 1, 0) - ax, at(corner + 1, 1) - ay, at(corner + 1, 2) - az];
    const [vx, vy, vz] = [at(corner + 2, 0) - ax, at(corner + 2, 1) - ay, at(corner + 2, 2) - az];
    const [nx, ny, nz] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const normalSquare = nx * nx + ny * ny + nz * nz;
    if (normalSquare === 0) continue;
    const share = (Math.sqrt(normalSquare) * radius * radius) / (2 * area);
    offset += (share * (nx * ax + ny * ay + nz * az) ** 2) / normalSquare;
    facing += (share * stretch(nx, ny, nz)) / normalSquare;
    for (const { u, v, weight } of RULE) {
      const [x, y, z] = [ax + u * ux + v * vx, ay + u * uy + v * vy, az + u * uz + v * vz];
      const square = x * x + y * y + z * z;
      const weighted = share * weight * square;
      fourth += weighted * square;
      stretched += weighted * stretch(x, y, z);
      skewX += weighted * x;
      skewY += weighted * y;
      skewZ += weighted * z;
    }
  }
  for (let start = 0; start < positions.length; start += 3) {
    const [x, y, z] = [
      positions[start] - centroid[0],
      positions[start + 1] - centroid[1],
      positions[start + 2] - centroid[2],
    ];
    reach = Math.max(reach, x * x + y * y + z * z);
  }
  return {
    measures: [
      Math.log(Math.sqrt(reach) / radius),
      Math.log(area / radius ** 2) / 2,
      Math.log(fourth),
      Math.log(stretched) / 2,
      Math.hypot(skewX, skewY, skewZ) / 2,
      offset,
      2 * facing,
    ],
  };
}

export function mayBeCopies(a: SurfaceIntegrals, b: SurfaceIntegrals): boolean {
  return a.measures.every((value, index) => Math.abs(value - b.measures[index]) <= SLACK);
}
