// What each part of the default method is worth. ModelNet10's test split plays no part here.
import { join } from 'node:path';
import { pick, range, sum } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { recipeOf } from '../dist/descriptors/descriptors.js';
import { blockLengths } from '../dist/descriptors/fingerprint.js';
import { runSplits, scoreTrials, testModel } from '../dist/evaluate/evaluation.js';
import { isTraining, makeSplits } from '../dist/evaluate/splits.js';
import { readMesh } from '../dist/index.js';
import { fitModel } from '../dist/methods/fit.js';
import { listRotated } from '../dist/node/datasets/rotated.js';
import { describeExamples } from '../dist/node/run/describe-items.js';
import { hostFor } from '../dist/node/run/host.js';
import { DAMAGE } from './damage.js';
import { machinePartSet } from './machine-parts.js';
import { inTurn, meanOf, percent, printTable, SEEDS } from './measure.js';

const FINGERPRINT_RECIPE = recipeOf('fingerprint');
const folds = (count) => ({ kind: 'folds', folds: count, repeats: 1 });
const host = hostFor({});

async function described(dataset, recipe = FINGERPRINT_RECIPE, keeps = () => true) {
  const listing = await listRotated(dataset, { rotate: true });
  return (await describeExamples({ ...listing, items: listing.items.filter(keeps) }, recipe, {})).examples;
}

/** A block that is the same for every mesh says nothing. */
function without(examples, name) {
  const [block, lengths] = [
    FINGERPRINT_RECIPE.settings.blocks.indexOf(name),
    blockLengths(FINGERPRINT_RECIPE.settings),
  ];
  if (block < 0) return examples;
  const start = sum(lengths.slice(0, block));
  return examples.map((mesh) => ({ ...mesh, values: mesh.values.slice().fill(0, start, start + lengths[block]) }));
}

export async function ablation({ data }) {
  const sets = [
    ['shrec07', await described(join(data, 'shrec07')), folds(10)],
    ['shrec11', await described(join(data, 'shrec11')), { kind: 'train-per-class', trainPerClass: 10, repeats: 5 }],
    ['machine parts', await described(machinePartSet(20)), folds(10)],
    ['modelnet10, training split', await described(join(data, 'modelnet10'), FINGERPRINT_RECIPE, isTraining), folds(5)],
  ];
  const rows = await inTurn([undefined, ...FINGERPRINT_RECIPE.settings.blocks], async (name) => [
    name ? `without \`${name}\`` : 'all four',
    ...(await inTurn(sets, async ([, all, protocol]) => {
      const examples = without(all, name);
      const runs = await inTurn(SEEDS, async (seed) =>
        scoreTrials(await runSplits(examples, makeSplits(examples, protocol, seed), { seed, size: 'ignore' }, host)),
      );
      return percent(meanOf(runs, (run) => run.balancedAccuracy));
    })),
  ]);
  printTable(['Blocks', ...sets.map(([title]) => title)], rows);
}

/** shrec07 in 10 folds, with harm done to the test meshes alone. */
export async function robustness({ data }) {
  const { items } = await listRotated(join(data, 'shrec07'), {});
  const meshes = await inTurn(items, ({ path }) => readMesh(path));
  const harms = { none: (mesh) => mesh, ...DAMAGE };
  const recipes = [
    FINGERPRINT_RECIPE,
    { ...FINGERPRINT_RECIPE, settings: { ...FINGERPRINT_RECIPE.settings, denoise: false } },
  ];
  const columns = await inTurn(recipes, (recipe) =>
    inTurn(SEEDS, async (seed) => {
      const random = seededRandom(seed);
      const versions = await inTurn(Object.values(harms), (harm) =>
        described(
          meshes.map((mesh, row) => ({ mesh: harm(mesh, random), label: items[row].label })),
          recipe,
        ),
      );
      const trials = await inTurn(makeSplits(items, folds(10), seed), async ({ train, test }) => {
        const model = await fitModel(pick(versions[0], train), { seed, size: 'ignore' }, host);
        return inTurn(versions, (version) => testModel(model, pick(version, test), host));
      });
      return range(versions.length).map((harm) => scoreTrials(trials.map((fold) => fold[harm])).accuracy);
    }),
  );
  printTable(
    ['Harm to the test meshes', 'Accuracy', 'Without smoothing'],
    Object.keys(harms).map((name, harm) => [name, ...columns.map((runs) => percent(meanOf(runs, (run) => run[harm])))]),
  );
}
