// Copies against revisions, on generated and real parts, and the time that aligning takes.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';

import { range } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { box, join as joined } from '../dist/demo/solids.js';
import { WRITERS } from '../dist/demo/writers.js';
import { compare } from '../dist/index.js';
import { randomRotation } from '../dist/mesh/transform.js';
import { alignItems } from '../dist/node/run/prover.js';
import { CAD_PARTS, cadPair, REVISIONS } from '../test/support/cad-parts.js';
import { grid, linearlyMapped, mapped, reordered } from '../test/support/meshes.js';
import { block } from '../test/support/parts.js';
import { inTurn, meshkind, percent, printTable, scratch, seconds } from './measure.js';

const FORMATS = Object.keys(WRITERS);

function placed(mesh, random) {
  const shift = range(3).map(() => 200 * random() - 100);
  return mapped(linearlyMapped(mesh, randomRotation(random)), (point) =>
    point.map((value, axis) => value + shift[axis]),
  );
}

/** The first mesh as designed and the second in a random pose, each in a random format. */
function pairOfFiles(random, kind, revision) {
  return cadPair(random, kind, revision).meshes.map((mesh, side) => {
    const format = FORMATS[Math.floor(random() * FORMATS.length)];
    const bytes = WRITERS[format](side ? placed(mesh, random) : mesh);
    return { path: `${side}.${format}`, size: bytes.length, bytes };
  });
}

function countRow(title, relations) {
  const counts = ['copy', 'variant', 'near', 'different'].map(
    (name) => relations.filter((each) => each === name).length,
  );
  return [title, relations.length, ...counts];
}

const COUNT_HEADER = ['', 'Pairs', '`copy`', '`variant`', '`near`', '`different`'];

export async function revisions() {
  const random = seededRandom(2027);
  const cases = [...Object.keys(REVISIONS).map((revision, place) => [revision, place ? 333 : 334]), [undefined, 350]];
  const rows = await inTurn(cases, async ([revision, count]) => {
    const kinds = Object.keys(CAD_PARTS).filter((kind) => !revision || CAD_PARTS[kind].revisions.includes(revision));
    const pairs = range(count).map((pair) => pairOfFiles(random, kinds[pair % kinds.length], revision));
    const results = await alignItems(pairs, { measuredUpTo: 0 });
    return countRow(
      revision ?? 'only the tessellation',
      results.map(({ match }) => match?.relation ?? 'different'),
    );
  });
  printTable(COUNT_HEADER, rows);
}

function filesIn(root, pattern) {
  return readdirSync(root, { recursive: true })
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(root, name));
}

/** The exports of SO100's STEP files whose names are not theirs. */
const EXPORTS = {
  Base_08q: 'Base_08q-3',
  Base_attachment: 'Base_08q-4',
  Motor1_holder: 'Base_08q-5',
  SO_ARM100_08k: 'SO_ARM100_08k-3',
  'SO_ARM100_08k (1)': 'SO_ARM100_08k-1',
  'SO_ARM100_08k (2)': 'SO_ARM100_08k-2',
  // Its two bodies were exported apart, so no one STL file is its own.
  Wrist_Roll_05m_Leader_02ba: null,
  'SO-ARM100 Plug camera': 'SO-ARM100_Plug_camera',
};

/** Each STEP file of SO-ARM100 that has an STL file of its own, with that file. */
function exportedParts(root) {
  const stemOf = (path) => basename(path, extname(path)).replace(/^Print_.* - | v1$/g, '');
  const exports = filesIn(root, /\.stl$/i);
  return filesIn(root, /\.step$/).flatMap((step) => {
    const stem = stemOf(step);
    const names = stem in EXPORTS ? [EXPORTS[stem]] : [stem, `${stem}-1`];
    const found = names.map((name) => exports.find((path) => stemOf(path) === name)).find(Boolean);
    return found ? [[step, found]] : [];
  });
}

