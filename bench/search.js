import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { range } from '../dist/base/arrays.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { WRITERS } from '../dist/demo/writers.js';
import { describe, readMesh } from '../dist/index.js';
import { randomRotation } from '../dist/mesh/transform.js';
import { distance } from '../test/support/check.js';
import { linearlyMapped, mirrored, reordered, scaled, subdivided } from '../test/support/meshes.js';
import { block, gear } from '../test/support/parts.js';
import { simplified } from './damage.js';
import { inTurn, meanOf, measure, meshkind, percent, printTable, SEEDS, scratch, seconds } from './measure.js';

function meshesIn(root) {
  return readdirSync(root, { recursive: true })
    .filter((name) => extname(name))
    .sort()
    .map((name) => join(root, name));
}

/** The sets hold copies of their own. A mesh with the proportions of an earlier one is dropped, as it may be one. */
async function distinctMeshes(paths) {
  const shapes = (await describe(paths)).map(({ extents }) => extents.map((extent) => extent / Math.hypot(...extents)));
  return paths.filter((_, index) => !shapes.slice(0, index).some((other) => distance(other, shapes[index]) < 0.005));
}

/** Two parts that differ by one small thing. */
function nearlyIdenticalParts(random) {
  const size = [4 + 4 * random(), 2 + 2 * random(), 0.3 + 1.5 * random()];
  const width = 0.02 * Math.hypot(...size);
  const pocket = (x, depth = size[2]) => ({ x, y: 0.3 + 1.2 * random(), width, depth });
  const [shared, own] = [pocket(0.5), pocket(1.5 + 2 * random())];
  const [teeth, thickness] = [8 + Math.floor(30 * random()), 0.2 + random()];
  return shuffled(
    [
      () => [block(size, [shared]), block(size, [shared, own])],
      () => [block(size, [shared]), block(size, [shared, { ...own, depth: width }])],
      () => [block(size, [shared, own]), block(size, [shared, { ...own, x: own.x + width }])],
      () => [block(size, [shared]), block(size.with(0, 1.02 * size[0]), [shared])],
      () => [gear(teeth, 0, thickness), gear(teeth + 1, 0, thickness)],
    ],
    random,
  )[0]();
}

/** Writes files named <shape>~<change>, so that two are copies if their names start alike. */
async function writeCopies(folder, data, random) {
  const turn = (mesh) => linearlyMapped(mesh, randomRotation(random));
  const changes = {
    rotated: turn,
    scaled: (mesh) => scaled(mesh, 0.1 + 30 * random()),
    mirrored: (mesh) => turn(mirrored(mesh)),
    reordered: (mesh) => reordered(mesh, random),
    subdivided: (mesh) => turn(subdivided(mesh)),
    'another format': (mesh) => mesh,
  };
  const write = (name, mesh, extension = 'stl') =>
    writeFileSync(join(folder, `${name}.${extension}`), WRITERS[extension](mesh));
  const draw = async (set, count) =>
    shuffled(
      await distinctMeshes(
        shuffled(meshesIn(join(data, set)), random)
          .filter((path) => statSync(path).size < 1e6)
          .slice(0, 2 * count),
      ),
      random,
    ).slice(0, count);
  const originals = [
    ...(await draw('shrec07', 100)),
    ...(await draw('modelnet10', 100)),
    ...shuffled(meshesIn(join(data, 'shrec11')), random),
  ];
  for (const [index, path] of originals.entries()) {
    copyFileSync(path, join(folder, `real${index}~original${extname(path)}`));
    if (index >= 300) continue;
    const mesh = await readMesh(path);
    for (const [name, change] of Object.entries(changes))
      write(`real${index}~${name}`, change(mesh), name === 'another format' ? 'ply' : 'stl');
    if (index < 100) write(`real${index}~simplified to half`, turn(simplified(mesh, 0.5)));
  }
  for (const pair of range(500))
    for (const [side, part] of nearlyIdenticalParts(random).entries())
      write(`part${pair}-${side}~original`, turn(part));
  return [...Object.keys(changes), 'simplified to half'];
}

