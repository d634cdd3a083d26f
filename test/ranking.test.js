// Ranking in a library: what it learns, how that follows changes, and what a filter or a crowd of copies does to it.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mean, range, sum } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { seededRandom } from '../src/base/random.js';
import { measureRanks, measureRetrieval } from '../src/evaluate/retrieval.js';
import { describe } from '../src/index.js';
import { randomRotation } from '../src/mesh/transform.js';
import { embedMeshes } from '../src/node/run/embed-meshes.js';
import { withLibrary } from '../src/node/store/library/database.js';
import { readLearning } from '../src/node/store/library/ranking/tables.js';
import { searchCodes, shapeSimilarities } from '../src/search/similarity.js';
import { near } from './support/check.js';
import { folderWith } from './support/files.js';
import { generated, linearlyMapped } from './support/meshes.js';
import { blends, KINDS, kindOf, learn, rank, seeds, store } from './support/ranking.js';

const meshes = seeds.map(({ values }, row) => ({
  path: `/made/${KINDS[row % 4]}/${row}.stl`,
  hash: `seed ${row}`,
  values,
}));
const outsiders = (await describe(KINDS.map((kind) => generated(kind, 500)))).map(({ values }) => values);
const learningOf = (library) => withLibrary(library, false, readLearning);
const change = (library, text) => withLibrary(library, false, (database) => database.exec(text));

async function libraryOf(stored) {
  const library = join(folderWith(), 'made.library');
  await store(library, stored);
  await learn(library);
  return library;
}

const library = await libraryOf(meshes);

test('an outside query finds its own kind, by falling scores, and similarity keeps its meaning', async () => {
  for (const [place, query] of outsiders.entries()) {
    const { hits } = await rank(library, query, { top: 80 });
    assert.deepEqual([...new Set(hits.slice(0, 5).map(kindOf))], [KINDS[place]]);
    const scores = hits.map(({ score }) => score);
    assert.deepEqual(
      scores,
      scores.toSorted((a, b) => b - a),
    );
    assert.ok(scores[0] < 1 && scores[79] > 0 && scores[79] < scores[0] / 2);
    const plain = shapeSimilarities(searchCodes([query]), searchCodes(hits.map(({ fingerprint }) => fingerprint)));
    near(
      hits.map(({ similarity }) => similarity),
      [...plain.data],
    );
  }
});

test('a filter applies before the cut, and changes no score', async () => {
  const all = (await rank(library, outsiders[0], { top: 80 })).hits;
  const filter = { sql: 'path LIKE ?', parameters: ['%/mug/%'] };
  const { hits, lookAlikes } = await rank(library, outsiders[0], { top: 5, filter });
  assert.deepEqual(hits, all.filter((hit) => kindOf(hit) === 'mug').slice(0, 5));
  assert.deepEqual(lookAlikes, []);
});

test('several meshes as one query find what they have in common', async () => {
  const { hits } = await rank(library, [outsiders[2], seeds[2].values, seeds[6].values], { top: 20 });
  assert.deepEqual([...new Set(hits.map(kindOf))], ['dog']);
});

test('retrieval scores the very ranking that a library gives', async () => {
  const classes = meshes.map((_, row) => (row >> 2) % 5);
  const precisions = [];
  for (const [row, { values, path }] of meshes.entries()) {
    const { hits } = await rank(library, values, { top: 79, filter: { sql: 'path != ?', parameters: [path] } });
    const classOf = (hit) => classes[meshes.findIndex((mesh) => mesh.path === hit.path)];
    precisions.push(measureRanks(hits.flatMap((hit, place) => (classOf(hit) === classes[row] ? place + 1 : []))));
  }
  const measured = await measureRetrieval(meshes, classes, seededRandom(0), inlineExecutor);
  near(measured.meanAveragePrecision, mean(precisions.map((query) => query.meanAveragePrecision)), 1e-4);
});

