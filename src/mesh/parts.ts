// Splits a print plate or an assembly into its bodies.
import { range } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import { loadWelded } from './clean.js';
import { componentsOf, type Groups } from './components.js';
import type { LoadedMesh } from './loaded.js';
import { type Mesh, recentre, type Vector } from './mesh.js';
import { type NamedRun, namesOfParts } from './names.js';
import { splitEdges } from './remesh.js';

const MAX_PARTS = 10_000;
/** Components touch if their boxes do and they share a cell of a grid this fine, as a share of the whole's width. */
const CONTACT_CELL = 1 / 400;
const BOX_SLACK = 1e-3;
const ADDED_FACES = 2_000_000;
/** Each component is tested for lying inside another while components times faces stays below this. */
const CONTAINMENT_WORK = 2e8;

/** Each component's bounding box, as six numbers: the least x, y and z, then the greatest. */
function boxesOf(positions: Float32Array, { count, ofVertex }: Groups): Float32Array {
  const boxes = new Float32Array(6 * count).map((_, at) => (at % 6 < 3 ? Infinity : -Infinity));
  for (let at = 0; at < positions.length; at++) {
    const low = 6 * ofVertex[Math.floor(at / 3)] + (at % 3);
    boxes[low] = Math.min(boxes[low], positions[at]);
    boxes[low + 3] = Math.max(boxes[low + 3], positions[at]);
  }
  return boxes;
}

function boxesMeet(boxes: Float32Array, a: number, b: number): boolean {
  return [0, 1, 2].every(
    (k) => boxes[6 * a + k] <= boxes[6 * b + k + 3] + BOX_SLACK && boxes[6 * b + k] <= boxes[6 * a + k + 3] + BOX_SLACK,
  );
}

function boxHolds(boxes: Float32Array, outer: number, inner: number): boolean {
  return [0, 1, 2].every(
    (k) => boxes[6 * outer + k] < boxes[6 * inner + k] && boxes[6 * inner + k + 3] < boxes[6 * outer + k + 3],
  );
}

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

/** The components that a ray from `point` along +z crosses an odd number of times: those that enclose it. */
function enclosing(
  [x, y, z]: number[],
  positions: Float32Array,
  indices: Int32Array,
  ofVertex: Int32Array,
): Set<number> {
  const odd = new Set<number>();
  const side = (a: number, b: number) =>
    (positions[a] - x) * (positions[b + 1] - y) - (positions[a + 1] - y) * (positions[b] - x);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = 3 * indices[corner];
    const b = 3 * indices[corner + 1];
    const c = 3 * indices[corner + 2];
    const u = side(b, c);
    const v = side(c, a);
    const w = side(a, b);
    if (
      u * v <= 0 ||
      v * w <= 0 ||
      (u * positions[a + 2] + v * positions[b + 2] + w * positions[c + 2]) / (u + v + w) <= z
    )
      continue;
    if (!odd.delete(ofVertex[a / 3])) odd.add(ofVertex[a / 3]);
  }
  return odd;
}

/** A body's number for each face. Components that touch, or of which one is a cavity in the other, are one body. */
function bodyOfFaces(mesh: Mesh): Int32Array {
  return withKernels((kernels) => {
    const welded = loadWelded(kernels, mesh);
    const positions = kernels.view(Float32Array, welded.positions, 3 * welded.vertices).slice();
    const indices = kernels.view(Int32Array, welded.indices, 3 * welded.faces).slice();
    const components = componentsOf(kernels, welded);
    const { count, ofVertex } = components;
    const boxes = boxesOf(positions, components);

    // Each link is a bare edge between two components, so the bodies are the components of the links.
    const links: number[] = [];
    if (count > 1) findContacts(kernels, welded, (a, b) => boxesMeet(boxes, a, b) && links.push(a, b, b));
    for (const inner of count * welded.faces < CONTAINMENT_WORK ? range(count) : []) {
      if (!range(count).some((outer) => boxHolds(boxes, outer, inner))) continue;
      // The nudge keeps the ray off the edges of a regular mesh.
      const point = [1.3e-6, 3.1e-6, 0].map((nudge, axis) => nudge + positions[3 * ofVertex.indexOf(inner) + axis]);
      for (const outer of enclosing(point, positions, indices, ofVertex))
        if (boxHolds(boxes, outer, inner)) links.push(inner, outer, outer);
    }
    const bodies = componentsOf(kernels, {
      ...welded,
      vertices: count,
      indices: kernels.put(Int32Array.from(links)),
      faces: links.length / 3,
    });
    return new Int32Array(welded.faces).map((_, face) => bodies.ofVertex[ofVertex[indices[3 * face]]]);
  });
}

/** The faces that each number owns, in order of the number's first face. */
function facesByOwner(owners: Int32Array): number[][] {
  const faces = new Map<number, number[]>();
  for (const [face, owner] of owners.entries()) {
    if (!faces.get(owner)?.push(face)) faces.set(owner, [face]);
  }
  return [...faces.values()];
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
  const parts = facesByOwner(owners);
  if (parts.length > MAX_PARTS)
    throw new MeshkindError('TOO_LARGE', `its ${parts.length} parts are past the limit of ${MAX_PARTS}; read it whole`);
  const names = namesOfParts(parts, runs);
  if (parts.length === 1) return [{ mesh, name: names[0] }];
  const renumbered = new Int32Array(mesh.positions.length / 3);
  return parts.map((faces, part) => ({ mesh: extract(mesh, faces, renumbered), name: names[part] }));
}
