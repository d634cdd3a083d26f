// Works out, from how a mesh bends, how far from each triangle the surface that was tessellated may lie.
import { array, mark, release, unset, View, zeros } from '../memory';
import {
  AREA,
  areaOf,
  DOUBT,
  HEADER,
  integers,
  largestOfThree,
  NORMAL,
  PATCH,
  PROBED,
  perEdge,
  RISE,
  ROW,
  rowOf,
  SAG,
  SPREAD,
  TILT,
  WIDEST,
  WIDTH,
} from './chord-table';
import { nextCorner, pairEdges } from './edges';
import { faceCountOf, LEAF_FACES, leavesOf, orderOf, TINY, TRIANGLE, trianglesOf } from './tree';
import { cross, dot3, norm, scaled, squaredLengths, unit } from './triangle';

/** The cosine of 0.7: a bend of 40° or more is an edge of the design, so an octagon is no circle and a chamfer no fillet. */
export const SMOOTH: f32 = 0.765;
/** The true normal at a corner lies among its fan's. That bounds a circle's sag at twice its value; this adds a fifth. */
const RISE_A_HEIGHT: f32 = 1.2 / 4;
/** No chord may rise more than this many times the greatest sag beyond doubt in the mesh, or twice that at its ends. */
const RISE_A_SAG: f32 = 4;
/** Of a fan with more faces, this many are looked at. */
const FAN_SAMPLE = 16;
/** An edge this many times as long as the facets at its ends is taken for straight, as between two fillets. */
const STRAIGHT: f32 = 3;
/** The facets of a coarse circle vouch for its sag only to this factor. */
const REGULAR: f32 = 1.4;

/** For each half-edge, four numbers from the fan at its start and four from that at its end. */
const ENDS = 8;
const HEIGHT = 0;
const SURE_HEIGHT = 1;
const END_SAG = 2;
const TURN = 3;

// The mesh being measured, in its tree's order. Half-edge h runs from corner h to the next.
let table = changetype<View<f32>>(0);
let triangles = changetype<View<f32>>(0);
let corners = changetype<View<i32>>(0);
/** The half-edge across each smooth one, or −1. */
let across = changetype<View<i32>>(0);
let ends = changetype<View<f32>>(0);

function faceOf(corner: i32): i32 {
  return i32(u32(corner) / 3);
}

function previousCorner(corner: i32): i32 {
  return nextCorner(nextCorner(corner));
}

function normalAt(corner: i32): v128 {
  return perEdge(rowOf(table, faceOf(corner)), NORMAL);
}

function edgeTo(corner: i32, other: i32): v128 {
  return f32x4.sub(triangles.vector(4 * other), triangles.vector(4 * corner));
}

function measureFaces(faceCount: i32): void {
  for (let face = 0; face < faceCount; face++) {
    const ab = edgeTo(3 * face, 3 * face + 1);
    const ac = edgeTo(3 * face, 3 * face + 2);
    const normal = cross(ab, ac);
    const row = rowOf(table, face);
    row.setVector(SAG, squaredLengths(ab, ac, f32x4.sub(ac, ab)));
    row[WIDTH] = norm(normal) / (sqrt(largestOfThree(row.from(SAG))) + TINY);
    row.setVector(SAG, f32x4.splat(0));
    row.setVector(NORMAL, f32x4.replace_lane(unit(normal), 3, 0));
    integers(row)[PATCH] = -1;
  }
}

/** Finds the smooth edges, and turns the normals of each patch to one side. */
function joinPatches(faceCount: i32, partner: View<i32>): void {
  for (let edge = 0; edge < 3 * faceCount; edge++) {
    const other = partner[edge];
    if (other < edge) continue;
    const cosine = dot3(normalAt(edge), normalAt(other));
    if ((corners[other] === corners[edge] ? -cosine : cosine) <= SMOOTH) continue;
    across[edge] = other;
    across[other] = edge;
  }
  const queue = array<i32>(faceCount);
  for (let seed = 0; seed < faceCount; seed++) {
    if (integers(rowOf(table, seed))[PATCH] >= 0) continue;
    integers(rowOf(table, seed))[PATCH] = seed;
    queue[0] = seed;
    for (let head = 0, size = 1; head < size; head++) {
      for (let edge = 3 * queue[head]; edge < 3 * queue[head] + 3; edge++) {
        if (across[edge] < 0) continue;
        const row = rowOf(table, faceOf(across[edge]));
        if (integers(row)[PATCH] >= 0) continue;
        integers(row)[PATCH] = seed;
        if (dot3(row.vector(NORMAL), normalAt(edge)) < 0) row.setVector(NORMAL, f32x4.neg(row.vector(NORMAL)));
        queue[size++] = faceOf(across[edge]);
      }
    }
  }
}

