// What is known of the surface that each triangle stands for. A table is one block of floats: a header, a row for each
// of a tree's triangles, and for each of its nodes the farthest that the true surface may lie from the triangles below.
// The true surface meets a triangle at its corners, and is a parabola over each edge.
import { View } from '../memory';
import { TINY } from './tree';
import { cross, dot3, norm, rotated, scaled, unit } from './triangle';

/** The header: the block's length as an integer, and then the area. */
export const HEADER = 4;
export const AREA = 1;

export const ROW = 20;
/** A unit vector, on one side throughout a patch. */
export const NORMAL = 0;
/** The greatest angle between it and the true surface's. */
export const TILT = 3;
/** For each edge, how far the true surface may be above or below its middle. */
export const RISE = 4;
/** An integer, shared by the triangles that smooth edges join. */
export const PATCH = 7;
/** For each edge, how far the true edge may be beside its middle. */
export const SPREAD = 8;
/** The greatest spread of any edge that meets the triangle. */
export const WIDEST = 11;
/** For each edge, the likeliest height of the true surface over its middle, and how unsure that is. */
export const SAG = 12;
export const DOUBT = 16;
/** An integer with a bit for each corner that stands for its whole fan. */
export const PROBED = 15;
/** The triangle's least height. */
export const WIDTH = 19;

export function rowOf(table: View<f32>, face: i32): View<f32> {
  return table.from(HEADER + ROW * face);
}

export function integers(row: View<f32>): View<i32> {
  return changetype<View<i32>>(row);
}

export function largestOfThree(values: View<f32>): f32 {
  return max(values[0], max(values[1], values[2]));
}

/** Three of a row's values as a vector. The fourth lane is cleared, as an integer there would be slow to multiply. */
export function perEdge(row: View<f32>, column: i32): v128 {
  return f32x4.replace_lane(row.vector(column), 3, 0);
}

/** How much of each edge's value holds at a point with these shares of the corners: all of it at the edge's middle. */
export function edgeWeights(shares: v128): v128 {
  return scaled(f32x4.mul(shares, rotated(shares)), 4);
}

/** The corners' shares in a point on the triangle. */
export function sharesOf(triangle: View<f32>, point: v128): v128 {
  const a = f32x4.sub(triangle.vector(0), point);
  const b = f32x4.sub(triangle.vector(4), point);
  const c = f32x4.sub(triangle.vector(8), point);
  const areas = f32x4(norm(cross(b, c)), norm(cross(c, a)), norm(cross(a, b)), 0);
  return scaled(areas, 1 / (dot3(areas, f32x4.splat(1)) + TINY));
}

export function pointAt(triangle: View<f32>, shares: v128): v128 {
  return f32x4.add(
    scaled(triangle.vector(0), f32x4.extract_lane(shares, 0)),
    f32x4.add(
      scaled(triangle.vector(4), f32x4.extract_lane(shares, 1)),
      scaled(triangle.vector(8), f32x4.extract_lane(shares, 2)),
    ),
  );
}

/** The likeliest normal of the true surface over a point. The triangle's own would hold a round part's roll still. */
export function curvedNormal(triangle: View<f32>, row: View<f32>, shares: v128): v128 {
  const sags = perEdge(row, SAG);
  // How fast the height grows with each corner's share.
  const slopes = f32x4.add(f32x4.mul(sags, rotated(shares)), rotated(rotated(f32x4.mul(sags, shares))));
  const ab = f32x4.sub(triangle.vector(4), triangle.vector(0));
  const ac = f32x4.sub(triangle.vector(8), triangle.vector(0));
  const first = f32x4.extract_lane(slopes, 0);
  const across = f32x4.sub(
    scaled(ab, f32x4.extract_lane(slopes, 2) - first),
    scaled(ac, f32x4.extract_lane(slopes, 1) - first),
  );
  const normal = cross(ab, ac);
  return unit(f32x4.sub(perEdge(row, NORMAL), scaled(cross(normal, across), 4 / (dot3(normal, normal) + TINY))));
}

/** A triangle narrower than its corners' rounding or its edges' spread may face anywhere. */
export function tiltOf(row: View<f32>, slack: f32): f32 {
  return row[TILT] + (2 * (slack + row[WIDEST])) / (row[WIDTH] + TINY);
}

/** Whether two unit normals, of either sign, are within about `angle` of each other. */
export function areParallel(a: v128, b: v128, angle: f32): bool {
  return abs(dot3(a, b)) >= 1 - (angle * angle) / 2;
}

/** Whether no edge is likely to be a chord of a curve across the triangle. */
export function isFlat(row: View<f32>, slack: f32): bool {
  return abs(row[SAG]) + abs(row[SAG + 1]) + abs(row[SAG + 2]) < slack / 16;
}

export function cornerShares(corner: i32): v128 {
  return f32x4(f32(corner === 0), f32(corner === 1), f32(corner === 2), 0);
}

/** The k-th of an even run of points in a triangle, by the R2 sequence (Roberts 2018). The first is the centre. */
export function spreadShares(k: i32): v128 {
  const u = 1.0 / 3 + 0.7548776662466927 * k;
  const v = 1.0 / 3 + 0.5698402909980532 * k;
  const s = f32(u - floor(u));
  const t = f32(v - floor(v));
  return s + t > 1 ? f32x4(s + t - 1, 1 - s, 1 - t, 0) : f32x4(1 - s - t, s, t, 0);
}

export function areaOf(triangle: View<f32>): f32 {
  return (
    norm(cross(f32x4.sub(triangle.vector(4), triangle.vector(0)), f32x4.sub(triangle.vector(8), triangle.vector(0)))) /
    2
  );
}
