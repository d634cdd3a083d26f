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
  const place = ends[lower];
  ends[lower] = place + 1;
  const slot = changetype<usize>(sorted.from(3 * place));
  store<i32>(slot, edge);
  store<i32>(slot, lower, 4);
  store<i32>(slot, from + to - lower, 8);
}

/** For each half-edge, the other one on its edge whichever way that runs, or a negative code. Linear at any valence. */
export function pairEdges(indices: View<i32>, faceCount: i32, vertexCount: i32): View<i32> {
  const cornerCount = 3 * faceCount;
  // The place before the first takes what is written to an edge that has no earlier half.
  const partner = array<i32>(cornerCount + 4).from(4);
  const start = mark();

  // Counting sort of the half-edges by their lower vertex.
  const ends = zeros<i32>(vertexCount + 1);
  const counts = ends.from(1);
  for (let corner = 0; corner < cornerCount; corner += 3) {
    const a = indices[corner];
    const b = indices[corner + 1];
    const c = indices[corner + 2];
    counts[lesser(a, b)] += 1;
    counts[lesser(b, c)] += 1;
    counts[lesser(c, a)] += 1;
  }
  for (let vertex = 1, total = 0; vertex <= vertexCount; vertex++) ends[vertex] = total += ends[vertex];
  const sorted = array<i32>(3 * cornerCount);
  for (let corner = 0; corner < cornerCount; corner += 3) {
    const a = indices[corner];
    const b = indices[corner + 1];
    const c = indices[corner + 2];
    sortEdge(sorted, ends, corner, a, b);
    sortEdge(sorted, ends, corner + 1, b, c);
    sortEdge(sorted, ends, corner + 2, c, a);
  }

  // First each half-edge gets the one before it on its edge. `latest` holds, for each upper vertex, the lower one and
  // the number of the last half-edge to it. Whether an edge is new cannot be foreseen, so no branch depends on it.
  const latest = unset(2 * vertexCount);
  for (let slot = changetype<usize>(sorted), end = slot + 12 * cornerCount; slot < end; slot += 12) {
    const edge = load<i32>(slot);
    const lower = load<i32>(slot, 4);
    const seen = changetype<usize>(latest.from(2 * load<i32>(slot, 8)));
    partner[edge] = load<i32>(seen, 4) | -i32(load<i32>(seen) !== lower);
    store<i32>(seen, lower);
    store<i32>(seen, edge, 4);
  }
  // Then that one is told of it, unless it already has a partner.
  for (let edge = 0; edge < cornerCount; edge++) {
    const earlier = partner[edge];
    partner[BOUNDARY] = BOUNDARY;
    const third = partner[earlier];
    if (third === BOUNDARY) {
      partner[earlier] = edge;
    } else {
      if (third >= 0) partner[third] = NON_MANIFOLD;
      partner[earlier] = NON_MANIFOLD_REPEAT;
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