function scoreGroups(groups, names, changes) {
  const parts = groups.map((paths) => paths.map((path) => basename(path, extname(path)).split('~')));
  const pairs = parts.flatMap((group) => group.flatMap((a, index) => group.slice(0, index).map((b) => [a, b])));
  const found = (change) =>
    pairs.filter(([a, b]) => a[0] === b[0] && [a[1], b[1]].includes('original') && [a[1], b[1]].includes(change))
      .length;
  return [
    ...changes.map((change) => found(change) / names.filter((name) => name.includes(`~${change}.`)).length),
    meanOf(pairs, ([a, b]) => a[0] === b[0]),
  ];
}

export async function copies({ data, python }) {
  const folder = join(scratch, 'copies');
  mkdirSync(folder);
  const changes = await writeCopies(folder, data, seededRandom(0));
  const names = readdirSync(folder);
  const ours = (await meshkind('duplicates', folder)).lines.map(({ members }) => members.map(({ path }) => path));
  const hashes = Object.entries(
    (await measure(python, [fileURLToPath(new URL('hashes.py', import.meta.url)), folder])).result,
  );
  const theirs = [...new Set(hashes.map(([, hash]) => hash))].map((hash) =>
    hashes.filter(([, other]) => other === hash).map(([path]) => path),
  );
  const scores = [ours, theirs].map((groups) => scoreGroups(groups, names, changes));
  rmSync(folder, { recursive: true });
  const titles = [...changes.map((change) => `Found: ${change}`), 'Reported pairs that are true'];
  printTable(
    ['', 'meshkind', 'trimesh'],
    titles.map((title, row) => [title, ...scores.map((column) => percent(column[row], 1))]),
  );
}

export async function collection({ data }) {
  const [shrec, modelNet, library] = [
    join(data, 'shrec07'),
    join(data, 'modelnet10'),
    join(scratch, 'modelnet10.library'),
  ];
  const paths = meshesIn(shrec);
  const classes = readdirSync(shrec);
  const caught = await inTurn(SEEDS, async (seed) => {
    const random = seededRandom(seed);
    const swapped = new Set(shuffled(paths, random).slice(0, paths.length / 20));
    const labelOf = (path, own = basename(dirname(path))) =>
      swapped.has(path)
        ? shuffled(
            classes.filter((label) => label !== own),
            random,
          )[0]
        : own;
    writeFileSync(join(scratch, 'swapped.csv'), paths.map((path) => `${path},${labelOf(path)}\n`).join(''));
    const top = (await meshkind('audit', shrec, '--labels', join(scratch, 'swapped.csv'), '--seed', seed)).lines.slice(
      0,
      swapped.size,
    );
    return meanOf([...swapped], (path) =>
      top.some((finding) => finding.path === path || finding.members?.some((member) => member.path === path)),
    );
  });
  const indexing = await meshkind('index', modelNet, '-o', library);
  const again = await meshkind('index', modelNet, '-o', library);
  const copying = await meshkind('duplicates', modelNet);
  const auditing = await meshkind('audit', modelNet);
  const conflicts = auditing.lines.filter(({ kind }) => kind === 'conflict');
  const identical = conflicts.filter(
    ({ members }) => new Set(members.filter((member) => member.identical).map(({ label }) => label)).size > 1,
  );
  printTable(
    ['', 'Measured'],
    [
      ['`audit` on shrec07 with 20 labels swapped: those among the top 20 rows', percent(meanOf(caught, Number), 1)],
      [
        '`audit` on modelnet10',
        `${seconds(auditing.seconds)}; ${conflicts.length} conflicts, ${identical.length} of them between identical files`,
      ],
      ['`index` modelnet10', seconds(indexing.seconds)],
      ['`index` again, nothing changed', seconds(again.seconds)],
      ['`duplicates` on modelnet10', `${seconds(copying.seconds)}; ${copying.lines.length} groups`],
      ['`search` in that library', seconds((await meshkind('search', library, meshesIn(modelNet)[0])).seconds)],
    ],
  );
}
