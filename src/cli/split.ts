import type { Command } from 'commander';
import { SPLIT_DEFAULTS, type SplitOptions, split } from '../api/split.js';
import type { SplitName } from '../evaluate/splits.js';
import { addLabelsOption } from './method-options.js';
import { addQueueOptions, addSharedOptions, decimal, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';

type Result = Record<SplitName, number> & { output: string; withCopies: number };

const view: ResultView<Result> = {
  text: ({ output, train, val, test, withCopies }) => [
    `Wrote ${output}: ${train} to train on, ${val > 0 ? `${val} to validate on, ` : ''}${test} to test on.`,
    ...(withCopies > 0 ? [`Kept ${withCopies} meshes in the same split as their copies or near copies.`] : []),
  ],
  csv: (result) => [{ ...result }],
};

export function addSplit(program: Command, terminal: Terminal): void {
  const command = program
    .command('split')
    .description('write a train/test split that keeps copies on one side')
    .argument('<datasets...>', 'folders laid out as for train')
    .requiredOption('-o, --output <csv>', 'the table of path, label and split to write')
    .option('--test <share>', `the share of each class to test on (default: ${SPLIT_DEFAULTS.test})`, decimal)
    .option('--val <share>', `the share of each class to validate on (default: ${SPLIT_DEFAULTS.val})`, decimal);
  addSharedOptions(addQueueOptions(addLabelsOption(command)), [
    'split parts/ -o split.csv',
    'split parts/ -o split.csv --test 0.15 --val 0.15 --seed 1',
  ]).action(async (datasets: string[], flags: SharedFlags & SplitOptions & { output: string }) => {
    const { rows, withCopies } = await split(datasets, terminal.begin(flags));
    const count = (name: SplitName) => rows.filter((row) => row.split === name).length;
    await terminal.print(
      { output: flags.output, train: count('train'), val: count('val'), test: count('test'), withCopies },
      view,
    );
  });
}
