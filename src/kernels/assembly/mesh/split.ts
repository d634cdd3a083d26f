// Halves edges until none is too long. Whether and where an edge is cut depends on that edge alone, so neighbouring
// faces make the same new vertices, and welding joins them.
import { View } from '../memory';
import { cornerAt, dot3, scaled } from './triangle';

let squaredLimit: f32 = 0;
let faceCount = 0;
let faceBudget = 0;
/** Both are null while faces are only being counted. */
let newPositions: View<f32> | null = null;
let newIndices: View<i32> | null = null;
let vertexCount = 0;

function squaredLength(a: v128, b: v128): f32 {
  const edge = f32x4.sub(a, b);
  return dot3(edge, edge);
}

/** Cuts the edge from a to b. */
function halve(a: v128, b: v128, c: v128, i: i32, j: i32, k: i32): void {
  if (faceCount > faceBudget) return;
  const middle = scaled(f32x4.add(a, b), 0.5);
  const number = vertexCount++;
  const positions = newPositions;
  if (positions) positions.setVector(3 * number, middle);
  split(a, middle, c, i, number, k);
  split(middle, b, c, number, j, k);
}

function split(a: v128, b: v128, c: v128, i: i32, j: i32, k: i32): void {
  const ab = squaredLength(a, b);
  const bc = squaredLength(b, c);
  const ca = squaredLength(c, a);
  if ((i32(ab > squaredLimit) | i32(bc > squaredLimit) | i32(ca > squaredLimit)) === 0) {
    const indices = newIndices;
    if (indices) {
      indices[3 * faceCount] = i;
      indices[3 * faceCount + 1] = j;
      indices[3 * faceCount + 2] = k;
    }
    faceCount++;
  } else if (ab >= bc && ab >= ca) halve(a, b, c, i, j, k);
  else if (bc >= ca) halve(b, c, a, j, k, i);
  else halve(c, a, b, k, i, j);
}

/**
 * Returns the number of faces after splitting, or some number past `budget`. Each added face adds one vertex, after
 * the `vertices` that `intoPositions` already holds. With null targets it only counts.
 */
export function splitLongEdges(
  positions: View<f32>,
  vertices: i32,
  indices: View<i32>,
  faces: i32,
  longest: f32,
  budget: i32,
  intoPositions: View<f32> | null,
  intoIndices: View<i32> | null,
): i32 {
  squaredLimit = longest * longest;
  faceCount = 0;
  faceBudget = budget;
  newPositions = intoPositions;
  newIndices = intoIndices;
  vertexCount = vertices;
  for (let corner = 0; corner < 3 * faces; corner += 3) {
    const a = cornerAt(positions, indices, corner);
    const b = cornerAt(positions, indices, corner + 1);
    const c = cornerAt(positions, indices, corner + 2);
    split(a, b, c, indices[corner], indices[corner + 1], indices[corner + 2]);
  }
  return faceCount;
}
