// The loops over all vertices that geodesic patches need. A field holds a distance for each vertex.
import { array, mark, release, View, zeros } from '../memory';
import { marchFrom, WEDGE_WORDS } from '../mesh/geodesic';

/** The first of the vertices that are farthest from the origin. */
export function outermostVertex(positions: View<f32>, vertexCount: i32): i32 {
  let outermost = 0;
  let greatest: f64 = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const x: f64 = positions[3 * vertex];
    const y: f64 = positions[3 * vertex + 1];
    const z: f64 = positions[3 * vertex + 2];
    if (x * x + y * y + z * z <= greatest) continue;
    greatest = x * x + y * y + z * z;
    outermost = vertex;
  }
  return outermost;
}

/** The number of vertices that have no higher neighbour or no lower one, and after it those vertices. */
export function listExtrema(fans: View<i32>, vertexCount: i32, field: View<f64>): View<i32> {
  const list = array<i32>(vertexCount + 1);
  let count = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const own = field[vertex];
    let higher = 0;
    let lower = 0;
    for (let wedge = fans[vertex]; wedge < fans[vertex + 1]; wedge += WEDGE_WORDS) {
      higher |= i32(field[fans[wedge]] > own) | i32(field[fans[wedge + 1]] > own);
      lower |= i32(field[fans[wedge]] < own) | i32(field[fans[wedge + 1]] < own);
    }
    list[count + 1] = vertex;
    count += 1 - (higher & lower);
  }
  list[0] = count;
  return list;
}

/** Whether the field is no higher anywhere within `reach` of the vertex, along the surface. */
export function topsSurroundings(
  fans: View<i32>,
  positions: View<f32>,
  vertexCount: i32,
  field: View<f64>,
  vertex: i32,
  reach: f64,
): bool {
  const start = mark();
  const distances = marchFrom(fans, positions, vertexCount, vertex, reach);
  let other = 0;
  while (other < vertexCount && !(distances[other] < reach && field[other] > field[vertex])) other++;
  release(start);
  return other === vertexCount;
}

/**
 * The share of the weights in each of `bins` even steps from 0 to `diameter`. Each weight is shared between the two
 * nearest bins, since a vertex stands for a patch of surface.
 */
export function fieldHistogram(
  field: View<f64>,
  weights: View<f32>,
  vertexCount: i32,
  diameter: f64,
  bins: i32,
): View<f32> {
  const shares = zeros<f32>(bins + 1);
  const scale = diameter > 0 ? f64(bins) / diameter : 0;
  let total: f64 = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) total += weights[vertex];
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const place = max<f64>(0, min<f64>(bins - 1, field[vertex] * scale - 0.5));
    const bin = i32(place);
    const beyond = place - bin;
    shares[bin] = f32(((1 - beyond) * weights[vertex]) / total + shares[bin]);
    shares[bin + 1] = f32((beyond * weights[vertex]) / total + shares[bin + 1]);
  }
  return shares;
}
