// Splits a print plate or an assembly into its bodies.
import { groupBy, range } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import { loadWelded } from './clean.js';
import { componentsOf } from './components.js';
import { Enclosures, RAY_WORK } from './enclosure.js';
import type { LoadedMesh } from './loaded.js';
import { type Mesh, recentre, type Vector } from './mesh.js';
import { type NamedRun, namesOfParts } from './names.js';
import { splitEdges } from './remesh.js';

const MAX_PARTS = 10_000;
/** Components touch if their boxes do and they share a cell of a grid this fine, as a share of the whole's width. */
const CONTACT_CELL = 1 / 400;
const BOX_SLACK = 1e-3;
const ADDED_FACES = 2_000_000;

/** Calls `join` for components that share a cell, in either of two grids half a cell apart. */
function findContacts(kernels: Kernels, mesh: LoadedMesh, join: (a: number, b: number) => void): void {
  const fine = splitEdges(kernels, mesh, CONTACT_CELL, ADDED_FACES);
  // Splitting keeps the first vertices, so the components keep their numbers.
  const { ofVertex } = componentsOf(kernels, fine);
  const points = kernels.view(Float32Array, fine.positions, 3 * fine.vertices).slice();
  for (const shift of [0, CONTACT_CELL / 2]) {
    const cells = kernels.view(
      Int32Array,
      kernels.cellNumbers(kernels.put(points.map((value) => value + shift)), fine.vertices, CONTACT_CELL),
      fine.vertices,
    );
    const latest = new Int32Array(fine.vertices).fill(-1);
    for (let vertex = 0; vertex < cells.length; vertex++) {
      const other = latest[cells[vertex]];
      if (other >= 0 && other !== ofVertex[vertex]) join(other, ofVertex[vertex]);
      latest[cells[vertex]] = ofVertex[vertex];
    }
  }
}

/** A body's number for each face. Components that touch, or of which one is a cavity in the other, are one body. */
function bodyOfFaces(mesh: Mesh): Int32Array {
  return withKernels((kernels) => {
    const welded = loadWelded(kernels, mesh);
    const components = componentsOf(kernels, welded);
    const { count } = components;
    const enclosures = new Enclosures(kernels, welded, components);

    // Each link is a bare edge between two components, so the bodies are the components of the links.
    const links: number[] = [];
    if (count > 1)
      findContacts(kernels, welded, (a, b) => enclosures.boxesMeet(a, b, BOX_SLACK) && links.push(a, b, b));
    for (const inner of count * welded.faces < RAY_WORK ? range(count) : []) {
      if (!range(count).some((outer) => enclosures.boxHolds(outer, inner))) continue;
      for (const outer of enclosures.around(inner)) links.push(inner, outer, outer);
    }
    const bodies = componentsOf(kernels, {
      ...welded,
      vertices: count,
      indices: kernels.put(Int32Array.from(links)),
      faces: links.length / 3,
    });
    return new Int32Array(welded.faces).map((_, face) => bodies.ofVertex[enclosures.componentOfFace(face)]);
  });
}

function extract(mesh: Mesh, faces: number[], renumbered: Int32Array): Mesh {
  const vertices: number[] = [];
  const indices = new Uint32Array(3 * faces.length).map((_, corner) => {
    const vertex = mesh.indices[3 * faces[Math.floor(corner / 3)] + (corner % 3)];
    if (vertices[renumbered[vertex]] !== vertex) renumbered[vertex] = vertices.push(vertex) - 1;
    return renumbered[vertex];
  });
  const part = recentre(
    new Float32Array(3 * vertices.length).map((_, at) => mesh.positions[3 * vertices[Math.floor(at / 3)] + (at % 3)]),
    indices,
  );
  return { ...part, origin: part.origin.map((value, axis) => value + mesh.origin[axis]) as Vector };
}

/** `items` counts the faces of each item that the file itself lists, in order. With fewer than two, bodies are found. */
export function splitParts(mesh: Mesh, items: number[] = [], runs: NamedRun[] = []): { mesh: Mesh; name?: string }[] {
  const owners =
    items.length > 1 ? Int32Array.from(items.flatMap((faces, item) => new Array(faces).fill(item))) : bodyOfFaces(mesh);
  const parts = groupBy(range(owners.length), (face) => owners[face]);
  if (parts.length > MAX_PARTS)
    throw new MeshkindError('TOO_LARGE', `its ${parts.length} parts are past the limit of ${MAX_PARTS}; read it whole`);
  const names = namesOfParts(parts, runs);
  if (parts.length === 1) return [{ mesh, name: names[0] }];
  const renumbered = new Int32Array(mesh.positions.length / 3);
  return parts.map((faces, part) => ({ mesh: extract(mesh, faces, renumbered), name: names[part] }));
}
