// Finding a shape inside another: how many prints are found, how many hits are true, and how long a search takes.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { evenlyAmong, groupBy, pick, range, spans } from '../dist/base/arrays.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { WRITERS } from '../dist/demo/writers.js';
import { packSketch, sketchOf } from '../dist/descriptors/sketch.js';
import { compare, describe, openLibrary, readMesh } from '../dist/index.js';
import { withKernels } from '../dist/kernels/kernels.js';
import { cleanMesh } from '../dist/mesh/clean.js';
import { createMesh } from '../dist/mesh/mesh.js';
import { loadOriented } from '../dist/mesh/orient.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { indexSketches } from '../dist/node/store/library/sketches.js';
import { storeFiles } from '../dist/node/store/library/update.js';
import { largeSet } from './large-set.js';
import { inTurn, meshkind, percent, printTable, SEEDS, scratch } from './measure.js';
import { PRINTS, plated, printSized, reposed } from './prints.js';

const PARTS_A_PLATE = 4;
const LARGE = 50_000;
const FILLER_A_TRANSACTION = 5000;

function meshesIn(folder, extension) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => extension.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** Writes `count` figures and as many printed parts, each in every kind of print and on a plate, and indexes the prints. */
async function printLibrary(data, count, seed) {
  const random = seededRandom(seed);
  const folder = join(scratch, `prints-${count}-${seed}`);
  const sets = [meshesIn(join(data, 'shrec07'), /\.off$/), meshesIn(join(data, 'real/voron/Voron0.2r1'), /\.stl$/i)];
  const sources = sets.flatMap((paths) => shuffled(paths, random).slice(0, count));
  const meshes = await inTurn(sources, async (path) => printSized(cleanMesh(await readMesh(path))));
  const prints = [];
  const write = (kind, mesh, held, counts) => {
    const path = join(folder, `${prints.length}.stl`);
    writeFileSync(path, WRITERS.stl(reposed(mesh, random)));
    prints.push({ path, kind, held: new Map(pick(sources, held).map((source, k) => [source, counts[k]])) });
  };
  mkdirSync(folder);
  for (const [index, mesh] of meshes.entries())
    for (const [kind, make] of Object.entries(PRINTS)) write(kind, make(mesh, random), [index], [1]);
  const order = shuffled(range(meshes.length), random);
  for (const held of spans(order.length, PARTS_A_PLATE).map((span) => order.slice(...span))) {
    const counts = held.map(() => 1 + Math.floor(3 * random()));
    write('plated', plated(pick(meshes, held), counts, random), held, counts);
  }
  await meshkind('index', folder, '-o', `${folder}.library`);
  return { sources, prints, path: `${folder}.library` };
}

/** Voron has mirrored pairs, and one part under several names, so a print of another file may be a true hit. */
async function isTrue(source, { held }) {
  if (held.has(source)) return true;
  const relations = await inTurn([...held.keys()], async (other) => (await compare(source, other)).relation);
  return relations.some((relation) => ['copy', 'variant', 'within'].includes(relation));
}

export async function containment({ data }) {
  const [wanted, truths] = [[], []];
  for (const seed of SEEDS) {
    const { sources, prints, path } = await printLibrary(data, 20, seed);
    const library = await openLibrary(path);
    for (const source of sources) {
      const hits = await library.search(source, { containing: true, top: 100 });
      const hitOn = (print) => hits.find((hit) => basename(hit.path) === basename(print.path));
      for (const print of prints) {
        const hit = hitOn(print);
        if (hit) truths.push(await isTrue(source, print));
        if (print.held.has(source))
          wanted.push({
            kind: print.kind,
            isFound: hit !== undefined,
            isCounted: hit?.occurrences === print.held.get(source),
          });
      }
    }
    library.close();
  }
  const share = (rows, test) => percent(rows.filter(test).length / rows.length, 1);
  printTable(
    ['Print', 'Tried', 'Found', 'Found, with the count put in'],
    groupBy(wanted, ({ kind }) => kind).map((rows) => [
      rows[0].kind,
      rows.length,
      share(rows, ({ isFound }) => isFound),
      share(rows, ({ isCounted }) => isCounted),
    ]),
  );
  console.log(`${share(truths, Boolean)} of ${truths.length} hits are true.\n`);
}

/** Adds rows with true sketches and one borrowed fingerprint, which this search never reads. It writes no files. */
async function fill(path, make, rowPath, count) {
  const [borrowed] = await describe(make(0).mesh);
  const rowOf = (row) => {
    const mesh = cleanMesh(createMesh(make(row).mesh));
    const sketch = withKernels((kernels) => packSketch(sketchOf(kernels, loadOriented(kernels, mesh))));
    return {
      path: rowPath(row),
      stamp: '',
      meshes: [{ ...borrowed, path: rowPath(row), hash: `${row}`, dimensions: [1, 1, 1], sketch }],
    };
  };
  await withLibrary(path, true, (database) => {
    for (const [start, end] of spans(count, FILLER_A_TRANSACTION))
      storeFiles(
        database,
        range(end - start).map((row) => rowOf(start + row)),
      );
    indexSketches(database);
  });
}

export async function containmentSpeed({ data }) {
  const { sources, prints, path } = await printLibrary(data, 10, 0);
  const make = await largeSet(data);
  const rowPath = (row) => join(scratch, `filler-${row}.stl`);
  await fill(path, make, rowPath, LARGE - prints.length);
  const library = await openLibrary(path);
  // A first round names the rows that a search reads, and only their files are written.
  const onWarning = (warning) => {
    const row = Number(/filler-(\d+)/.exec(warning)[1]);
    writeFileSync(rowPath(row), WRITERS.stl(make(row).mesh));
  };
  const strangers = meshesIn(join(data, 'modelnet10'), /\.off$/);
  const kinds = {
    'a mesh with six prints in it': sources,
    'a mesh of modelnet10': pick(strangers, evenlyAmong(strangers.length, 20)),
  };
  const rows = await inTurn(Object.entries(kinds), async ([kind, queries]) => {
    for (const query of queries) await library.search(query, { containing: true, onWarning });
    const times = await inTurn(queries, async (query) => {
      const start = performance.now();
      await library.search(query, { containing: true });
      return performance.now() - start;
    });
    times.sort((a, b) => a - b);
    return [kind, ...[times[times.length >> 1], times.at(-1)].map((time) => `${time.toFixed(0)} ms`)];
  });
  library.close();
  printTable([`Query in a library of ${LARGE.toLocaleString('en')}`, 'Median', 'Slowest'], rows);
}
