import { array, View } from './memory';
import { Triangle } from './triangle';

/** The mean of p·q over a triangle, less the product at its centre; u and v are its edges along the two axes. */
function spread(up: f64, vp: f64, uq: f64, vq: f64): f64 {
  return (2 * (up * uq + vp * vq) - up * vq - vp * uq) * (1.0 / 36);
}

/** Exact integrals over the surface: area, centroid (3), and covariance as xx, yy, zz, xy, xz, yz. */
export function surfaceMoments(positions: View<f32>, indices: View<i32>, faceCount: i32): View<f64> {
  const sums = array<f64>(10).fillBytes(0, 10);
  for (let face = 0; face < faceCount; face++) {
    const t = Triangle.at(positions, indices.from(3 * face));
    const area = t.area;
    const x = t.x + (t.ux + t.vx) * (1.0 / 3);
    const y = t.y + (t.uy + t.vy) * (1.0 / 3);
    const z = t.z + (t.uz + t.vz) * (1.0 / 3);
    sums[0] += area;
    sums[1] += area * x;
    sums[2] += area * y;
    sums[3] += area * z;
    sums[4] += area * (x * x + spread(t.ux, t.vx, t.ux, t.vx));
    sums[5] += area * (y * y + spread(t.uy, t.vy, t.uy, t.vy));
    sums[6] += area * (z * z + spread(t.uz, t.vz, t.uz, t.vz));
    sums[7] += area * (x * y + spread(t.ux, t.vx, t.uy, t.vy));
    sums[8] += area * (x * z + spread(t.ux, t.vx, t.uz, t.vz));
    sums[9] += area * (y * z + spread(t.uy, t.vy, t.uz, t.vz));
  }
  for (let k = 1; k < 10; k++) sums[k] /= sums[0];
  for (let axis = 1; axis <= 3; axis++) sums[3 + axis] -= sums[axis] * sums[axis];
  sums[7] -= sums[1] * sums[2];
  sums[8] -= sums[1] * sums[3];
  sums[9] -= sums[2] * sums[3];
  return sums;
}
