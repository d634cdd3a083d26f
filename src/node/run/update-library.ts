// Brings a library up to date with files and folders.

import { resolve } from 'node:path';
import { isSkipped, MeshkindError, type Skipped } from '../../base/errors.js';
import { FINGERPRINT_RECIPE } from '../../descriptors/descriptors.js';
import { READER_VERSION } from '../../formats/read.js';
import { CLEANING_VERSION } from '../../mesh/clean.js';
import { type DatasetOptions, listDataset } from '../datasets/dataset.js';
import { distinctFiles, expandInputs } from '../inputs/expand.js';
import type { MeshItem } from '../inputs/items.js';
import { withLibrary } from '../store/library/database.js';
import { countEntries } from '../store/library/entries.js';
import { GraphFile } from '../store/library/graph-file.js';
import {
  type IndexedFile,
  knownFiles,
  markMissing,
  settleMoves,
  storeFiles,
  storeLabels,
} from '../store/library/update.js';
import type { Connection } from '../store/transaction.js';
import type { Described } from '../workers/tasks/describe.js';
import { describeTask } from './describe-items.js';
import { hostFor } from './host.js';
import type { RunOptions } from './options.js';
import { processFiles } from './process-files.js';

export interface IndexOptions extends DatasetOptions, RunOptions {
  /** Label the meshes by their class folders, as `train` would. */
  folderLabels?: boolean;
}

export interface Indexing {
  /** Meshes in the library that are present, how many of those have a label, and how many labelled ones are missing. */
  meshes: number;
  labelled: number;
  missing: number;
  /** Files that were read, files that had not changed, and meshes that were found at a new path. */
  read: number;
  unchanged: number;
  moved: number;
  skipped: Skipped[];
}

/** A kill costs at most this many files' work. */
const FILES_A_TRANSACTION = 256;
/** Slow files are stored sooner, so that the page shows them as they come. */
const MILLISECONDS_A_TRANSACTION = 1000;

/** A glTF file's buffers may change while it does not, so it has no stamp that could match. */
function stampOf({ path, place, part }: MeshItem, { parts, units }: RunOptions): string {
  return /\.gltf$/i.test(path)
    ? ''
    : [place?.stamp, READER_VERSION, CLEANING_VERSION, parts ?? false, part, units].join(' ');
}

async function readChanged(
  database: Connection,
  changed: (MeshItem | Skipped)[],
  options: RunOptions,
): Promise<Skipped[]> {
  const skipped: Skipped[] = [];
  const batch: IndexedFile[] = [];
  let index = 0;
  let storedAt = performance.now();
  for await (const results of processFiles(changed, describeTask(FINGERPRINT_RECIPE, options), options)) {
    const item = changed[index++];
    skipped.push(...results.filter(isSkipped));
    const meshes = results.filter((result): result is Described => !isSkipped(result));
    batch.push({ path: item.path, stamp: isSkipped(item) ? '' : stampOf(item, options), meshes });
    if (batch.length < FILES_A_TRANSACTION && performance.now() - storedAt < MILLISECONDS_A_TRANSACTION) continue;
    storeFiles(database, batch.splice(0));
    storedAt = performance.now();
  }
  storeFiles(database, batch);
  return skipped;
}

async function labelsFor(roots: string[], options: IndexOptions) {
  if (!options.labels?.length && !options.folderLabels) return { items: [], strays: [], notes: [] };
  if (roots.length !== 1)
    throw new MeshkindError('BAD_OPTION', 'labels are for one folder at a time; index the others apart');
  return listDataset(roots[0], options);
}

/** Without `links`, the neighbour graph is left for the next search to bring up to date. */
export async function updateLibrary(
  inputs: string | string[],
  library: string,
  options: IndexOptions,
  { links }: { links: boolean },
): Promise<Indexing> {
  const roots = [inputs].flat();
  if (!roots.every((root) => typeof root === 'string'))
    throw new MeshkindError('BAD_OPTION', 'a library holds files; give paths');
  const labels = await labelsFor(roots, options);
  for (const note of labels.notes) options.onWarning?.(note);
  const items = distinctFiles(await expandInputs(roots));
  return withLibrary(library, true, async (database) => {
    const known = knownFiles(database);
    const changed = items.filter(
      (item) =>
        isSkipped(item) || !stampOf(item, options) || known.get(resolve(item.path))?.stamp !== stampOf(item, options),
    );
    const skipped = [
      ...(await readChanged(database, changed, options)),
      ...labels.strays.filter(({ error }) => options.labels?.length || error.code !== 'BAD_DATASET'),
    ];
    markMissing(database, roots, new Set(items.filter((item) => !isSkipped(item)).map(({ path }) => resolve(path))));
    const moved = settleMoves(database);
    storeLabels(database, labels.items);
    for (const entry of skipped) options.onSkipped?.(entry);
    if (links) await new GraphFile(database, library).current(hostFor(options));
    return {
      ...countEntries(database),
      read: changed.filter((item) => !isSkipped(item)).length,
      unchanged: items.length - changed.length,
      moved,
      skipped,
    };
  });
}
