// Half-edge h runs from corner h to the next corner of face h / 3.
import { array, mark, release, unset, View, zeros } from './memory';

export const BOUNDARY = -1;
/** The first half-edge on an edge of three or more faces, and the others on it. */
export const NON_MANIFOLD = -2;
const NON_MANIFOLD_REPEAT = -3;

export function nextCorner(corner: i32): i32 {
  return corner + select(-2, 1, u32(corner) % 3 === 2);
}

/** For each half-edge, the other one on its edge whichever way that runs, or a negative code. Linear at any valence. */
export function pairEdges(indices: View<i32>, faceCount: i32, vertexCount: i32): View<i32> {
  const cornerCount = 3 * faceCount;
  const partner = unset(cornerCount);
  const start = mark();

  // Counting sort of the half-edges by their lower vertex.
  const ends = zeros<i32>(vertexCount + 1);
  for (let corner = 0; corner < cornerCount; corner += 3) {
    ends[min(indices[corner], indices[corner + 1]) + 1] += 1;
    ends[min(indices[corner + 1], indices[corner + 2]) + 1] += 1;
    ends[min(indices[corner + 2], indices[corner]) + 1] += 1;
  }
  for (let vertex = 0; vertex < vertexCount; vertex++) ends[vertex + 1] += ends[vertex];
  const sorted = array<i32>(cornerCount);
  const upper = array<i32>(cornerCount);
  for (let edge = 0; edge < cornerCount; edge++) {
    const from = indices[edge];
    const to = indices[nextCorner(edge)];
    const slot = ends[min(from, to)];
    ends[min(from, to)] = slot + 1;
    sorted[slot] = edge;
    upper[slot] = max(from, to);
  }

  const firstSlotTo = unset(vertexCount);
  for (let vertex = 0, slot = 0; vertex < vertexCount; vertex++) {
    for (const ownStart = slot; slot < ends[vertex]; slot++) {
      const firstSlot = firstSlotTo[upper[slot]];
      if (firstSlot < ownStart) {
        firstSlotTo[upper[slot]] = slot;
        continue;
      }
      const first = sorted[firstSlot];
      const edge = sorted[slot];
      if (partner[first] === BOUNDARY) {
        partner[first] = edge;
        partner[edge] = first;
      } else {
        if (partner[first] >= 0) partner[partner[first]] = NON_MANIFOLD_REPEAT;
        partner[first] = NON_MANIFOLD;
        partner[edge] = NON_MANIFOLD_REPEAT;
      }
    }
  }
  release(start);
  return partner;
}

/** The numbers of boundary and of non-manifold edges. */
export function countOpenEdges(partner: View<i32>, faceCount: i32): View<i32> {
  const counts = zeros<i32>(2);
  for (let edge = 0; edge < 3 * faceCount; edge++) {
    counts[0] += i32(partner[edge] === BOUNDARY);
    counts[1] += i32(partner[edge] === NON_MANIFOLD);
  }
  return counts;
}
