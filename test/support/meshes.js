// Small meshes, and changes to them that should not matter.
import { range, spans } from '../../src/base/arrays.js';
import { seededRandom, shuffled } from '../../src/base/random.js';
import { SHAPES } from '../../src/demo/shapes.js';
import { box, join, lathe } from '../../src/demo/solids.js';
import { cleanMesh } from '../../src/mesh/clean.js';
import { createMesh } from '../../src/mesh/mesh.js';

export const cube = box([0, 0, 0], [1, 1, 1]);
export const brick = box([0, 0, 0], [1, 2, 3]);
export const cylinder = lathe([
  [1, 0],
  [1, 3],
]);
export const sheet = { positions: [0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0], indices: [0, 1, 2, 0, 2, 3] };

export const clean = (arrays) => cleanMesh(createMesh(arrays));
export const triples = (values) => spans(values.length, 3).map(([start, end]) => Array.from(values.slice(start, end)));

export function generated(kind, seed, shape = SHAPES[kind]) {
  const random = seededRandom(seed, ...Buffer.from(kind));
  return join(shape((low, high) => low + (high - low) * random()));
}

/** `count` labelled examples of each kind, for the library. */
export function examples(kinds, count, firstSeed = 0) {
  return kinds.flatMap((label) =>
    range(count).map((k) => ({
      label,
      mesh: { ...generated(label, firstSeed + k), name: `${label}-${firstSeed + k}` },
    })),
  );
}

export function mapped({ positions, indices }, move) {
  return { positions: triples(positions).flatMap(move), indices };
}

export function linearlyMapped(mesh, matrix) {
  return mapped(mesh, ([x, y, z]) => triples(matrix).map(([a, b, c]) => a * x + b * y + c * z));
}

export const scaled = (mesh, factor) => mapped(mesh, (point) => point.map((value) => factor * value));
export const mirrored = (mesh) => mapped(mesh, ([x, y, z]) => [-x, y, z]);

export function reordered({ positions, indices }, random) {
  const order = shuffled(range(positions.length / 3), random);
  const places = new Map(order.map((vertex, place) => [vertex, place]));
  const points = triples(positions);
  return {
    positions: order.flatMap((vertex) => points[vertex]),
    indices: shuffled(triples(indices), random).flatMap(([a, b, c]) => [b, c, a].map((vertex) => places.get(vertex))),
  };
}

export function flipped({ positions, indices }, random) {
  return { positions, indices: triples(indices).flatMap((face) => (random() < 0.5 ? face.reverse() : face)) };
}

export function soup({ positions, indices }) {
  const points = triples(positions);
  return { positions: Array.from(indices).flatMap((vertex) => points[vertex]), indices: range(indices.length) };
}

export function subdivided({ positions, indices }) {
  const points = triples(positions);
  const middle = (p, q) => p.map((value, axis) => (value + q[axis]) / 2);
  const corners = triples(indices).flatMap((face) => {
    const [a, b, c] = face.map((vertex) => points[vertex]);
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    return [a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca];
  });
  return { positions: corners.flat(), indices: range(corners.length) };
}

/** A grid of (columns + 1) × (rows + 1) vertices, placed by `place(u, v)` with both from 0 to 1. */
export function grid(columns, rows, place) {
  const positions = range(rows + 1).flatMap((row) =>
    range(columns + 1).flatMap((column) => place(column / columns, row / rows)),
  );
  const indices = range(rows * columns).flatMap((cell) => {
    const corner = cell + Math.floor(cell / columns);
    return [corner, corner + 1, corner + columns + 2, corner, corner + columns + 2, corner + columns + 1];
  });
  return { positions, indices };
}

/** A unit sphere of 6 · side² quads, as a cube blown up. */
export function sphere(side) {
  const faces = range(6).map((face) =>
    grid(side, side, (u, v) => {
      const point = [Math.tan((Math.PI / 2) * (u - 0.5)), Math.tan((Math.PI / 2) * (v - 0.5)), face < 3 ? 1 : -1];
      return range(3).map((axis) => point[(axis + face) % 3] / Math.hypot(...point));
    }),
  );
  return join(faces);
}

export function signedVolume({ positions, indices }) {
  const points = triples(positions);
  return triples(indices).reduce((total, face) => {
    const [a, b, c] = face.map((vertex) => points[vertex]);
    return (
      total +
      range(3).reduce((sum, k) => sum + a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]), 0) /
        6
    );
  }, 0);
}
