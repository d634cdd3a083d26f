// Cross-validation of a middling set with many classes, where fitting the folds could outweigh describing.
import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { range } from '../dist/base/arrays.js';
import { evaluate } from '../dist/index.js';
import { inTurn, meanOf, meshkind, peer, percent, printTable, SEEDS, scratch, seconds, times } from './measure.js';

/** How many meshes each class of a set gives at most. */
const SHARES = { shrec07: 20, shrec11: 20, kenney: 20, modelnet10: 130 };

/** The benchmark sets as one, of about 2,500 meshes in 75 classes and without a split. */
function mixedSet(data) {
  const mixed = join(scratch, 'mixed');
  for (const [set, most] of Object.entries(SHARES)) {
    for (const label of readdirSync(join(data, set))) {
      const [from, to] = [join(data, set, label), join(mixed, `${set}-${label}`)];
      const names = readdirSync(from, { recursive: true }).filter((name) => /\.\w+$/.test(name));
      mkdirSync(to, { recursive: true });
      for (const [place, name] of names.sort().slice(0, most).entries())
        copyFileSync(join(from, name), join(to, `${place}-${basename(name)}`));
    }
  }
  return mixed;
}

export async function folds({ data, python }) {
  const mixed = mixedSet(data);
  const runs = await inTurn(SEEDS, (seed) => meshkind('evaluate', mixed, '--size', 'ignore', '--seed', seed));
  const [ours, baseline] = [meanOf(runs, (run) => run.seconds), await peer(python, 'fpfh', mixed)];
  printTable(
    ['Meshes', 'Accuracy', 'Time', 'Baseline accuracy', 'Baseline time', 'Speed-up'],
    [
      [
        runs[0].result.meshes,
        percent(meanOf(runs, (run) => run.result.accuracy)),
        seconds(ours),
        percent(baseline.accuracy),
        seconds(baseline.seconds),
        times(baseline.seconds / ours),
      ],
    ],
  );
}

/** How well the probabilities hold with two training meshes a class. */
export async function fewExamples({ data }) {
  const options = { cache: join(scratch, 'few'), trainPerClass: 2, repeats: 3 };
  const sets = { mixed: mixedSet(data), shrec07: join(data, 'shrec07'), shrec11: join(data, 'shrec11') };
  const rows = await inTurn(Object.entries(sets), async ([name, set]) => {
    const runs = await inTurn(range(6), (seed) => evaluate(set, { ...options, seed }));
    const accuracy = meanOf(runs, (run) => run.accuracy);
    return [name, runs[0].classes.length, percent(accuracy, 1), meanOf(runs, (run) => run.calibrationError).toFixed(3)];
  });
  printTable(['Set', 'Classes', 'Accuracy', 'Calibration error'], rows);
}
