import { array, mark, release, unset, View } from '../memory';
import { cornerAt, cross, dot3 } from './triangle';

/** A face is a line once the sine of its first angle is below float32's precision. */
const SQUARED_SINE_OF_A_LINE: f32 = 1e-13;

/** A power of two, at least 1.5 times `count`. */
function tableSize(count: i32): i32 {
  return 1 << (32 - clz(count + (count >> 1) + 1));
}

function hashTriple(a: i32, b: i32, c: i32): i32 {
  const mixed = u64(u32(a)) * 0x9e3779b97f4a7c15 + u64(u32(b)) * 0xc2b2ae3d27d4eb4f + u64(u32(c)) * 0x165667b19e3779f9;
  return i32(((mixed ^ (mixed >> 32)) * 0x9e3779b97f4a7c15) >> 32);
}

function cellOf(positions: View<f32>, vertex: i32, cellsPerUnit: v128): v128 {
  // Whole numbers kept as floats cannot overflow. Adding zero turns −0 into 0.
  const cell = f32x4.nearest(f32x4.mul(positions.vector(3 * vertex), cellsPerUnit));
  return f32x4.replace_lane(f32x4.add(cell, f32x4.splat(0)), 3, 0);
}

/** Numbers the grid cells that hold a vertex, in order of their first, and gives each vertex its cell's number. */
export function cellNumbers(positions: View<f32>, vertexCount: i32, cellSize: f64): View<i32> {
  const numbers = array<i32>(vertexCount);
  const start = mark();
  const cellsPerUnit = f32x4.splat(f32(1 / cellSize));
  const mask = tableSize(vertexCount) - 1;
  const firstVertex = unset(mask + 1);
  for (let vertex = 0, count = 0; vertex < vertexCount; vertex++) {
    const cell = cellOf(positions, vertex, cellsPerUnit);
    let slot = hashTriple(i32x4.extract_lane(cell, 0), i32x4.extract_lane(cell, 1), i32x4.extract_lane(cell, 2)) & mask;
    while (
      firstVertex[slot] >= 0 &&
      v128.any_true(v128.xor(cell, cellOf(positions, firstVertex[slot], cellsPerUnit)))
    ) {
      slot = (slot + 1) & mask;
    }
    if (firstVertex[slot] < 0) {
      firstVertex[slot] = vertex;
      numbers[vertex] = count++;
    } else {
      numbers[vertex] = numbers[firstVertex[slot]];
    }
  }
  release(start);
  return numbers;
}

/** Moves a vertex or a face. */
function moveTriple(values: View<i32>, from: i32, to: i32): void {
  if (from === to) return;
  const source = changetype<usize>(values.from(3 * from));
  const target = changetype<usize>(values.from(3 * to));
  store<i64>(target, load<i64>(source));
  store<i32>(target, load<i32>(source, 8), 8);
}

/** Keeps the first of the vertices that share a grid cell, in place, and returns how many remain. */
export function weldVertices(
  positions: View<f32>,
  vertexCount: i32,
  indices: View<i32>,
  faceCount: i32,
  cellSize: f64,
): i32 {
  const start = mark();
  const numbers = cellNumbers(positions, vertexCount, cellSize);
  let kept = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (numbers[vertex] < kept) continue;
    moveTriple(changetype<View<i32>>(positions), vertex, kept++);
  }
  if (kept < vertexCount)
    for (let corner = 0; corner < 3 * faceCount; corner++) indices[corner] = numbers[indices[corner]];
  release(start);
  return kept;
}

/** Removes faces without area, in place, and returns how many faces remain. */
export function dropDegenerateFaces(positions: View<f32>, indices: View<i32>, faceCount: i32): i32 {
  let kept = 0;
  for (let face = 0; face < faceCount; face++) {
    const a = cornerAt(positions, indices, 3 * face);
    const u = f32x4.sub(cornerAt(positions, indices, 3 * face + 1), a);
    const v = f32x4.sub(cornerAt(positions, indices, 3 * face + 2), a);
    const normal = cross(u, v);
    if (dot3(normal, normal) > SQUARED_SINE_OF_A_LINE * dot3(u, u) * dot3(v, v)) moveTriple(indices, face, kept++);
  }
  return kept;
}

function hasCorner(face: View<i32>, vertex: i32): i32 {
  return i32(face[0] === vertex) | i32(face[1] === vertex) | i32(face[2] === vertex);
}

/** Keeps the first of the faces that share three vertices in any order, and returns how many faces remain. */
export function dropDoubledFaces(indices: View<i32>, faceCount: i32): i32 {
  const start = mark();
  const mask = tableSize(2 * faceCount) - 1;
  const table = unset(mask + 1);
  let kept = 0;
  for (let face = 0; face < faceCount; face++) {
    const a = indices[3 * face];
    const b = indices[3 * face + 1];
    const c = indices[3 * face + 2];
    let slot = hashTriple(a + b + c, a * b + b * c + c * a, a * b * c) & mask;
    for (; table[slot] >= 0; slot = (slot + 1) & mask) {
      const other = indices.from(3 * table[slot]);
      if (hasCorner(other, a) & hasCorner(other, b) & hasCorner(other, c)) break;
    }
    if (table[slot] >= 0) continue;
    table[slot] = kept;
    moveTriple(indices, face, kept++);
  }
  release(start);
  return kept;
}

/** Removes the vertices that no face uses, in place and in order, and returns how many remain. */
export function dropUnusedVertices(positions: View<f32>, vertexCount: i32, indices: View<i32>, faceCount: i32): i32 {
  const start = mark();
  const renumbered = unset(vertexCount);
  for (let corner = 0; corner < 3 * faceCount; corner++) renumbered[indices[corner]] = 0;
  let kept = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (renumbered[vertex] < 0) continue;
    moveTriple(changetype<View<i32>>(positions), vertex, kept);
    renumbered[vertex] = kept++;
  }
  if (kept < vertexCount) {
    for (let corner = 0; corner < 3 * faceCount; corner++) indices[corner] = renumbered[indices[corner]];
  }
  release(start);
  return kept;
}
