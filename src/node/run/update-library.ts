// Brings a library up to date with files and folders.

import { setImmediate } from 'node:timers/promises';
import { isSkipped, MeshkindError, type Skipped } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import { READER_VERSION } from '../../formats/read.js';
import { CLEANING_VERSION } from '../../mesh/clean.js';
import { type DatasetOptions, listDataset } from '../datasets/dataset.js';
import { distinctFiles, expandInputs } from '../inputs/expand.js';
import type { MeshItem } from '../inputs/items.js';
import { claimOutput } from '../outputs/output-file.js';
import { withLibrary } from '../store/library/database.js';
import { countEntries } from '../store/library/entries.js';
import type { FolderReport } from '../store/library/entry.js';
import { fileNumber, identityOf } from '../store/library/file-identity.js';
import { writeLabels } from '../store/library/labels/history.js';
import { FolderReading } from '../store/library/labels/placement.js';
import { LibraryRanker } from '../store/library/ranker.js';
import { isUnder, RealPaths } from '../store/library/real-paths.js';
import { indexSketches } from '../store/library/sketches.js';
import { type IndexedFile, type KnownFile, knownFiles, storeFiles } from '../store/library/update.js';
import { updateWords } from '../store/library/word-index.js';
import { inTransaction } from '../store/transaction.js';
import type { Described } from '../workers/tasks/describe.js';
import type { ItemWithUnits } from '../workers/tasks/read.js';
import { searchableTask } from './describe-items.js';
import { hostFor } from './host.js';
import type { RunOptions } from './options.js';
import { processFiles } from './process-files.js';

export interface IndexOptions extends DatasetOptions, RunOptions {
  /** Label the meshes by their class folders, as `train` would. */
  folderLabels?: boolean;
}

export interface Indexing extends FolderReport {
  /** Meshes in the library that are present, how many of those have a label, and how many labelled ones are missing. */
  meshes: number;
  labelled: number;
  missing: number;
  /** Files that were read, and files that had not changed. */
  read: number;
  unchanged: number;
  skipped: Skipped[];
}

/** A kill costs at most this many files' work. */
const FILES_A_TRANSACTION = 256;
/** Slow files are stored sooner, so that the page shows them as they come. */
const MILLISECONDS_A_TRANSACTION = 1000;

function stampOf({ place, part, units }: ItemWithUnits, { parts }: RunOptions): string {
  return [place?.stamp, READER_VERSION, CLEANING_VERSION, parts ?? false, part, units].join(' ');
}

type ChangedItem = (ItemWithUnits & Pick<IndexedFile, 'isAnother'>) | Skipped;

/** The files that have to be read. Unless a unit is given, each keeps the one that it had, even if it was moved. */
function changedAmong(
  items: (MeshItem | Skipped)[],
  known: Map<string, KnownFile>,
  paths: RealPaths,
  options: RunOptions,
): ChangedItem[] {
  const numbersBefore = new Set([...known.values()].map(({ identity }) => fileNumber(identity)));
  const numbersNow = new Set(items.flatMap((item) => (isSkipped(item) ? [] : (item.place?.identity ?? []))));
  const withUnits = new Map<string | null | undefined, KnownFile>(
    [...known.values()].filter(({ units }) => units).map((file) => [file.identity, file]),
  );
  return items.flatMap((item): ChangedItem[] => {
    if (isSkipped(item)) return [item];
    const file = known.get(paths.ofFile(item.path));
    const earlier = file ?? (withUnits.size > 0 && item.place ? withUnits.get(identityOf(item.place)) : undefined);
    const own = { ...item, units: options.units ?? earlier?.units };
    const [before, now] = [fileNumber(file?.identity), item.place?.identity];
    // Files with the same bytes, or with the same stamp, may have changed places. Some drives renumber every file.
    const isAnother = before !== undefined && before !== now && (numbersBefore.has(now) || numbersNow.has(before));
    return file?.stamp === stampOf(own, options) && !isAnother ? [] : [{ ...own, isAnother }];
  });
}

