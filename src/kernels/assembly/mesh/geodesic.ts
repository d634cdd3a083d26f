// Fast marching with a point-source update (Novotni and Klein 2002): each triangle is unfolded into the plane
// together with the place that its two settled corners put the source, so flat and rolled surfaces come out exact.
// A face may repeat a corner, and is then a bare edge.
import { array, mark, release, unset, View, zeros } from '../memory';
import { cornerAt, norm } from './triangle';

/** A face as one of its corners sees it: the other two vertices, the edges to them, and the edge between them. */
export const WEDGE_WORDS = 5;
const SETTLED = -2;

/** Where each vertex's wedges start, in words, and after those `vertexCount` + 1 numbers the wedges themselves. */
export function buildFans(positions: View<f32>, vertexCount: i32, indices: View<i32>, faceCount: i32): View<i32> {
  const fans = array<i32>(vertexCount + 1 + 3 * WEDGE_WORDS * faceCount).fillBytes(0, vertexCount + 1);
  const lengths = changetype<View<f32>>(fans);
  for (let corner = 0; corner < 3 * faceCount; corner++) fans[indices[corner]] += WEDGE_WORDS;
  fans[0] += vertexCount + 1;
  for (let vertex = 0; vertex < vertexCount; vertex++) fans[vertex + 1] += fans[vertex];
  for (let first = 0; first < 3 * faceCount; first += 3) {
    for (let k = 0; k < 3; k++) {
      const own = first + k;
      const a = first + ((k + 1) % 3);
      const b = first + ((k + 2) % 3);
      const wedge = fans[indices[own]] - WEDGE_WORDS;
      fans[indices[own]] = wedge;
      fans[wedge] = indices[a];
      fans[wedge + 1] = indices[b];
      lengths[wedge + 2] = edgeLength(positions, indices, own, a);
      lengths[wedge + 3] = edgeLength(positions, indices, own, b);
      lengths[wedge + 4] = edgeLength(positions, indices, a, b);
    }
  }
  return fans;
}

function edgeLength(positions: View<f32>, indices: View<i32>, a: i32, b: i32): f32 {
  return norm(f32x4.sub(cornerAt(positions, indices, a), cornerAt(positions, indices, b)));
}

/** The distance to a triangle's third corner, from the distances to two corners `base` apart and their edges to it. */
function unfold(first: f64, second: f64, base: f64, fromFirst: f64, fromSecond: f64): f64 {
  const half = 0.5 / base;
  const sourceX = (first * first - second * second + base * base) * half;
  const targetX = (fromFirst * fromFirst - fromSecond * fromSecond + base * base) * half;
  const below = sqrt(first * first - sourceX * sourceX);
  const above = sqrt(fromFirst * fromFirst - targetX * targetX);
  // The straight line must cross the base. If a root above was of a negative number, neither test holds.
  const crossing = sourceX * above + targetX * below;
  const height = above + below;
  if (crossing > 0 && crossing < base * height)
    return sqrt((targetX - sourceX) * (targetX - sourceX) + height * height);
  return first + fromFirst;
}

/** A binary heap of the vertices on the front. `places` holds each one's slot, −1 before and SETTLED after. */
@unmanaged
class Front {
  distances!: View<f64>;
  places!: View<i32>;
  heap!: View<i32>;
  /** The distance of each slot's vertex, which saves a dependent load at every comparison. */
  keys!: View<f64>;
  size: i32;

  /** Moves `vertex` up from the free slot `place`. */
  raise(vertex: i32, distance: f64, place: i32): void {
    const keys = this.keys;
    for (; place > 0 && keys[(place - 1) >> 1] > distance; place = (place - 1) >> 1) {
      this.put(this.heap[(place - 1) >> 1], keys[(place - 1) >> 1], place);
    }
    this.put(vertex, distance, place);
  }

  put(vertex: i32, distance: f64, place: i32): void {
    this.heap[place] = vertex;
    this.keys[place] = distance;
    this.places[vertex] = place;
  }

  @inline
  offer(vertex: i32, distance: f64): void {
    if (distance >= this.distances[vertex]) return;
    this.distances[vertex] = distance;
    this.raise(vertex, distance, this.places[vertex] < 0 ? this.size++ : this.places[vertex]);
  }

  /** The gap sinks to the bottom without a comparison that could be mispredicted, and the last vertex fills it. */
  settleNearest(): i32 {
    const heap = this.heap;
    const keys = this.keys;
    const nearest = heap[0];
    const size = --this.size;
    let gap = 0;
    for (let child = 1; child < size; child = 2 * gap + 1) {
      child += i32(keys[child + 1] < keys[child]);
      this.put(heap[child], keys[child], gap);
      gap = child;
    }
    if (gap < size) this.raise(heap[size], keys[size], gap);
    this.places[nearest] = SETTLED;
    return nearest;
  }
}

/** Distances along the surface from one vertex. They are Infinity where it does not reach, and unfinished past `limit`. */
export function marchFrom(fans: View<i32>, positions: View<f32>, vertexCount: i32, source: i32, limit: f64): View<f64> {
  const distances = array<f64>(vertexCount);
  const start = mark();
  const lengths = changetype<View<f32>>(fans);
  const places = unset(vertexCount);
  const front = changetype<Front>(zeros<u8>(offsetof<Front>()));
  front.distances = distances;
  front.places = places;
  front.heap = array<i32>(vertexCount + 1);
  front.keys = array<f64>(vertexCount + 1);
  for (let vertex = 0; vertex < vertexCount; vertex++) distances[vertex] = Infinity;
  front.offer(source, 0);
  while (front.size > 0) {
    const vertex = front.settleNearest();
    // Unfolding can cut a corner that the surface does not have.
    const straight: f64 = norm(f32x4.sub(positions.vector(3 * vertex), positions.vector(3 * source)));
    const distance = select(straight, distances[vertex], straight > distances[vertex]);
    distances[vertex] = distance;
    if (distance > limit) break;
    for (let wedge = fans[vertex]; wedge < fans[vertex + 1]; wedge += WEDGE_WORDS) {
      const a = fans[wedge];
      const b = fans[wedge + 1];
      const toA = lengths[wedge + 2];
      const toB = lengths[wedge + 3];
      if (places[a] !== SETTLED) {
        if (places[b] === SETTLED) {
          front.offer(a, unfold(distance, distances[b], toB, toA, lengths[wedge + 4]));
        } else {
          front.offer(a, distance + toA);
          front.offer(b, distance + toB);
        }
      } else if (places[b] !== SETTLED) {
        front.offer(b, unfold(distance, distances[a], toA, toB, lengths[wedge + 4]));
      }
    }
  }
  release(start);
  return distances;
}