test('a library of one mesh, of five or of one kind gives an equal shape first, and a stranger low scores', async () => {
  const chairs = meshes.filter((mesh) => kindOf(mesh) === 'chair');
  for (const stored of [chairs.slice(0, 1), chairs.slice(0, 2), chairs.slice(0, 5), chairs]) {
    const small = await libraryOf(stored);
    for (const { values, path } of stored.slice(0, 5)) {
      const { hits } = await rank(small, values);
      assert.deepEqual(
        { path: hits[0].path, score: hits[0].score, hits: hits.length },
        { path, score: 1, hits: Math.min(10, stored.length) },
      );
    }
    const [chair, dog] = [await rank(small, outsiders[0]), await rank(small, outsiders[2])];
    assert.ok(dog.hits[0].score < 0.3 && chair.hits[0].score > dog.hits[0].score);
  }
});

test('a crowd of copies comes first for its own shape, and hides no other', async () => {
  const random = seededRandom(0);
  const posed = await describe(range(61).map(() => linearlyMapped(generated('chair', 77), randomRotation(random))));
  const copies = range(600).map((row) => ({
    path: `/made/copy/${row}.stl`,
    hash: `copy ${row}`,
    values: posed[row % 60].values,
  }));
  const crowded = await libraryOf([...copies, ...meshes]);
  const { hits } = await rank(crowded, posed[60].values, { top: 300 });
  assert.deepEqual(hits.map(kindOf), Array(300).fill('copy'));
  for (const [place, query] of [...outsiders.entries()].slice(1))
    assert.deepEqual([...new Set((await rank(crowded, query, { top: 5 })).hits.map(kindOf))], [KINDS[place]]);
});

test('a library keeps its metric through small changes, and fits another after large ones', async () => {
  const many = blends(760);
  const growing = await libraryOf(many.slice(0, 600));
  const { name } = await learningOf(growing);
  await store(growing, many.slice(600, 620));
  await change(growing, `DELETE FROM meshes WHERE path = '${many[0].path}'`);
  await store(growing, [{ ...many[1], values: outsiders[3] }]);
  await learn(growing);
  assert.equal((await learningOf(growing)).name, name);
  assert.equal((await rank(growing, many[610].values)).hits[0].path, many[610].path);
  assert.equal((await rank(growing, outsiders[3])).hits[0].path, many[1].path);
  assert.notEqual((await rank(growing, many[0].values)).hits[0].path, many[0].path);
  await store(growing, many.slice(620));
  await learn(growing);
  assert.notEqual((await learningOf(growing)).name, name);
});

test('a search takes up the meshes that a killed index left unlearned', async () => {
  const behind = await libraryOf(meshes);
  await store(behind, [{ path: '/made/late.stl', hash: 'late', values: outsiders[1] }]);
  const { hits } = await rank(behind, outsiders[1]);
  assert.equal(hits[0].path, '/made/late.stl');
  assert.notEqual(hits[9].score, hits[9].similarity);
});

test('a library that has learned nothing ranks by similarity, embeds as it will, and is not written', async () => {
  const unlearned = join(folderWith(), 'old.library');
  await store(unlearned, meshes);
  chmodSync(unlearned, 0o444);
  const before = readFileSync(unlearned);
  const { hits } = await rank(unlearned, outsiders[0], { filter: { sql: 'path LIKE ?', parameters: ['%/dog/%'] } });
  const dogs = meshes.filter((mesh) => kindOf(mesh) === 'dog').map(({ values }) => values);
  const plain = shapeSimilarities(searchCodes([outsiders[0]]), searchCodes(dogs)).data;
  near(
    hits.map(({ score }) => score),
    [...plain.sort().reverse().subarray(0, 10)],
  );
  const queries = outsiders.map((values) => ({ values }));
  assert.deepEqual(await embedMeshes(queries, { library: unlearned }), await embedMeshes(queries, { library }));
  assert.ok(readFileSync(unlearned).equals(before));
});

test("embeddings fitted to meshes are those of their library, and further meshes' cosines rank", async () => {
  const warnings = [];
  const own = await embedMeshes(meshes.toReversed(), { onWarning: (message) => warnings.push(message) });
  assert.deepEqual(own.reverse(), await embedMeshes(meshes, { library }));
  assert.match(warnings.join(), /compare only with each other/);
  for (const [place, vector] of (
    await embedMeshes(
      outsiders.map((values) => ({ values })),
      { library },
    )
  ).entries()) {
    assert.equal(vector.length, 256);
    const cosines = own.map((other) => sum(other.map((value, at) => value * vector[at])));
    assert.equal(cosines.indexOf(Math.max(...cosines)) % 4, place);
  }
});