async function readChanged(
  changed: ChangedItem[],
  options: RunOptions,
  store: (files: IndexedFile[]) => void,
): Promise<Skipped[]> {
  const skipped: Skipped[] = [];
  const batch: IndexedFile[] = [];
  let index = 0;
  let storedAt = performance.now();
  for await (const results of processFiles(changed, searchableTask(options), options)) {
    const item = changed[index++];
    skipped.push(...results.filter(isSkipped));
    const meshes = results.filter((result): result is Described => !isSkipped(result));
    const facts = isSkipped(item)
      ? { stamp: '' }
      : { stamp: stampOf(item, options), identity: item.place && identityOf(item.place), isAnother: item.isAnother };
    batch.push({ path: item.path, ...facts, meshes });
    if (batch.length < FILES_A_TRANSACTION && performance.now() - storedAt < MILLISECONDS_A_TRANSACTION) continue;
    store(batch.splice(0));
    storedAt = performance.now();
  }
  store(batch);
  return skipped;
}

async function labelsFor(roots: string[], options: IndexOptions) {
  if (!options.labels?.length && !options.folderLabels) return { items: [], strays: [], notes: [] };
  if (roots.length !== 1)
    throw new MeshkindError('BAD_OPTION', 'labels are for one folder at a time; index the others apart');
  return listDataset(roots[0], options);
}

/** Learning is mostly the threads' work and only this thread can write, so `writes` are done while it would wait. */
async function learnAlongside(ranker: LibraryRanker, options: RunOptions, writes: (() => void)[]): Promise<void> {
  // With their table loaded, the first tasks are handed out before the first write begins.
  await import('../workers/compute-tasks.js');
  const writeInTurn = async () => {
    for (const write of writes) await setImmediate().then(write);
  };
  // Neither may be left running when the library is closed.
  for (const outcome of await Promise.allSettled([writeInTurn(), ranker.update(hostFor(options))]))
    if (outcome.status === 'rejected') throw outcome.reason;
}

export async function updateLibrary(
  inputs: string | string[],
  library: string,
  options: IndexOptions,
): Promise<Indexing> {
  const roots = [inputs].flat();
  if (!roots.every((root) => typeof root === 'string'))
    throw new MeshkindError('BAD_OPTION', 'a library holds files; give paths');
  if (options.scene) throw new MeshkindError('BAD_OPTION', 'a library holds files or their parts; leave out scene');
  await claimOutput(library, 'library', [roots, options.labels]);
  const labels = await labelsFor(roots, options);
  for (const note of labels.notes) options.onWarning?.(note);
  const items = distinctFiles(await expandInputs(roots));
  return withLibrary(library, true, async (database) => {
    const paths = new RealPaths();
    const scope = paths.locate(
      roots,
      items.filter((item) => !isSkipped(item)),
    );
    const placement = new FolderReading(database, paths, scope.roots, new Set(scope.files.keys()));
    const known = knownFiles(database);
    const changed = changedAmong(items, known, paths, options);
    const unread = await readChanged(changed, options, (files) => {
      storeFiles(database, files, paths);
      placement.followMoves(files.map(({ path }) => paths.ofFile(path)));
    });
    const skipped = [
      ...unread,
      ...labels.strays.filter(({ error }) => options.labels?.length || error.code !== 'BAD_DATASET'),
    ];
    const report = placement.finish(
      [...known.keys()].filter((file) => !scope.files.has(file) && isUnder(file, scope.roots)),
    );

    const origin = options.labels?.length ? 'table' : 'folder';
    const given = labels.items.map(({ path, label }) => ({ path: paths.ofFile(path), label, origin }) as const);
    const label = () => {
      const { spared } = inTransaction(database, () => writeLabels(database, given));
      if (spared > 0)
        options.onWarning?.(`Kept ${counted(spared, 'label')} that you gave, in place of a folder's name.`);
    };
    for (const entry of skipped) options.onSkipped?.(entry);
    await learnAlongside(new LibraryRanker(database, library), options, [
      label,
      () => indexSketches(database),
      () => updateWords(database),
    ]);
    return {
      ...countEntries(database),
      read: changed.filter((item) => !isSkipped(item)).length,
      unchanged: items.length - changed.length,
      ...report,
      skipped,
    };
  });
}
