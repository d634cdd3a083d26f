// Vertex clustering (Rossignac and Borrel 1993), kept to what is joined along the surface.

import { array, mark, release, View, zeros } from '../memory';
import { lesser, pairEdges } from './edges';
import { areaVector, norm, scaled } from './triangle';
import { dropDoubledFaces } from './weld';

function rootOf(parent: View<i32>, vertex: i32): i32 {
  while (parent[vertex] !== vertex) {
    parent[vertex] = parent[parent[vertex]];
    vertex = parent[vertex];
  }
  return vertex;
}

/** Makes the lower end of an edge inside a cell the parent of the higher, if it is the lowest yet. It has no branch. */
function hook(parent: View<i32>, cells: View<i32>, a: i32, b: i32): void {
  const lower = lesser(a, b);
  const higher = a + b - lower;
  parent[higher] = lesser(parent[higher], select(lower, higher, cells[a] === cells[b]));
}

function unite(parent: View<i32>, cells: View<i32>, a: i32, b: i32): void {
  // Tested as one value, because most edges are joined already and either test alone is unpredictable.
  if ((i32(cells[a] === cells[b]) & i32(parent[a] !== parent[b])) === 0) return;
  const first = rootOf(parent, a);
  const second = rootOf(parent, b);
  parent[a] = parent[b] = parent[max(first, second)] = min(first, second);
}

/**
 * Numbers the groups of vertices that edges join without leaving a cell, in order of their first vertex.
 * The count follows the numbers. With every vertex in one cell, the groups are the connected components.
 */
export function joinedGroups(indices: View<i32>, faceCount: i32, cells: View<i32>, vertexCount: i32): View<i32> {
  const parent = array<i32>(vertexCount + 1);
  for (let vertex = 0; vertex < vertexCount; vertex++) parent[vertex] = vertex;
  // Hooking joins nearly all that belongs together, so few of the unions that follow have work to do.
  for (let corner = 0; corner < 3 * faceCount; corner += 3) {
    hook(parent, cells, indices[corner], indices[corner + 1]);
    hook(parent, cells, indices[corner + 1], indices[corner + 2]);
    hook(parent, cells, indices[corner + 2], indices[corner]);
  }
  for (let vertex = 0; vertex < vertexCount; vertex++) parent[vertex] = parent[parent[vertex]];
  for (let corner = 0; corner < 3 * faceCount; corner += 3) {
    unite(parent, cells, indices[corner], indices[corner + 1]);
    unite(parent, cells, indices[corner + 1], indices[corner + 2]);
    unite(parent, cells, indices[corner + 2], indices[corner]);
  }
  // A parent always precedes its child, so it already holds its group's number.
  let count = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++)
    parent[vertex] = parent[vertex] === vertex ? count++ : parent[parent[vertex]];
  parent[vertexCount] = count;
  return parent;
}

/** Each vertex's third of the area of its faces, times six. */
export function vertexAreas(positions: View<f32>, vertexCount: i32, indices: View<i32>, faceCount: i32): View<f32> {
  const areas = zeros<f32>(vertexCount);
  for (let corner = 0; corner < 3 * faceCount; corner += 3) {
    const area = norm(areaVector(positions, indices, corner / 3));
    for (let k = 0; k < 3; k++) areas[indices[corner + k]] += area;
  }
  return areas;
}

/** Makes each group one vertex, in place, at its members' mean and with their total weight. */
export function mergeVertices(
  positions: View<f32>,
  weights: View<f32>,
  vertexCount: i32,
  groups: View<i32>,
  groupCount: i32,
): void {
  const start = mark();
  const sums = zeros<f32>(4 * groupCount);
  const totals = zeros<f64>(groupCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const at = 4 * groups[vertex];
    sums.setVector(at, f32x4.add(sums.vector(at), f32x4.replace_lane(positions.vector(3 * vertex), 3, 1)));
    totals[groups[vertex]] += weights[vertex];
  }
  for (let group = 0; group < groupCount; group++) {
    positions.setVector(3 * group, scaled(sums.vector(4 * group), f32(1) / sums[4 * group + 3]));
    weights[group] = f32(totals[group]);
  }
  release(start);
}

/**
 * Renumbers the faces' corners by group, in place, and returns how many faces remain. A face that shrinks to an edge
 * stays, with its last corner repeated, where no other face has that edge: a thin limb becomes a line.
 */
export function mergeFaces(indices: View<i32>, faceCount: i32, groups: View<i32>, groupCount: i32): i32 {
  let count = 0;
  for (let corner = 0; corner < 3 * faceCount; corner += 3) {
    const a = groups[indices[corner]];
    const b = groups[indices[corner + 1]];
    const c = groups[indices[corner + 2]];
    const low = lesser(a, lesser(b, c));
    const high = -lesser(-a, lesser(-b, -c));
    const middle = a + b + c - low - high;
    indices[3 * count] = low;
    indices[3 * count + 1] = select(high, middle, middle === low);
    indices[3 * count + 2] = high;
    count += i32(low !== high);
  }
  count = dropDoubledFaces(indices, count);

  const start = mark();
  const partner = pairEdges(indices, count, groupCount);
  let kept = 0;
  for (let corner = 0; corner < 3 * count; corner += 3) {
    // A bare edge's own two sides pair with each other only if no face shares it.
    if (indices[corner + 1] === indices[corner + 2] && partner[corner] < 0) continue;
    for (let k = 0; k < 3; k++) indices[3 * kept + k] = indices[corner + k];
    kept++;
  }
  release(start);
  return kept;
}