/** The four numbers of a half-edge's end at `corner`. */
function endOf(edge: i32, corner: i32): View<f32> {
  return ends.from(ENDS * edge + (edge === corner ? 0 : ENDS / 2));
}

function edgeFrom(corner: i32, edge: i32): v128 {
  return edgeTo(corner, edge === corner ? nextCorner(corner) : edge);
}

/** Records what a fan says of one edge that leaves its vertex. `normal` is the likeliest there. */
function measureEnd(fan: View<i32>, size: i32, corner: i32, edge: i32, normal: v128): void {
  const vector = edgeFrom(corner, edge);
  const squaredLength = dot3(vector, vector) + TINY;
  const end = endOf(edge, corner);
  for (let member = 0; member < size; member += 1 + (size - 1) / FAN_SAMPLE) {
    const other = fan[member];
    const height = abs(dot3(normalAt(other), vector));
    end[HEIGHT] = max(end[HEIGHT], height);
    if (height <= end[SURE_HEIGHT]) continue;
    // A neighbour vouches for the bend only over a length like its own.
    const extent = max(
      abs(dot3(edgeTo(other, nextCorner(other)), vector)),
      abs(dot3(edgeTo(other, previousCorner(other)), vector)),
    );
    end[SURE_HEIGHT] = max(end[SURE_HEIGHT], height * min(1, extent / squaredLength));
  }
  // The sag of the circle that leaves the corner at right angles to the normal.
  const drop = -dot3(normal, vector);
  end[END_SAG] = drop / (2 + 2 * sqrt(max<f32>(0, 1 - (drop * drop) / squaredLength)));
}

/** Two creases that end a fan may be chords of one curve, such as a hole's rim. */
function measureTurn(corner: i32, edge: i32, otherCorner: i32, otherEdge: i32): void {
  const vector = edgeFrom(corner, edge);
  const other = edgeFrom(otherCorner, otherEdge);
  if (dot3(unit(vector), unit(other)) > -SMOOTH) return;
  const sine = norm(cross(unit(vector), unit(other)));
  endOf(edge, corner)[TURN] = sine * min(norm(vector), STRAIGHT * norm(other));
  endOf(otherEdge, otherCorner)[TURN] = sine * min(norm(other), STRAIGHT * norm(vector));
}

/** A fan is the corners at one vertex that smooth edges join. */
function measureFan(start: i32, fan: View<i32>, seen: View<u8>): void {
  let size = 1;
  fan[0] = start;
  seen[start] = 1;
  let creaseCorner = -1;
  let crease = -1;
  let normal = f32x4.splat(0);
  let widest = start;
  for (let head = 0; head < size; head++) {
    const corner = fan[head];
    for (let side = 0; side < 2; side++) {
      const edge = side === 0 ? corner : previousCorner(corner);
      const other = across[edge];
      if (other < 0) {
        if (crease >= 0) measureTurn(corner, edge, creaseCorner, crease);
        creaseCorner = corner;
        crease = edge;
        continue;
      }
      const neighbour = corners[other] === corners[corner] ? other : nextCorner(other);
      if (seen[neighbour] === 0) fan[size++] = neighbour;
      seen[neighbour] = 1;
    }
    // Max's weights (1999) give the exact normal on a sphere or a cylinder.
    const a = edgeTo(corner, nextCorner(corner));
    const b = edgeTo(corner, previousCorner(corner));
    normal = f32x4.add(normal, scaled(normalAt(corner), norm(cross(unit(a), unit(b))) / (norm(a) * norm(b) + 1e-18)));
    if (rowOf(table, faceOf(corner))[WIDTH] > rowOf(table, faceOf(widest))[WIDTH]) widest = corner;
  }
  integers(rowOf(table, faceOf(widest)))[PROBED] |= 1 << (widest % 3);
  normal = unit(normal);
  for (let member = 0; member < size; member++) {
    const corner = fan[member];
    measureEnd(fan, size, corner, corner, normal);
    measureEnd(fan, size, corner, previousCorner(corner), normal);
    const row = rowOf(table, faceOf(corner));
    for (let other = 0; other < size; other += 1 + (size - 1) / FAN_SAMPLE) {
      const apart = f32x4.sub(normalAt(fan[other]), normalAt(corner));
      row[TILT] = max(row[TILT], dot3(apart, apart));
    }
  }
}

