import type { Command } from 'commander';
import { type Indexing, type IndexOptions, index } from '../api/index-files.js';
import { addLabelsOption } from './method-options.js';
import { addQueueOptions, addSharedOptions, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted, shortPath } from './text.js';

type Result = Omit<Indexing, 'skipped'> & { library: string };

/** The text names this many meshes of each kind. */
const NAMED = 10;

function firstLines(lines: string[], total: number): string[] {
  return [...lines.slice(0, NAMED), ...(total > NAMED ? [`and ${total - NAMED} more`] : [])].map((line) => `  ${line}`);
}

function changeLines(result: Result): string[] {
  return (['added', 'moved', 'changed', 'removed'] as const).flatMap((kind) => {
    // At a first reading, all is new.
    if (result[kind] === 0 || (kind === 'added' && result.added === result.meshes)) return [];
    const lines = result.changes.filter((change) => change.kind === kind);
    return [
      `${kind[0].toUpperCase()}${kind.slice(1)} ${counted(result[kind], 'mesh', 'meshes')}:`,
      ...firstLines(
        lines.map(({ path, from }) => (from ? `${shortPath(from)} -> ${shortPath(path)}` : shortPath(path))),
        result[kind],
      ),
    ];
  });
}

function missingLines({ missing, unplaced }: Result): string[] {
  const here = [
    `Could not place ${counted(unplaced.length, 'label')}. Each is kept in case its mesh comes back:`,
    ...firstLines(
      unplaced.map(({ path, label }) => `${shortPath(path)}  "${label}"`),
      unplaced.length,
    ),
  ];
  const elsewhere = missing - unplaced.length;
  return [
    ...(unplaced.length > 0 ? here : []),
    ...(elsewhere > 0
      ? [`The library also keeps the labels of ${counted(elsewhere, 'mesh', 'meshes')} missing from other folders.`]
      : []),
  ];
}

const view: ResultView<Result> = {
  text: (result) => {
    const { library, meshes, labelled, read, unchanged } = result;
    return [
      `${library} holds ${counted(meshes, 'mesh', 'meshes')}, ${labelled} with a label. Read ${counted(read, 'file')}${unchanged > 0 ? `; ${unchanged} had not changed` : ''}.`,
      ...changeLines(result),
      ...missingLines(result),
    ];
  },
  csv: ({ library, meshes, labelled, missing, read, unchanged, moved, added, changed, removed, unplaced }) => [
    { library, meshes, labelled, missing, read, unchanged, moved, added, changed, removed, unplaced: unplaced.length },
  ],
};

export function addIndex(program: Command, terminal: Terminal): void {
  const command = program
    .command('index')
    .description('add meshes to a searchable library, or bring it up to date')
    .argument('<inputs...>', 'mesh files and folders')
    .requiredOption('-o, --output <library>', 'the library file')
    .option('--folder-labels', 'label the meshes by their class folders');
  const examples = ['index downloads/ -o models.library', 'index plates/ -o models.library --parts'];
  addSharedOptions(addQueueOptions(addLabelsOption(command)), examples).action(
    async (inputs: string[], flags: SharedFlags & Omit<IndexOptions, 'cache'> & { output: string }) => {
      const { skipped, ...result } = await index(inputs, flags.output, terminal.begin(flags));
      if (result.meshes + result.missing + result.removed > 0 || skipped.length === 0)
        await terminal.print({ library: flags.output, ...result }, view);
    },
  );
}
