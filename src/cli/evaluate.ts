import { join } from 'node:path';
import type { Command } from 'commander';
import { type EvaluateOptions, evaluate } from '../api/evaluate.js';
import { evaluateRetrieval } from '../api/evaluate-retrieval.js';
import { loadModel } from '../api/load-model.js';
import { MeshkindError } from '../base/errors.js';
import { DEFAULT_FOLDS, HELD_BACK_SPLITS } from '../evaluate/splits.js';
import { fitOptionsOf } from '../methods/fit.js';
import { cacheOptions } from '../node/run/options.js';
import { evaluationView, retrievalView } from './evaluation-view.js';
import { addFitOptions } from './method-options.js';
import { addQueueOptions, addSharedOptions, choice, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal } from './terminal.js';

type Flags = SharedFlags & Omit<EvaluateOptions, 'model' | 'cache'> & { model?: string; retrieval?: boolean };

const PROTOCOL_FLAGS = ['folds', 'trainPerClass', 'repeats', 'model', 'unlabelled'];

const EXAMPLES = [
  'evaluate parts/',
  'evaluate parts/ --report report.html',
  'evaluate shrec11/ --train-per-class 10 --repeats 5',
  'evaluate parts/ --train-per-class 2 --unlabelled',
  'evaluate modelnet10/ --rotate --json',
  'evaluate parts/ --retrieval',
  'evaluate new-parts/ --model parts.meshkind',
];

export function addEvaluate(program: Command, terminal: Terminal): void {
  const command = program
    .command('evaluate')
    .description(`measure accuracy, on the data set's own split or in ${DEFAULT_FOLDS} stratified folds`)
    .argument('<datasets...>', 'folders laid out as for train')
    .option('--folds <n>', 'cross-validate over all meshes, whatever their split', wholeNumber)
    .option('--train-per-class <n>', 'train on this many of each class, and test on the rest', wholeNumber)
    .option('--repeats <n>', 'draw the folds or the training meshes this many times', wholeNumber)
    .addOption(
      choice('--test-split <name>', "which of the data set's own splits to score; all is for --retrieval", [
        ...HELD_BACK_SPLITS,
        'all',
      ]),
    )
    .option('--unlabelled', 'also learn from the scored shapes, without their labels')
    .option('--retrieval', 'measure search instead: each mesh in turn is the query')
    .option('--model <file>', 'score a trained model instead of fitting one')
    .option('--rotate', 'give every mesh its own random rotation')
    .option('--report <html>', 'also write the result as one web page, with charts and pictures');
  addSharedOptions(addQueueOptions(addFitOptions(command)), EXAMPLES).action(
    async (datasets: string[], flags: Flags) => {
      if (flags.retrieval) {
        if (flags.report !== undefined)
          throw new MeshkindError('BAD_OPTION', 'a report is of classification; leave out report or retrieval');
        const needless = [
          ...Object.keys(await fitOptionsOf(flags)),
          ...PROTOCOL_FLAGS.filter((name) => name in flags),
        ].find((name) => name !== 'seed');
        if (needless)
          throw new MeshkindError(
            'BAD_OPTION',
            `retrieval fits nothing, and always uses the fingerprint; leave out ${needless}`,
          );
        const { skipped: _, ...result } = await evaluateRetrieval(datasets, terminal.begin(flags));
        return terminal.print(result, retrievalView);
      }
      const options = {
        ...terminal.begin(flags),
        model: flags.model === undefined ? undefined : await loadModel(flags.model),
      };
      const cache = cacheOptions(options);
      const checkpoint = cache && join(cache.folder, 'evaluate.checkpoint');
      const { skipped: _, ...result } = await evaluate(datasets, { checkpoint, ...options });
      await terminal.print(result, evaluationView);
      if (flags.report !== undefined) terminal.note(`Wrote the report to ${flags.report}.`);
    },
  );
}
