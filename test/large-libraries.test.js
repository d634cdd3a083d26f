// What only large collections meet: the neighbour graph, samples, the spool and bounded candidates.
import assert from 'node:assert/strict';
import {
  copyFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Index } from 'usearch';
import { mean, range } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { seededRandom } from '../src/base/random.js';
import { WRITERS } from '../src/demo/writers.js';
import { CandidateFinder } from '../src/duplicates/candidates.js';
import { placeBatch } from '../src/duplicates/groups.js';
import { measureRetrieval } from '../src/evaluate/retrieval.js';
import {
  classify,
  cluster,
  duplicates,
  evaluate,
  index,
  loadModel,
  openLibrary,
  saveModel,
  search,
  train,
} from '../src/index.js';
import { sliceCodes } from '../src/learn/codes.js';
import { fitMetric } from '../src/learn/fit-metric.js';
import { createMatrix, normaliseRows } from '../src/learn/matrix.js';
import { codeDistances, EMBEDDING_LENGTH, embed, toCodes } from '../src/learn/metric.js';
import { randomRotation } from '../src/mesh/transform.js';
import { MeshLookup } from '../src/node/datasets/lookup.js';
import { archiveAt } from '../src/node/inputs/archives.js';
import { hashOf } from '../src/node/inputs/sources.js';
import { withLibrary } from '../src/node/store/library/database.js';
import { RECIPE_KEY } from '../src/node/store/library/entries.js';
import { LibraryRanker } from '../src/node/store/library/ranker.js';
import { vectorsOf } from '../src/node/store/library/ranking/graph-file.js';
import { forgetLearning } from '../src/node/store/library/ranking/tables.js';
import { NeighbourGraph } from '../src/node/store/neighbour-graph.js';
import { VectorGraph } from '../src/node/store/vector-graph.js';
import { threadExecutor } from '../src/node/workers/executor.js';
import { fitAxes } from '../src/search/compact.js';
import { near } from './support/check.js';
import { folderWith } from './support/files.js';
import { zip } from './support/formats.js';
import { cube, examples, generated, linearlyMapped, scaled } from './support/meshes.js';
import { block } from './support/parts.js';
import { blends, KINDS, kindOf, learn, rank, seeds, store } from './support/ranking.js';

const many = blends(5200);
const folder = folderWith({ 'new/cube.stl': WRITERS.stl(cube), 'new/twin.stl': WRITERS.stl(cube) });
const library = join(folder, 'large.library');
const graphFile = `${library}.neighbours`;
await store(library, many);
await learn(library);

test('a large library is searched through a graph, which follows changes and survives damage', async () => {
  const opened = await openLibrary(library);
  const recalls = [];
  for (const query of range(8).map((seed) => generated(KINDS[seed % 4], 500 + seed))) {
    const [found, exact] = [await opened.search(query), await opened.search(query, { exact: true })];
    recalls.push(mean(found.map(({ path }) => exact.some((hit) => hit.path === path))));
    assert.equal(found[0].path, exact[0].path);
  }
  assert.ok(mean(recalls) >= 0.95);
  const built = statSync(graphFile).mtimeMs;
  await search(library, cube);
  assert.equal(statSync(graphFile).mtimeMs, built);

  await index(join(folder, 'new'), library);
  const cubes = ['cube.stl', 'twin.stl'].map((name) => join(folder, 'new', name));
  const topPaths = async (from) => (await from.search(cube, { top: 2 })).map(({ path }) => path);
  assert.deepEqual(await topPaths(opened), cubes);
  rmSync(cubes[0]);
  await index(join(folder, 'new'), library);
  const [twin, next] = await topPaths(opened);
  assert.deepEqual([twin, next.startsWith('/made/')], [cubes[1], true]);
  opened.close();
  await assert.rejects(opened.search(cube), { code: 'BAD_OPTION' });

  const damaged = readFileSync(graphFile).fill(0xff, 0, 200);
  rmSync(graphFile);
  writeFileSync(graphFile, damaged);
  assert.equal((await search(library, cube))[0].path, cubes[1]);
  assert.notDeepEqual(readFileSync(graphFile).subarray(0, 200), damaged.subarray(0, 200));
});

