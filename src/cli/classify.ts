import type { Command } from 'commander';
import { type Classification, classifyEach } from '../api/classify.js';
import { loadModel } from '../api/load-model.js';
import { type Sorted, sortInto } from '../api/sort-into.js';
import { MeshkindError } from '../base/errors.js';
import { meshTitle } from '../mesh/names.js';
import { addQueueOptions, addSharedOptions, type SharedFlags, wholeNumber } from './options.js';
import { addSortOptions, checkSortFlags, type SortFlags, sortingVerb } from './sort-options.js';
import type { ResultView, Terminal } from './terminal.js';
import { percent } from './text.js';

const DEFAULT_TOP = 3;

function verdictText({ label, unknown, reason, likelyUnit, ranking }: Classification): string {
  if (!unknown) return ranking.map((guess) => `${guess.label} ${percent(guess.probability)}`).join(', ');
  return `unknown: ${reason} (${likelyUnit ? `try --units ${likelyUnit}` : `closest class: ${label}`})`;
}

/** The text shows at most `top` of the nearest examples, one on a line. */
const verdictView = (top: number): ResultView<Classification> => ({
  text: (result) => [
    `${meshTitle(result)}: ${verdictText(result)}`,
    ...result.nearest
      .slice(0, top)
      .map(
        ({ path, similarity }, place) =>
          `  ${place === 0 ? 'nearest:' : '        '} ${path} (similarity ${similarity.toFixed(2)})`,
      ),
    ...(result.hint ? [`  note: ${result.hint}`] : []),
  ],
  csv: ({
    path,
    name = null,
    location,
    hint = null,
    label,
    unknown,
    reason = null,
    likelyUnit = null,
    ranking: [best, ...others],
    nearest: [neighbour],
  }) => {
    const runnersUp = others.flatMap((entry, place) => [
      [`label${place + 2}`, entry.label],
      [`probability${place + 2}`, entry.probability],
    ]);
    const evidence = { nearest: neighbour.path, similarity: neighbour.similarity, reason, likelyUnit, name, hint };
    const [x, y, z] = location?.centre ?? [];
    const verdict = { path, label, probability: best.probability, unknown };
    return [{ ...verdict, ...Object.fromEntries(runnersUp), ...evidence, ...(location && { x, y, z }) }];
  },
});

function sortedView(view: ResultView<Classification>, flags: SortFlags): ResultView<Sorted> {
  const done = `${sortingVerb(flags)} as`;
  return {
    text: (result) => [view.text(result)[0], `  ${result.added ? done : 'already at'} ${result.target}`],
    csv: (result) =>
      view.csv(result).map(({ reason, likelyUnit, name, hint, ...row }) => ({
        ...row,
        target: result.target,
        added: result.added,
        reason,
        likelyUnit,
        name,
        hint,
      })),
  };
}

export function addClassify(program: Command, terminal: Terminal): void {
  const command = program
    .command('classify')
    .description('label meshes with a trained model')
    .argument('<model>', 'a file that train wrote')
    .argument('<inputs...>', 'mesh files and folders')
    .option('--top <n>', 'how many classes to rank, and nearest examples to show (up to 3)', wholeNumber, DEFAULT_TOP);
  addSortOptions(command, 'label');
  const examples = [
    'classify parts.meshkind bracket.stl',
    'classify parts.meshkind inbox/ --top 1 --csv > labels.csv',
    'classify parts.meshkind table.pcd --scene',
    'classify parts.meshkind inbox/ --sort-into sorted/ --dry-run',
  ];
  addSharedOptions(addQueueOptions(command), examples).action(
    async (modelPath: string, inputs: string[], flags: SharedFlags & SortFlags & { top: number; scene?: boolean }) => {
      const options = terminal.begin(flags);
      if (flags.sortInto !== undefined && flags.scene)
        throw new MeshkindError('BAD_OPTION', "a scene's objects are no files to sort; leave out --scene");
      checkSortFlags(flags);
      const model = await loadModel(modelPath);
      const view = verdictView(flags.top);
      if (flags.sortInto === undefined)
        for await (const result of classifyEach(model, inputs, options)) await terminal.print(result, view);
      else
        for await (const result of sortInto(model, inputs, flags.sortInto, options))
          await terminal.print(result, sortedView(view, flags));
    },
  );
}