/** Needs clones of TheRobotStudio/SO-ARM100 and ros-industrial/universal_robot in the data folder's `real`. */
export async function realPairs({ data }) {
  const robots = join(data, 'real', 'universal_robot');
  const collisions = filesIn(robots, /\.dae$/)
    .map((visual) => [visual, visual.replace(/visual(.\w+)\.dae$/, 'collision$1.stl')])
    .filter(([, collision]) => existsSync(collision));
  const sets = [
    ['SO-ARM100: STEP and its STL', exportedParts(join(data, 'real', 'so-arm100')), 'mm'],
    ['universal_robot: visual and collision mesh', collisions, 'm'],
  ];
  const rows = await inTurn(sets, async ([title, pairs, units]) => {
    const results = await inTurn(pairs, ([a, b]) => compare(a, b, { units }));
    for (const { a, relation, distance } of results)
      if (pairs !== collisions && relation !== 'copy') console.error(`${a}: ${relation}, ${distance} mm`);
    return countRow(
      title,
      results.map(({ relation }) => relation),
    );
  });
  printTable(COUNT_HEADER, rows);
  const { lines } = await meshkind('duplicates', robots, '--near');
  const groups = lines.flatMap(({ members }) => (members ? [members.map(({ path }) => path)] : []));
  const groupOf = (path) => groups.find((paths) => paths.includes(path))?.[0] ?? path;
  const near = new Set(lines.flatMap((line) => line.near?.map(groupOf).sort().join() ?? []));
  const found = collisions
    .map((pair) => pair.map(groupOf).sort())
    .filter(([a, b]) => a === b || near.has([a, b].join()));
  console.log(
    `\`duplicates --near\` on that folder relates ${found.length} (${percent(found.length / collisions.length, 0)}).\n`,
  );
}

/** A ring of 540,000 triangles with ripples, which has no symmetry. A `dent` is that many millimetres deep. */
function largeMesh(dent = 0) {
  return grid(900, 300, (u, v) => {
    const [around, across] = [u % 1, v % 1].map((share) => 2 * Math.PI * share);
    const dented = dent * Math.max(0, 1 - 30 * Math.hypot(u - 0.3, (v - 0.3) / 3));
    const thickness = 14 + 3 * Math.sin(3 * around + 1) + Math.sin(2 * around + 5 * across) - dented;
    const radius = 50 + 6 * Math.cos(2 * around) + thickness * Math.cos(across);
    return [radius * Math.cos(around), radius * Math.sin(around), thickness * Math.sin(across) + 5 * Math.sin(around)];
  });
}

export async function aligning() {
  const random = seededRandom(0);
  const root = join(scratch, 'aligning');
  const write = (name, meshes) => {
    mkdirSync(join(root, name), { recursive: true });
    for (const [index, mesh] of meshes.entries()) writeFileSync(join(root, name, `${index}.stl`), WRITERS.stl(mesh));
    return join(root, name);
  };
  const sizes = range(500).map(() => range(3).map(() => 2 + 18 * random()));
  const boxes = range(1000).map((k) => box([30 * (k % 32), 30 * Math.floor(k / 32), 0], sizes[k % sizes.length]));
  const part = block([6, 3, 1], [{ x: 0.5, y: 1, width: 0.2, depth: 1 }]);
  const copiesOf = (count) =>
    write(
      `copies-${count}`,
      range(count).map(() => placed(part, random)),
    );
  const large = largeMesh();
  const versions = write('large', [
    large,
    placed(large, random),
    placed(reordered(large, random), random),
    placed(largeMesh(0.5), random),
  ]);
  const compared = (other) => ['compare', join(versions, '0.stl'), join(versions, `${other}.stl`)];
  const cases = [
    ['`duplicates` on 1,000 files of one box each, in 500 sizes', ['duplicates', write('boxes', boxes)]],
    ['`duplicates --parts` on one file of those boxes', ['duplicates', write('plate', [joined(boxes)]), '--parts']],
    ['`duplicates` on 1,000 rotated copies of one part', ['duplicates', copiesOf(1000)]],
    ['The same for 10,000', ['duplicates', copiesOf(10_000)]],
    ['`compare` of a mesh of 540,000 triangles and a rotated copy', compared(1)],
    ['The same with its triangles in another order', compared(2)],
    ['The same with a dent of 0.5 mm', compared(3)],
  ];
  const rows = await inTurn(cases, async ([title, command]) => {
    const { lines, result, seconds: taken } = await meshkind(...command);
    return [title, seconds(taken), result.relation ?? `${lines.length} of ${result.members.length}`];
  });
  rmSync(root, { recursive: true });
  printTable(['', 'Time', 'Relation, or groups'], rows);
}