/** A copy of the large library, with its graph. */
async function copyOfLibrary() {
  await search(library, cube);
  const copy = join(folderWith(), 'copy.library');
  for (const ending of ['', '.neighbours']) copyFileSync(library + ending, copy + ending);
  return copy;
}

function addShape(path, name, values = seeds[0].values) {
  return store(path, [{ path: name, hash: name, values }]);
}

test('a graph that a full disk cuts short is used, and not kept', async (t) => {
  const copy = await copyOfLibrary();
  const before = readFileSync(`${copy}.neighbours`);
  await addShape(copy, '/late.stl');
  const { save } = Index.prototype;
  t.mock.method(Index.prototype, 'save', function (path) {
    save.call(this, path);
    truncateSync(path, statSync(path).size - 10);
  });
  const warnings = [];
  const [hit] = await search(copy, generated('chair', 0), { onWarning: (message) => warnings.push(message) });
  assert.deepEqual([hit.similarity > 0.999, warnings.length], [true, 1]);
  assert.ok(readFileSync(`${copy}.neighbours`).equals(before));
});

test("a graph that cannot be mapped, as another user's cannot, is read", async (t) => {
  const copy = await copyOfLibrary();
  const expected = await search(copy, cube);
  t.mock.method(Index.prototype, 'view', () => {
    throw new TypeError('Operation not permitted');
  });
  assert.deepEqual(await search(copy, cube), expected);
});

test('searches that meet while the graph is behind share it, by any name of the library', async (t) => {
  const copy = await copyOfLibrary();
  const link = join(folderWith(), 'link.library');
  symlinkSync(copy, link);
  await addShape(copy, '/late.stl');
  // Another process puts its own, longer graph in place just as this one is loaded.
  const rival = await copyOfLibrary();
  await addShape(rival, '/late.stl');
  await search(rival, cube);
  const [record] = await withLibrary(rival, false, (database) => database.prepare('SELECT * FROM graph').all([]));
  const { load } = Index.prototype;
  const added = t.mock.method(Index.prototype, 'add');
  await withLibrary(link, false, async (database) => {
    t.mock.method(Index.prototype, 'load', function (path) {
      renameSync(`${rival}.neighbours`, `${copy}.neighbours`);
      database.prepare('UPDATE graph SET checksum = ?, last = ?').run([record.checksum, record.last]);
      load.call(this, path);
    });
    const ranker = new LibraryRanker(database, link);
    const first = async () =>
      (await ranker.rank([{ fingerprints: [seeds[0].values] }], { top: 60 }, inlineExecutor))[0].hits;
    for (const hits of await Promise.all([first(), first()])) assert.ok(hits.some(({ path }) => path === '/late.stl'));
  });
  assert.equal(added.mock.callCount(), 0);
});

test('a narrow filter finds meshes that are far from the query, as in a scan', async () => {
  const filter = { sql: 'path LIKE ?', parameters: ['/made/dog/50%'] };
  const [found, exact] = await Promise.all(
    [false, true].map((exact) => rank(library, seeds[0].values, { top: 40, filter, exact })),
  );
  const passing = many.map(({ path }) => path).filter((path) => path.startsWith('/made/dog/50'));
  assert.deepEqual(found.hits.map(({ path }) => path).sort(), passing.sort());
  assert.deepEqual(
    found.hits.map(({ path }) => path),
    exact.hits.map(({ path }) => path),
  );
  assert.deepEqual([...new Set((await rank(library, seeds[3].values, { top: 500 })).hits.map(kindOf))], ['mug']);
});

