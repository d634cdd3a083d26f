import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { argMax, groupBy, mean, range, sum } from '../dist/base/arrays.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { FINGERPRINT_RECIPE } from '../dist/descriptors/descriptors.js';
import { measureRetrieval } from '../dist/evaluate/retrieval.js';
import { findClusters } from '../dist/explore/clusters.js';
import { openLibrary, readMesh } from '../dist/index.js';
import { rowOf } from '../dist/learn/matrix.js';
import { cosines } from '../dist/learn/metric.js';
import { randomRotation, transformMesh } from '../dist/mesh/transform.js';
import { classNumbers, sortedClasses } from '../dist/methods/fit.js';
import { listRotated } from '../dist/node/datasets/rotated.js';
import { describeExamples } from '../dist/node/run/describe-items.js';
import { hostFor } from '../dist/node/run/host.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { LibraryRanker } from '../dist/node/store/library/ranker.js';
import { forgetLearning } from '../dist/node/store/library/ranking/tables.js';
import { codesOf, metricOf } from '../dist/search/collection.js';
import { inTurn, meanOf, meshkind, percent, printTable, SEEDS, scratch, seconds } from './measure.js';

const MEASURES = ['nearestNeighbour', 'firstTier', 'secondTier', 'dcg', 'meanAveragePrecision'];
const SMALL_CLASS = 5;
const host = hostFor({});

/** Each mesh in a random pose, as `evaluate --rotate` has it. */
async function described(folder, seed, keeps = () => true) {
  const listing = await listRotated(folder, { rotate: true, seed });
  const items = listing.items.filter(keeps);
  return (await describeExamples({ ...listing, items }, FINGERPRINT_RECIPE, { cache: false })).examples;
}

const isTest = ({ split }) => split === 'test';
const classesOf = (meshes) => classNumbers(meshes, sortedClasses(meshes));

/** Vinh, Epps and Bailey 2010, with the arithmetic mean of the entropies, as scikit-learn has it. */
function adjustedMutualInformation(first, second) {
  const count = first.length;
  const sizesOf = (keys) => groupBy(keys, (key) => key).map(({ length }) => length);
  const entropy = (keys) => -sum(sizesOf(keys).map((size) => (size / count) * Math.log(size / count)));
  const logFactorial = [0];
  for (const value of range(count)) logFactorial.push(logFactorial[value] + Math.log(value + 1));
  const logChoose = (from, taken) => logFactorial[from] - logFactorial[taken] - logFactorial[from - taken];
  let expected = 0;
  for (const a of sizesOf(first))
    for (const b of sizesOf(second))
      for (let both = Math.max(1, a + b - count); both <= Math.min(a, b); both++) {
        const chance = Math.exp(logChoose(a, both) + logChoose(count - a, b - both) - logChoose(count, b));
        expected += (both / count) * Math.log((count * both) / (a * b)) * chance;
      }
  const entropies = entropy(first) + entropy(second);
  const shared = entropies - entropy(first.map((label, row) => `${label} ${second[row]}`));
  return (shared - expected) / (entropies / 2 - expected);
}

async function measuresOf(meshes, seed) {
  const classes = classesOf(meshes);
  const codes = await codesOf(await metricOf(meshes, host), meshes, host);
  const groups = [];
  for (const [group, { members }] of (await findClusters(codes, new Set(classes).size, host)).entries())
    for (const row of members) groups[row] = group;
  const products = cosines(codes, codes);
  const byCosine = meanOf(
    range(meshes.length),
    (row) => classes[argMax(rowOf(products, row).with(row, -1))] === classes[row],
  );
  const retrieval = await measureRetrieval(meshes, classes, seededRandom(seed), host);
  return { ...retrieval, byCosine, clustering: adjustedMutualInformation(classes, groups) };
}

export async function ranking({ data }) {
  const runs = await inTurn(SEEDS, async (seed) => {
    const shrec07 = await described(join(data, 'shrec07'), seed);
    const shrec11 = await described(join(data, 'shrec11'), seed);
    const modelNet = await described(join(data, 'modelnet10'), seed, isTest);
    const random = seededRandom(seed);
    const few = [shrec07, shrec11, modelNet].flatMap((meshes, set) =>
      groupBy(meshes, ({ label }) => label).flatMap((members) =>
        shuffled(members, random)
          .slice(0, SMALL_CLASS)
          .map((mesh) => ({ ...mesh, label: `${set} ${mesh.label}` })),
      ),
    );
    const sets = {
      'shrec07, all': shrec07,
      'shrec11, all': shrec11,
      'shrec11, test': shrec11.filter(isTest),
      'modelnet10, test': modelNet,
      [`${SMALL_CLASS} of each of their 60 classes`]: few,
    };
    return inTurn(Object.entries(sets), async ([name, meshes]) => ({ name, ...(await measuresOf(meshes, seed)) }));
  });
  const meanAt = (set, key) => meanOf(runs, (run) => run[set][key]);
  printTable(
    ['Set', 'Queries', 'Nearest neighbour', 'First tier', 'Second tier', 'DCG', 'Mean average precision'],
    runs[0].map(({ name, meshes }, set) => [name, meshes, ...MEASURES.map((key) => percent(meanAt(set, key), 1))]),
  );
  printTable(
    ['Set', "Nearest neighbour by the embedding's cosine", 'Adjusted mutual information of `cluster`'],
    runs[0].map(({ name }, set) => [name, percent(meanAt(set, 'byCosine'), 1), meanAt(set, 'clustering').toFixed(3)]),
  );
}

export async function outsideQueries({ data }) {
  const folder = join(data, 'modelnet10');
  const classes = readdirSync(folder);
  const path = join(scratch, 'training.library');
  await meshkind('index', ...classes.map((name) => join(folder, name, 'train')), '-o', path);
  const library = await openLibrary(path);
  const queries = (await listRotated(folder, {})).items.filter(isTest);
  const rates = await inTurn(SEEDS, async (seed) => {
    const random = seededRandom(seed);
    const found = await inTurn(queries, async (query) => {
      const [hit] = await library.search(transformMesh(await readMesh(query.path), randomRotation(random)), { top: 1 });
      return hit.path.startsWith(join(folder, query.label, 'train'));
    });
    return meanOf(found, Number);
  });
  library.close();
  printTable(
    ['', 'Measured'],
    [["modelnet10's test meshes against its training split: nearest neighbour", percent(mean(rates), 1)]],
  );
}

export async function rankingTime({ data }) {
  const path = join(scratch, 'modelnet10.library');
  await meshkind('index', join(data, 'modelnet10'), '-o', path);
  const queries = await described(join(data, 'modelnet10'), 0, (_, row) => row % 25 === 0);
  const timed = async (work) => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const [learning, latencies] = await withLibrary(path, true, async (database) => {
    const ranker = new LibraryRanker(database, path);
    forgetLearning(database);
    const rank = ({ values }) => ranker.rank([{ fingerprints: [values] }], { top: 10 }, host);
    const spent = await timed(() => ranker.update(host));
    await rank(queries[0]);
    return [spent, await inTurn(queries, (query) => timed(() => rank(query)))];
  });
  const clustering = await meshkind('cluster', path);
  printTable(
    ['modelnet10, all 4,827 meshes', 'Measured'],
    [
      ['Learning, as a part of `index`', seconds(learning / 1000)],
      ['Ranking a fingerprint in the open library', `${mean(latencies).toFixed(1)} ms`],
      ['`cluster`, the whole command', `${seconds(clustering.seconds)}; ${clustering.lines.length} clusters`],
    ],
  );
}
