import { dot } from '../lanes';
import { View, zeros } from '../memory';
import { cornerAt, cross, norm, rotated, scaled } from './triangle';

/** Sums run in float32 over this many faces, and are then added in float64. */
const RUN = 32;

function addLanes(sums: View<f64>, lanes: v128): void {
  sums[0] += f32x4.extract_lane(lanes, 0);
  sums[1] += f32x4.extract_lane(lanes, 1);
  sums[2] += f32x4.extract_lane(lanes, 2);
}

/** Twelve times the mean of p·q over a triangle, given p and q at its corners. */
function products(pa: v128, pb: v128, pc: v128, qa: v128, qb: v128, qc: v128): v128 {
  const ofSums = f32x4.mul(f32x4.add(f32x4.add(pa, pb), pc), f32x4.add(f32x4.add(qa, qb), qc));
  return f32x4.add(dot(pa, pb, pc, qa, qb, qc), ofSums);
}

/** The area, then the means of x, y, z, then of xx, yy, zz, xy, yz, zx, all measured from the point `from`. */
export function surfaceMoments(positions: View<f32>, indices: View<i32>, faceCount: i32, from: View<f32>): View<f64> {
  const sums = zeros<f64>(10);
  const origin = from.vector(0);
  for (let start = 0; start < faceCount; start += RUN) {
    let weights: f32 = 0;
    let firsts = f32x4.splat(0);
    let squares = firsts;
    let mixed = firsts;
    for (let corner = 3 * start; corner < 3 * min(faceCount, start + RUN); corner += 3) {
      const a = f32x4.sub(cornerAt(positions, indices, corner), origin);
      const b = f32x4.sub(cornerAt(positions, indices, corner + 1), origin);
      const c = f32x4.sub(cornerAt(positions, indices, corner + 2), origin);
      const weight = norm(cross(f32x4.sub(b, a), f32x4.sub(c, a)));
      weights += weight;
      firsts = f32x4.add(firsts, scaled(f32x4.add(f32x4.add(a, b), c), weight));
      squares = f32x4.add(squares, scaled(products(a, b, c, a, b, c), weight));
      mixed = f32x4.add(mixed, scaled(products(a, b, c, rotated(a), rotated(b), rotated(c)), weight));
    }
    sums[0] += weights;
    addLanes(sums.from(1), firsts);
    addLanes(sums.from(4), squares);
    addLanes(sums.from(7), mixed);
  }
  for (let k = 1; k < 10; k++) sums[k] /= sums[0] * (k < 4 ? 3 : 12);
  sums[0] /= 2;
  return sums;
}
