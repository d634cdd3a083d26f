import { type Command, Option } from 'commander';
import { HISTORY_DEFAULTS, labelHistory } from '../api/label-history.js';
import { listLibrary } from '../api/list-library.js';
import { setLabels } from '../api/set-labels.js';
import { undoLabels } from '../api/undo-labels.js';
import { MeshkindError } from '../base/errors.js';
import { meshTitle } from '../mesh/names.js';
import type { Entry, LabelEvent } from '../node/store/library/entry.js';
import { pathsTo, RealPaths } from '../node/store/library/real-paths.js';
import { addSharedOptions, type SharedFlags, WORK_OPTIONS, wholeNumber } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted, shortPath } from './text.js';

interface Flags extends SharedFlags {
  set?: string;
  clear?: boolean;
  history?: boolean;
  top?: number;
  undo?: boolean;
  change?: number;
}

const LINES_A_CHANGE = 10;

const quoted = (label: string | null) => (label === null ? 'no label' : `"${label}"`);

const bracketed = (notes: unknown[]) => (notes.length > 0 ? `  (${notes.join(', ')})` : '');

const entryView: ResultView<Entry> = {
  text: (entry) => {
    const notes = [entry.label !== null && entry.origin, entry.missing && 'missing'].filter(Boolean);
    return [`${meshTitle(entry)}  ${quoted(entry.label)}${bracketed(notes)}`];
  },
  csv: ({ path, label, origin, missing }) => [{ path, label, origin, missing }],
};

const eventView: ResultView<LabelEvent> = {
  text: ({ change, time, undoes, labels }) => [
    `Change ${change}, ${new Date(time).toLocaleString('sv')}${undoes === null ? '' : `, takes back change ${undoes}`}`,
    ...labels.slice(0, LINES_A_CHANGE).map(({ path, label, origin, replaced, undone }) => {
      const notes = [origin, undone && 'undone'].filter(Boolean);
      return `  ${shortPath(path)}  ${quoted(replaced)} -> ${quoted(label)}${bracketed(notes)}`;
    }),
    ...(labels.length > LINES_A_CHANGE ? [`  and ${labels.length - LINES_A_CHANGE} more`] : []),
  ],
  csv: ({ labels, ...event }) => labels.map((label) => ({ ...event, ...label })),
};

async function relabel(library: string, paths: string[], label: string | null, terminal: Terminal): Promise<void> {
  if (paths.length === 0) throw new MeshkindError('BAD_OPTION', 'name the meshes or folders whose labels to change');
  if (label?.trim() === '') throw new MeshkindError('BAD_OPTION', 'the label is empty; --clear removes one');
  const entries = await listLibrary(library, { paths });
  const real = new RealPaths();
  const reached = new Set(entries.flatMap(({ path }) => [...pathsTo(real.ofFile(path))]));
  const unknown = paths.find((path) => !reached.has(real.of(path)));
  if (unknown !== undefined) throw new MeshkindError('NOT_FOUND', `${unknown} is not in ${library}; index it first`);
  const changes = entries.filter((entry) => entry.label !== label);
  await setLabels(
    library,
    changes.map(({ path }) => ({ path, label })),
  );
  terminal.conclude(
    `Changed ${counted(changes.length, 'label')}.${changes.length > 0 ? ' --undo takes that back.' : ''}`,
  );
}

async function run(library: string, paths: string[], flags: Flags, terminal: Terminal): Promise<void> {
  const { set, clear, history, top, undo, change } = flags;
  if (change !== undefined && !undo) throw new MeshkindError('BAD_OPTION', '--change goes with --undo');
  if (top !== undefined && !history) throw new MeshkindError('BAD_OPTION', '--top goes with --history');
  if (set !== undefined || clear) return relabel(library, paths, set ?? null, terminal);
  if (undo) {
    const event = await undoLabels(library, { paths, change });
    return event ? terminal.print(event, eventView) : terminal.note('There is nothing to undo.');
  }
  if (history) {
    const events = await labelHistory(library, { paths, top });
    for (const event of events) await terminal.print(event, eventView);
    if (events.length === 0) terminal.note('No label has been changed.');
    return;
  }
  const entries = (await listLibrary(library, { paths })).filter(({ label }) => label !== null);
  for (const entry of entries) await terminal.print(entry, entryView);
  if (entries.length === 0) terminal.note('No mesh has a label.');
}

export function addLabels(program: Command, terminal: Terminal): void {
  const command = program
    .command('labels')
    .description("list or change a library's labels, see their history, or take a change back")
    .argument('<library>', 'a file that index or serve wrote')
    .argument('[paths...]', 'only the meshes in these files and folders')
    .addOption(new Option('--set <label>', 'give them this label').conflicts(['clear', 'history', 'undo']))
    .addOption(new Option('--clear', 'remove their labels').conflicts(['history', 'undo']))
    .addOption(new Option('--history', 'list the changes, the newest first').conflicts('undo'))
    .option('--top <n>', `how many changes to list (default: ${HISTORY_DEFAULTS.top})`, wholeNumber)
    .option('--undo', 'take back the latest change that still stands')
    .option('--change <n>', 'take back this change instead', wholeNumber);
  const examples = [
    'labels models.library --csv',
    'labels models.library downloads/ducts/ --set duct',
    'labels models.library --undo',
  ];
  addSharedOptions(command, examples, WORK_OPTIONS).action((library: string, paths: string[], flags: Flags) =>
    run(library, paths, terminal.begin(flags), terminal),
  );
}