/** Fills in each edge's rise, spread, sag and doubt from its two ends. */
function measureEdges(faceCount: i32): void {
  let surest: f32 = 0;
  for (let edge = 0; edge < 3 * faceCount; edge++)
    surest = max(surest, min(ends[ENDS * edge + SURE_HEIGHT], ends[ENDS * edge + ENDS / 2 + SURE_HEIGHT]) / 8);
  for (let edge = 0; edge < 3 * faceCount; edge++) {
    const start = ends.from(ENDS * edge);
    const end = start.from(ENDS / 2);
    const values = rowOf(table, faceOf(edge)).from(edge % 3);
    const sure = max(start[SURE_HEIGHT], end[SURE_HEIGHT]) / 8;
    const rise = min(RISE_A_HEIGHT * max(start[HEIGHT], end[HEIGHT]), RISE_A_SAG * min(surest, 2 * sure));
    const sag = (start[END_SAG] + end[END_SAG]) / 2;
    const isStraight = abs(sag) > min(rise, STRAIGHT * sure);
    values[RISE] = rise;
    values[SPREAD] = max(rise, RISE_A_HEIGHT * max(start[TURN], end[TURN]));
    values[SAG] = isStraight ? 0 : sag;
    values[DOUBT] = isStraight
      ? rise
      : min(rise, abs(start[END_SAG] - end[END_SAG]) + max<f32>(0, abs(sag) - REGULAR * sure));
  }
}

/** An edge moves for both its faces, and a vertex's edges may carry the true outline across any face that meets it. */
function shareSpreads(faceCount: i32, vertexCount: i32, partner: View<i32>): void {
  const widest = zeros<f32>(vertexCount);
  for (let edge = 0; edge < 3 * faceCount; edge++) {
    const values = rowOf(table, faceOf(edge)).from(edge % 3);
    const other = partner[edge];
    if (other >= 0) values[SPREAD] = max(values[SPREAD], rowOf(table, faceOf(other))[SPREAD + (other % 3)]);
    widest[corners[edge]] = max(widest[corners[edge]], values[SPREAD]);
    widest[corners[nextCorner(edge)]] = max(widest[corners[nextCorner(edge)]], values[SPREAD]);
  }
  for (let corner = 0; corner < 3 * faceCount; corner++) {
    const row = rowOf(table, faceOf(corner));
    row[WIDEST] = max(row[WIDEST], widest[corners[corner]]);
  }
}

function summarise(faceCount: i32, leaves: i32): void {
  const reaches = rowOf(table, faceCount);
  let area: f64 = 0;
  for (let face = 0; face < faceCount; face++) {
    const row = rowOf(table, face);
    const rise = largestOfThree(row.from(RISE));
    row[TILT] = min(sqrt(row[TILT]), (4 * rise) / (row[WIDTH] + TINY));
    const leaf = leaves + face / LEAF_FACES;
    reaches[leaf] = max(reaches[leaf], 2 * largestOfThree(row.from(SPREAD)));
    area += areaOf(triangles.from(face * TRIANGLE));
  }
  for (let node = leaves - 1; node > 0; node--) reaches[node] = max(reaches[2 * node], reaches[2 * node + 1]);
  table[AREA] = f32(area);
}

/** The chord table of the mesh that `tree` was built from. The mesh must be welded; its winding does not matter. */
export function measureChords(tree: View<f32>, indices: View<i32>, vertexCount: i32): View<f32> {
  const faceCount = faceCountOf(tree);
  const length = HEADER + ROW * faceCount + 2 * leavesOf(tree);
  table = zeros<f32>(length);
  integers(table)[0] = length;
  const start = mark();
  triangles = trianglesOf(tree);
  corners = array<i32>(3 * faceCount);
  for (let corner = 0; corner < 3 * faceCount; corner++)
    corners[corner] = indices[3 * orderOf(tree)[faceOf(corner)] + (corner % 3)];
  const partner = pairEdges(corners, faceCount, vertexCount);
  across = unset(3 * faceCount);
  ends = zeros<f32>(3 * ENDS * faceCount);
  measureFaces(faceCount);
  joinPatches(faceCount, partner);
  const fan = array<i32>(faceCount);
  const seen = zeros<u8>(3 * faceCount);
  for (let corner = 0; corner < 3 * faceCount; corner++) if (seen[corner] === 0) measureFan(corner, fan, seen);
  measureEdges(faceCount);
  shareSpreads(faceCount, vertexCount, partner);
  summarise(faceCount, leavesOf(tree));
  release(start);
  return table;
}
