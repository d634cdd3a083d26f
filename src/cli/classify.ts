import type { Command } from 'commander';
import { type Classification, classifyEach } from '../api/classify.js';
import { loadModel } from '../api/model-io.js';

import { addSharedOptions, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal, View } from './terminal.js';
import { percent } from './text.js';

const DEFAULT_TOP = 3;

const view: View<Classification> = {
  text: ({ path, unknown, ranking, nearest }) => {
    const guesses = ranking.map(({ label, probability }) => `${label} ${percent(probability)}`).join(', ');
    const reasons = nearest.map((neighbour) => `${neighbour.path} (${neighbour.similarity.toFixed(2)})`).join(', ');
    return [`${path}: ${unknown ? `unknown (best guesses: ${guesses})` : guesses}`, `  nearest: ${reasons}`];
  },
  csv: ({ path, label, unknown, ranking: [best, ...others], nearest: [neighbour] }) => {
    const runnersUp = others.flatMap((entry, place) => [
      [`label${place + 2}`, entry.label],
      [`probability${place + 2}`, entry.probability],
    ]);
    const reason = { nearest: neighbour.path, similarity: neighbour.similarity };
    return [{ path, label, probability: best.probability, unknown, ...Object.fromEntries(runnersUp), ...reason }];
  },
};

export function addClassify(program: Command, terminal: Terminal): void {
  const command = program
    .command('classify')
    .description('label meshes with a trained model')
    .argument('<model>', 'a file that train wrote')
    .argument('<inputs...>', 'mesh files and folders')
    .option('--top <n>', 'how many classes to rank', wholeNumber, DEFAULT_TOP);
  const examples = ['classify parts.meshkind bracket.stl', 'classify parts.meshkind inbox/ --top 1 --csv > labels.csv'];
  addSharedOptions(command, examples).action(
    async (modelPath: string, inputs: string[], flags: SharedFlags & { top: number }) => {
      const options = terminal.begin(flags);

      for await (const result of classifyEach(await loadModel(modelPath), inputs, options))
        await terminal.print(result, view);
    },
  );
}