test('a large library that has learned nothing is searched through the graph that it had, or else whole', async () => {
  const copy = await copyOfLibrary();
  const graph = await NeighbourGraph.create(() => fitAxes(many.slice(0, 400).map(({ values }) => values)));
  const codes = await graph.encode(
    many.map(({ values }) => values),
    inlineExecutor,
  );
  await graph.add(
    many.map((_, row) => row + 1),
    codes,
  );
  rmSync(`${copy}.neighbours`);
  graph.save(`${copy}.neighbours`);
  // As release 0.2.0 recorded it.
  const coding = [RECIPE_KEY, [3240, 2080, 1596], [0.38, 0.05, 0.57], 192];
  const checksum = await hashOf([
    Buffer.from(JSON.stringify([coding, await hashOf([readFileSync(`${copy}.neighbours`)])])),
  ]);
  await withLibrary(copy, false, (database) => {
    forgetLearning(database);
    database.prepare('UPDATE graph SET checksum = ?, axes = ?').run([checksum, Buffer.from(graph.axes.buffer)]);
  });
  const warnings = [];
  const ask = () => rank(copy, seeds[1].values, { onWarning: (message) => warnings.push(message) });
  const byGraph = await ask();
  assert.deepEqual(warnings, []);
  rmSync(`${copy}.neighbours`);
  const scoresOf = ({ hits }) => hits.map(({ score }) => score);
  assert.deepEqual(scoresOf(await ask()), scoresOf(byGraph));
  assert.match(warnings.join(), /compares every mesh until/);
});

test('no fingerprint of another release is learned from', async () => {
  const stale = join(folderWith(), 'stale.library');
  await store(stale, many.slice(0, 30));
  await withLibrary(stale, false, (database) => database.exec("UPDATE meshes SET recipe = 'old' WHERE rowid = 7"));
  await learn(stale);
  await assert.rejects(rank(stale, seeds[0].values), { code: 'LIBRARY_STALE' });
  await store(stale, [{ ...many[6], values: seeds[1].values }]);
  await learn(stale);
  assert.equal((await rank(stale, seeds[1].values)).hits[0].path, many[6].path);
});

test('thousands of equal codes do not hide the others from the graph', async () => {
  const others = many.slice(0, 400).map(({ values }) => values);
  const { data } = await embed(await fitMetric(others, inlineExecutor), [seeds[0].values, ...others], inlineExecutor);
  const [copy, ...codes] = vectorsOf(data);
  const graph = await VectorGraph.empty(copy.length);
  const COPIES = 3000;
  await graph.add(range(COPIES + codes.length), [...Array(COPIES).fill(copy), ...codes]);
  const found = mean(codes.map((code, row) => graph.nearest(code, 200).includes(COPIES + row)));
  assert.ok(found >= 0.95, `${found}`);
});

test('the graph orders codes as their own distances do', async () => {
  const random = seededRandom(0);
  const rows = normaliseRows(
    createMatrix(
      301,
      EMBEDDING_LENGTH,
      new Float32Array(301 * EMBEDDING_LENGTH).map(() => random() - 0.5),
    ),
  );
  const codes = toCodes(rows);
  const [query, ...others] = vectorsOf(codes.data);
  const graph = await VectorGraph.empty(EMBEDDING_LENGTH);
  await graph.add(range(others.length), others);
  const distances = codeDistances(sliceCodes(codes, [0, 1]), sliceCodes(codes, [1, codes.rows])).data;
  const found = graph.nearest(query, others.length).map((row) => distances[row]);
  near(found, [...distances.toSorted()], 1e-3);
});

test('a small library has no graph', async () => {
  await index(join(folder, 'new'), join(folder, 'small.library'));
  await search(join(folder, 'small.library'), cube);
  assert.equal(existsSync(join(folder, 'small.library.neighbours')), false);
});

test('clustering by a sample places every mesh once, with its own kind', async () => {
  const groups = (await cluster(library, { clusters: 12 })).map(({ members }) =>
    members.map(({ path }) => path).filter((path) => path.startsWith('/made/')),
  );
  assert.deepEqual(groups.flat().sort(), many.map(({ path }) => path).sort());
  for (const paths of groups) assert.ok(new Set(paths.map((path) => path.split('/')[2])).size <= 1);
});

test('retrieval samples its queries in a large set', async () => {
  const measures = await measureRetrieval(
    many,
    many.map((_, row) => row % 4),
    seededRandom(0),
    threadExecutor(2),
  );
  assert.deepEqual([measures.meshes, measures.nearestNeighbour], [2000, 1]);
});

