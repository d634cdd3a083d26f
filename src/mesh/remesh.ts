// Makes any mesh into what geodesic features assume: one connected surface with evenly spaced vertices.
import type { Address, Kernels } from '../kernels/kernels.js';
import { type CleanMesh, welded } from './clean.js';
import { componentsOf, type Groups, joinedWithin } from './components.js';
import { type LoadedMesh, loadMesh } from './loaded.js';

/** What each vertex stands for: its share of the area, or the vertices of the mesh as given. */
export const WEIGHTINGS = ['area', 'vertices'] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

/** Faces that repeat their last corner are bare edges. */
export interface EvenMesh extends LoadedMesh {
  /** A float32 for each vertex. */
  weights: Address;
}

/** A surface passes through about this many cells for each cell face of its area. */
const CELLS_A_FACE = 1.5;
/** In cells. Shorter edges leave few cells without a vertex. */
const LONGEST_EDGE = 1.5;
/** Splitting may add this many faces for each vertex wanted. A mesh of many slivers keeps longer edges instead. */
const ADDED_FACES = 100;
/** Wires and dust fill more cells than their area says. Past this many times the vertices wanted, cells grow. */
const MOST_VERTICES = 3;
const GROWTH = 1.5;

/** Halves edges past `longestWanted`, or a greater length if that would add too many faces. New vertices are not welded. */
export function splitEdges(kernels: Kernels, mesh: LoadedMesh, longestWanted: number, addedLimit: number): LoadedMesh {
  const budget = mesh.faces + addedLimit;
  const split = (longest: number, positions = 0, indices = 0) =>
    kernels.splitLongEdges(
      mesh.positions,
      mesh.vertices,
      mesh.indices,
      mesh.faces,
      longest,
      budget,
      positions,
      indices,
    );
  let longest = longestWanted;
  let faces = split(longest);
  for (; faces > budget; faces = split(longest)) longest *= GROWTH;
  if (faces === mesh.faces) return mesh;

  const vertices = mesh.vertices + faces - mesh.faces;
  const [positions, indices] = [kernels.allocate(12 * vertices), kernels.allocate(12 * faces)];
  kernels
    .view(Float32Array, positions, 3 * vertices)
    .set(kernels.view(Float32Array, mesh.positions, 3 * mesh.vertices));
  split(longest, positions, indices);
  return { ...mesh, positions, indices, faces, vertices };
}

function merged(kernels: Kernels, mesh: EvenMesh, { ofVertex, count }: Groups): EvenMesh {
  const groups = kernels.put(ofVertex);
  kernels.mergeVertices(mesh.positions, mesh.weights, mesh.vertices, groups, count);
  return { ...mesh, vertices: count, faces: kernels.mergeFaces(mesh.indices, mesh.faces, groups, count) };
}

/** Groups the vertices of each cell that holds more than one component, and leaves the others single. */
function contacts(cells: Int32Array, components: Int32Array): Groups {
  const MIXED = -2;
  const owner = new Int32Array(cells.length).fill(-1);
  for (const [vertex, cell] of cells.entries())
    owner[cell] = owner[cell] === -1 || owner[cell] === components[vertex] ? components[vertex] : MIXED;
  const groupOfCell = new Int32Array(cells.length).fill(-1);
  let count = 0;
  const ofVertex = cells.map((cell) => {
    if (owner[cell] !== MIXED || groupOfCell[cell] < 0) groupOfCell[cell] = count++;
    return groupOfCell[cell];
  });
  return { count, ofVertex };
}

/** Merges what shares a cell, unless it is one component folded back on itself, as an arm against a body is. */
function clustered(kernels: Kernels, mesh: EvenMesh, cell: number): EvenMesh {
  const cellsOf = ({ positions, vertices }: EvenMesh) => kernels.cellNumbers(positions, vertices, cell);
  const coarse = merged(kernels, mesh, joinedWithin(kernels, mesh, cellsOf(mesh)));
  const components = componentsOf(kernels, coarse);
  if (components.count === 1) return coarse;
  return merged(
    kernels,
    coarse,
    contacts(kernels.view(Int32Array, cellsOf(coarse), coarse.vertices), components.ofVertex),
  );
}

/** The shortest bare edges that join all components, by Prim's algorithm. */
function bridges(positions: Float32Array, { count, ofVertex }: Groups): number[] {
  const gap = new Float32Array(ofVertex.length).fill(Infinity);
  const partner = new Int32Array(ofVertex.length);
  let outside = ofVertex.map((_, vertex) => vertex);
  const faces = [];
  for (let joined = 0, next = 0; joined < count - 1; joined++) {
    const component = ofVertex[next];
    const members = outside.filter((vertex) => ofVertex[vertex] === component);
    outside = outside.filter((vertex) => ofVertex[vertex] !== component);
    next = outside[0];
    for (const vertex of outside) {
      for (const member of members) {
        let squared = 0;
        for (let axis = 0; axis < 3; axis++)
          squared += (positions[3 * vertex + axis] - positions[3 * member + axis]) ** 2;
        if (squared < gap[vertex]) [gap[vertex], partner[vertex]] = [squared, member];
      }
      if (gap[vertex] < gap[next]) next = vertex;
    }
    faces.push(partner[next], next, next);
  }
  return faces;
}

function bridged(kernels: Kernels, mesh: EvenMesh): EvenMesh {
  const components = componentsOf(kernels, mesh);
  if (components.count === 1) return mesh;
  const added = bridges(kernels.view(Float32Array, mesh.positions, 3 * mesh.vertices), components);
  const indices = Int32Array.from([...kernels.view(Int32Array, mesh.indices, 3 * mesh.faces), ...added]);
  return { ...mesh, indices: kernels.put(indices), faces: indices.length / 3 };
}

function weightsOf(kernels: Kernels, mesh: LoadedMesh, weighting: Weighting, givenVertices: number): Address {
  const counts = (counted: number) => kernels.put(new Float32Array(mesh.vertices).fill(1, 0, counted));
  if (weighting === 'vertices') return counts(givenVertices);
  const areas = kernels.vertexAreas(mesh.positions, mesh.vertices, mesh.indices, mesh.faces);
  // A needle that tapers to less than the weld's width is left as bare edges, so its length counts instead.
  return kernels.view(Float32Array, areas, mesh.vertices).some((area) => area > 0) ? areas : counts(mesh.vertices);
}

/** Splits long edges, clusters on a grid to about `vertices` vertices, and joins the components. */
export function remesh(kernels: Kernels, mesh: CleanMesh, vertices: number, weighting: Weighting): EvenMesh {
  const loaded = loadMesh(kernels, mesh);
  const { area, radius } = mesh.moments;
  // A crumpled or many-layered surface has so much area that its cells would swallow the shape.
  let cell = Math.min(Math.sqrt((CELLS_A_FACE * area) / vertices), radius / 2) / loaded.unit;
  const split = splitEdges(kernels, loaded, LONGEST_EDGE * cell, ADDED_FACES * vertices);
  const fine = split === loaded ? loaded : welded(kernels, split, radius);
  let even = clustered(kernels, { ...fine, weights: weightsOf(kernels, fine, weighting, loaded.vertices) }, cell);
  while (even.vertices > MOST_VERTICES * vertices) {
    cell *= GROWTH;
    even = clustered(kernels, even, cell);
  }
  return bridged(kernels, even);
}
