// What makers do to a mesh before they print it. Each takes meshes about 50 mm wide, and a source of random numbers.
import { range, spans } from '../dist/base/arrays.js';
import { shuffled } from '../dist/base/random.js';
import { join, lathe, tube } from '../dist/demo/solids.js';
import { randomRotation } from '../dist/mesh/transform.js';
import { along, cross, dot, unit } from '../dist/mesh/vector.js';

const WIDTH = 50;

const triples = (values) => spans(values.length, 3).map(([at]) => [values[at], values[at + 1], values[at + 2]]);
const mapped = ({ positions, indices }, move) => ({
  positions: triples(positions).flatMap(move),
  indices: [...indices],
});
const shifted = (mesh, by) => mapped(mesh, (point) => along(point, by, 1));
const lowest = ({ positions }) =>
  positions.reduce((least, value, at) => (at % 3 === 2 ? Math.min(least, value) : least), Infinity);
const centreOf = (points) => points.reduce((total, point) => along(total, point, 1 / points.length), [0, 0, 0]);
const normalOf = ([a, b, c]) => cross(along(b, a, -1), along(c, a, -1));

function turned(mesh, random, scale = 1) {
  const rows = triples(randomRotation(random));
  return mapped(mesh, (point) => rows.map((row) => scale * dot(row, point)));
}

/** Takes a cleaned mesh. */
export const printSized = (mesh) => mapped(mesh, (point) => point.map((value) => (value * WIDTH) / mesh.width));

/** In a random pose and a size from half to double, off the origin, with its faces shuffled. */
export function reposed(mesh, random) {
  const { positions, indices } = shifted(turned(mesh, random, 2 ** (2 * random() - 1)), [120, 120, 60]);
  return { positions, indices: shuffled(triples(indices), random).flat() };
}

function disc(bottom, height, random) {
  const radius = WIDTH * (0.3 + 0.3 * random());
  return lathe([
    [radius, bottom],
    [0.95 * radius, bottom + height],
  ]);
}

/** The numbers of up to 150 faces that look down. */
function overhangs({ positions, indices }, random) {
  const [points, faces] = [triples(positions), triples(indices)];
  const down = range(faces.length).filter(
    (face) => unit(normalOf(faces[face].map((vertex) => points[vertex])))[2] < -0.5,
  );
  return shuffled(down, random).slice(0, Math.min(down.length / 4, 30 + 120 * random()));
}

/** Tilted over a raft, on supports that are separate shells. */
function supported(figure, random) {
  const mesh = turned(figure, random);
  const [points, floor] = [triples(mesh.positions), lowest(mesh) - 5];
  const supports = overhangs(mesh, random).map((face) => {
    const [x, y, z] = centreOf(range(3).map((k) => points[mesh.indices[3 * face + k]]));
    return tube(
      [floor, z - 2, z + 0.2].map((height) => [x, y, height]),
      [0.5, 0.5, 0.15],
    );
  });
  return join([mesh, ...supports, disc(floor - 1, 1.2, random)]);
}

/** Tilted, with each support grown out of a face, so that all is one surface. */
function fused(figure, random) {
  const mesh = turned(figure, random);
  const [points, faces, floor] = [triples(mesh.positions), triples(mesh.indices), lowest(mesh) - 5];
  for (const face of overhangs(mesh, random)) {
    const corners = faces[face].map((vertex) => points[vertex]);
    const centre = centreOf(corners);
    const tip = corners.map((corner) =>
      along(centre, along(corner, centre, -1), Math.min(0.5, 0.3 / Math.hypot(...along(corner, centre, -1)))),
    );
    const foot = range(3).map((k) => [centre[0] + Math.cos(2 * k), centre[1] - Math.sin(2 * k), floor]);
    for (const ring of [tip, foot]) {
      const [from, to] = [faces[face], ring.map((point) => points.push(point) - 1)];
      for (const k of range(3))
        faces.push([from[k], from[(k + 1) % 3], to[k]], [from[(k + 1) % 3], to[(k + 1) % 3], to[k]]);
      faces[face] = to;
    }
  }
  return { positions: points.flat(), indices: faces.flat() };
}

/** Sunk into a base, without the faces that the base hides. */
function based(mesh, random) {
  const [points, level] = [triples(mesh.positions), lowest(mesh) + 0.3 + random()];
  const shown = triples(mesh.indices).filter((face) => face.some((vertex) => points[vertex][2] > level));
  const base = lathe([level - 4, level].map((height) => [0.75 * WIDTH, height]));
  return join([{ positions: mesh.positions, indices: shown.flat() }, base]);
}

/** With a second surface 0.8 mm inside it. */
function hollowed(mesh) {
  const points = triples(mesh.positions);
  const normals = points.map(() => [1e-9, 0, 0]);
  for (const face of triples(mesh.indices))
    for (const vertex of face)
      normals[vertex] = along(normals[vertex], normalOf(face.map((corner) => points[corner])), 1);
  return join([
    mesh,
    {
      positions: points.flatMap((point, vertex) => along(point, unit(normals[vertex]), -0.8)),
      indices: mesh.indices.toReversed(),
    },
  ]);
}

/** In up to four pieces, side by side, each in a pose of its own. */
function cutUp(mesh, random) {
  const points = triples(mesh.positions);
  const [first, second] = triples(randomRotation(random));
  const pieces = range(4).map(() => []);
  for (const face of triples(mesh.indices)) {
    const centre = centreOf(face.map((vertex) => points[vertex]));
    pieces[Number(dot(centre, first) > 0) + 2 * Number(dot(centre, second) > 0)].push(...face);
  }
  return join(pieces.map((indices, place) => shifted(turned({ ...mesh, indices }, random), [2 * WIDTH * place, 0, 0])));
}

/** Each takes one mesh. */
export const PRINTS = { supported, fused, based, hollowed, 'cut up': cutUp };

/** So many of each mesh, in rows. */
export function plated(meshes, counts, random) {
  const copies = meshes.flatMap((mesh, index) => range(counts[index]).map(() => turned(mesh, random)));
  return join(copies.map((mesh, place) => shifted(mesh, [2 * WIDTH * (place % 4), 2 * WIDTH * (place >> 2), 0])));
}
