// Exact integrals over a mesh that is about one unit in size.
import { array, View, zeros } from '../memory';
import { SMOOTH } from './chords';
import { nextCorner } from './edges';
import { areaVector, cornerAt, dot3, norm, rotated, scaled, unit } from './triangle';

/** Dunavant's rule (1985), exact to the fourth degree: two corners' share of a point, and the point's weight. */
const RULE = changetype<View<f32>>(
  memory.data<f32>([0.445948490915965, 0.223381589678011, 0.091576213509771, 0.109951743655322]),
);

/** The quadratic form of a covariance, given as xx, yy, zz and as xy, yz, zx. */
function stretch(squares: v128, mixed: v128, vector: v128): f32 {
  return dot3(squares, f32x4.mul(vector, vector)) + 2 * dot3(mixed, f32x4.mul(vector, rotated(vector)));
}

/**
 * For a mesh about its centroid, the integrals of: 1; |p|⁴; |p|² p·Cp; (n·p)²; n·Cn; and |p|² p, which is three numbers.
 * `covariance` holds C as two vectors.
 */
export function surfaceIntegrals(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  covariance: View<f32>,
): View<f64> {
  const sums = zeros<f64>(8);
  const squares = covariance.vector(0);
  const mixed = covariance.vector(4);
  for (let face = 0; face < faceCount; face++) {
    const a = cornerAt(positions, indices, 3 * face);
    const b = cornerAt(positions, indices, 3 * face + 1);
    const c = cornerAt(positions, indices, 3 * face + 2);
    const total = f32x4.add(f32x4.add(a, b), c);
    let fourth: f32 = 0;
    let stretched: f32 = 0;
    let skew = f32x4.splat(0);
    for (let k = 0; k < 6; k++) {
      const side = RULE[2 * (k & 1)];
      const point = f32x4.add(scaled(total, side), scaled(k < 2 ? a : k < 4 ? b : c, 1 - 3 * side));
      const square = dot3(point, point);
      const weighted = RULE[2 * (k & 1) + 1] * square;
      fourth += weighted * square;
      stretched += weighted * stretch(squares, mixed, point);
      skew = f32x4.add(skew, scaled(point, weighted));
    }
    const normal = unit(areaVector(positions, indices, face));
    const area = norm(areaVector(positions, indices, face)) / 2;
    sums[0] += area;
    sums[1] += area * fourth;
    sums[2] += area * stretched;
    sums[3] += area * dot3(normal, a) * dot3(normal, a);
    sums[4] += area * stretch(squares, mixed, normal);
    sums[5] += area * f32x4.extract_lane(skew, 0);
    sums[6] += area * f32x4.extract_lane(skew, 1);
    sums[7] += area * f32x4.extract_lane(skew, 2);
  }
  return sums;
}

/**
 * What the bends between facets say of their chords. Where two meet at θ and the narrower is w wide, a curved face loses
 * θ² / 12 of its radius, and sags by w θ / 12 on average. It gives the integrals of both, and then the greatest sag.
 */
export function chordLosses(positions: View<f32>, indices: View<i32>, faceCount: i32, partner: View<i32>): View<f64> {
  const losses = zeros<f64>(3);
  const normals = array<f32>(4 * faceCount);
  for (let face = 0; face < faceCount; face++) {
    const vector = areaVector(positions, indices, face);
    normals.setVector(4 * face, f32x4.replace_lane(unit(vector), 3, norm(vector)));
  }
  for (let edge = 0; edge < 3 * faceCount; edge++) {
    const other = partner[edge];
    if (other < edge) continue;
    const own = normals.from(4 * (edge / 3));
    const next = normals.from(4 * (other / 3));
    const facing = scaled(next.vector(0), indices[other] === indices[edge] ? -1 : 1);
    if (dot3(own.vector(0), facing) <= SMOOTH) continue;
    const bend = norm(f32x4.sub(own.vector(0), facing));
    const area = min(own[3], next[3]);
    const width =
      area / norm(f32x4.sub(cornerAt(positions, indices, edge), cornerAt(positions, indices, nextCorner(edge))));
    losses[0] += (area * bend * bend) / 12;
    losses[1] += (area * width * bend) / 12;
    losses[2] = max(losses[2], (width * bend) / 8);
  }
  return losses;
}

/** The volume of the cones from the origin to the faces, for each of `count` components that `ofVertex` numbers. */
export function signedVolumes(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  ofVertex: View<i32>,
  count: i32,
): View<f64> {
  const volumes = zeros<f64>(count);
  for (let face = 0; face < faceCount; face++)
    volumes[ofVertex[indices[3 * face]]] +=
      dot3(areaVector(positions, indices, face), cornerAt(positions, indices, 3 * face)) / 6;
  return volumes;
}