test('a model of low rank keeps that many meshes, and still knows its classes', async () => {
  const dataset = examples(KINDS, 30);
  const { model } = await train(dataset, { rank: 24 });
  await saveModel(model, join(folder, 'low.meshkind'));
  assert.deepEqual([model.references.length, model.summary.meshes], [24, 120]);
  assert.ok(model.summary.heldOutAccuracy > 0.95);
  const results = await classify(
    await loadModel(join(folder, 'low.meshkind')),
    KINDS.map((kind) => generated(kind, 900)),
  );
  assert.deepEqual(
    results.map(({ label, nearest }) => [label, nearest[0].label]),
    KINDS.map((kind) => [kind, kind]),
  );
  await assert.rejects(train(dataset, { rank: 7 }), { code: 'BAD_OPTION', message: /at least 8/ });
  await assert.rejects(evaluate(dataset, { rank: 24, method: 'bof' }), { code: 'BAD_OPTION' });
});

test('the proofs tried grow with the number of meshes, whether all are copies or none is', async () => {
  const random = seededRandom(2);
  for (const jitter of [0, 1e-3]) {
    for (const areCopies of [true, false]) {
      const meshes = range(600).map(() => ({ values: seeds[0].values, extents: [3 + jitter * random(), 2, 1] }));
      const [finder, places] = [new CandidateFinder(meshes), new Map()];
      let tried = 0;
      const batch = meshes.map((_, mesh) => ({ mesh, candidates: finder.candidatesFor(mesh, () => []) }));
      await placeBatch(batch, places, async (pairs) => {
        tried += pairs.length;
        return pairs.map(() => (areCopies ? 'copy' : undefined));
      });
      assert.equal(new Set([...places.values()].map(({ first }) => first)).size, areCopies ? 1 : 600);
      assert.ok(tried <= (areCopies ? 599 : 18 * 600), `${tried} proofs`);
    }
  }
});

test('two large families of nearly one shape stay two groups, and sizes sort themselves on request', async () => {
  const random = seededRandom(3);
  const parts = [0.5, 0.7].map((x) => block([6, 3, 1], [{ x, y: 1, width: 0.2, depth: 1 }]));
  const copy = (part, size, name) => ({ ...linearlyMapped(scaled(part, size), randomRotation(random)), name });
  const namesIn = ({ groups }) =>
    groups.map(({ members }) => [members.length, ...new Set(members.map(({ path }) => path))]);
  const families = range(120).map((row) => copy(parts[row % 2], 1, `part ${row % 2}`));
  assert.deepEqual(namesIn(await duplicates(families)), [
    [60, 'part 0'],
    [60, 'part 1'],
  ]);
  const sizes = range(60).map((row) => copy(parts[0], 1 + (row % 30), `size ${row % 30}`));
  assert.deepEqual(
    namesIn(await duplicates(sizes, { sameSize: true })),
    range(30).map((size) => [2, `size ${size}`]),
  );
});

test('a label file is matched without passing over namesakes, and archives are listed once', async () => {
  let looks = 0;
  const meshes = range(300).map((row) => ({
    path: `set/${row}/model.obj`,
    get folders() {
      looks++;
      return [`${row}`];
    },
  }));
  const lookup = new MeshLookup([{ root: 'set', meshes }]);
  looks = 0;
  const found = ['/elsewhere/7/model.obj', '/elsewhere/absent/model.obj', 'model.obj'].map((name) =>
    lookup.find(name, 'labels.csv').map(({ path }) => path),
  );
  assert.deepEqual([found, looks], [[['set/7/model.obj'], [], ['set/0/model.obj', 'set/1/model.obj']], 0]);

  const packs = folderWith({ 'a.zip': zip({ 'a.stl': 'a' }), 'b.zip': zip({ 'b.stl': 'b' }) });
  const listing = await archiveAt(join(packs, 'a.zip'));
  await archiveAt(join(packs, 'b.zip'));
  assert.equal(await archiveAt(join(packs, 'a.zip')), listing);
});
