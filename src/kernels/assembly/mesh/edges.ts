// Half-edge h runs from corner h to the next corner of face h / 3.
import { array, mark, release, unset, View, zeros } from '../memory';

export const BOUNDARY = -1;
/** The first half-edge on an edge of three or more faces, and the others on it. */
export const NON_MANIFOLD = -2;
const NON_MANIFOLD_REPEAT = -3;

export function nextCorner(corner: i32): i32 {
  return corner + select(-2, 1, u32(corner) % 3 === 2);
}

/** `min`, without the branch that V8 would make of it. */
export function lesser(a: i32, b: i32): i32 {
  return b + ((a - b) & ((a - b) >> 31));
}

function sortEdge(sorted: View<i32>, ends: View<i32>, edge: i32, from: i32, to: i32): void {
  const lower = lesser(from, to);
  const slot = sorted.from(3 * ends[lower]);
  ends[lower] += 1;
  slot[0] = edge;
  slot[1] = lower;
  slot[2] = from + to - lower;
}

/** For each half-edge, the other one on its edge whichever way that runs, or a negative code. Linear at any valence. */
export function pairEdges(indices: View<i32>, faceCount: i32, vertexCount: i32): View<i32> {
  const cornerCount = 3 * faceCount;
  const partner = unset(cornerCount);
  const start = mark();

  // Counting sort of the half-edges by their lower vertex.
  const ends = zeros<i32>(vertexCount + 1);
  for (let corner = 0; corner < cornerCount; corner += 3) {
    ends[lesser(indices[corner], indices[corner + 1]) + 1] += 1;
    ends[lesser(indices[corner + 1], indices[corner + 2]) + 1] += 1;
    ends[lesser(indices[corner + 2], indices[corner]) + 1] += 1;
  }
  for (let vertex = 1, total = 0; vertex <= vertexCount; vertex++) ends[vertex] = total += ends[vertex];
  const sorted = array<i32>(3 * cornerCount);
  for (let corner = 0; corner < cornerCount; corner += 3) {
    sortEdge(sorted, ends, corner, indices[corner], indices[corner + 1]);
    sortEdge(sorted, ends, corner + 1, indices[corner + 1], indices[corner + 2]);
    sortEdge(sorted, ends, corner + 2, indices[corner + 2], indices[corner]);
  }

  // For each upper vertex, the lower one of the last edge to it, and that edge's first half. Whether an edge is new
  // cannot be foreseen, so no branch depends on it.
  const latest = unset(2 * vertexCount);
  for (let slot = 0; slot < cornerCount; slot++) {
    const edge = sorted[3 * slot];
    const lower = sorted[3 * slot + 1];
    const seen = latest.from(2 * sorted[3 * slot + 2]);
    const isNew = -i32(seen[0] !== lower);
    const first = (edge & isNew) | (seen[1] & ~isNew);
    seen[0] = lower;
    seen[1] = first;
    if (partner[first] === BOUNDARY) {
      partner[first] = edge | isNew;
      partner[edge] = first | isNew;
    } else {
      if (partner[first] >= 0) partner[partner[first]] = NON_MANIFOLD_REPEAT;
      partner[first] = NON_MANIFOLD;
      partner[edge] = NON_MANIFOLD_REPEAT;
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
