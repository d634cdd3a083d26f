// Gathers all that could be lost with a file.
import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { groupBy } from '../../base/arrays.js';
import { collect } from '../../base/async.js';
import { isSkipped, type Skipped, skipped } from '../../base/errors.js';
import { fileError } from '../file-error.js';
import { splitPartName } from '../inputs/items.js';
import { fileChunks, hashOf } from '../inputs/sources.js';
import type { RunOptions } from '../run/options.js';
import { processFiles } from '../run/process-files.js';
import { labelsUnder } from '../store/library/contents.js';
import { pageLibraryPath } from '../store/library/page-library.js';
import type { TidyCandidate } from './choose.js';
import { companionsKey } from './contents.js';
import { extrasIn, isCadSource } from './extras.js';
import type { LooseFile, TidyFolder } from './files.js';
import type { References } from './references.js';

interface Surroundings {
  labels: Awaited<ReturnType<typeof labelsByFile>>;
  references: References;
  /** Takes the files that can no longer be read. */
  failures: Skipped[];
}

const DEFECTS = [
  ['flippedFaces', 'flipped faces'],
  ['doubledFaces', 'doubled faces'],
  ['boundaryEdges', 'open edges'],
  ['nonManifoldEdges', 'non-manifold edges'],
] as const;

/** By real path: `library part label` for each label that the file or a part of it has. */
export async function labelsByFile(folders: TidyFolder[], given: string[]) {
  const libraries = [...given, ...[pageLibraryPath()].filter(existsSync)];
  const labels = new Map<string, { texts: string[]; hasParts: boolean }>();
  for (const [index, library] of libraries.entries())
    for (const folder of folders)
      for (const { path, label } of await labelsUnder(library, folder.real)) {
        const { file, part } = splitPartName(path);
        const entry = labels.get(file) ?? { texts: [], hasParts: false };
        entry.texts.push(JSON.stringify([index, part, label]));
        entry.hasParts ||= part !== undefined;
        labels.set(file, entry);
      }
  return labels;
}

/** Notes the defects of each content that another could stand in for. A file that can no longer be read is dropped. */
async function withDefects(
  sets: TidyCandidate[][],
  options: RunOptions,
  failures: Skipped[],
): Promise<TidyCandidate[][]> {
  const contents = sets.map((set) => groupBy(set, ({ hash }) => hash));
  const mixed = contents.filter((set) => set.length > 1 && set.some(([{ extras }]) => !extras));
  const twins = mixed.flat().filter(([{ isCadSource }]) => !isCadSource);
  const unread = new Set<TidyCandidate>();
  const inspections = processFiles(
    twins.map(([first]) => first),
    { kind: 'inspect' },
    { ...options, onProgress: undefined },
  );
  for (const [index, [facts]] of (await collect(inspections)).entries())
    for (const file of twins[index]) {
      if (isSkipped(facts)) {
        failures.push({ ...facts, path: file.path });
        unread.add(file);
      } else if (facts.triangles === 0) {
        // Each scan is its own record, and points stand in for no surface.
        Object.assign(file, { extras: 'it is a point cloud', defects: ['missing faces'] });
      } else file.defects = DEFECTS.filter(([field]) => facts[field] > 0).map(([, name]) => name);
    }
  return sets.map((set) => set.filter((file) => !unread.has(file)));
}

export async function examineSets(
  sets: LooseFile[][],
  { labels, references, failures }: Surroundings,
  options: RunOptions,
): Promise<TidyCandidate[][]> {
  const extrasByHash = new Map<string, string | undefined>();
  const examine = async (file: LooseFile): Promise<TidyCandidate> => {
    const { real, size, isProtected, hasHardLinks } = file;
    const hash = await hashOf(fileChunks(real));
    const kind = hash + extname(real);
    if (!extrasByHash.has(kind)) extrasByHash.set(kind, await extrasIn(real, size));
    const linked = hasHardLinks ? 'it has another hard link, so moving it frees nothing' : undefined;
    return {
      ...file,
      hash,
      companions: await companionsKey(file, references.assemblies.has(real)),
      labels: labels.get(real)?.texts.sort().join() ?? '',
      hasPartLabels: labels.get(real)?.hasParts ?? false,
      isCadSource: isCadSource(real),
      pinned: isProtected ? 'it is in a folder to keep' : (references.reasonFor(real) ?? linked),
      extras: extrasByHash.get(kind),
    };
  };
  const examined: TidyCandidate[][] = [];
  for (const set of sets) {
    options.onProgress?.({ stage: 'checking', done: examined.length, total: sets.length });
    const candidates: TidyCandidate[] = [];
    for (const file of set) {
      options.signal?.throwIfAborted();
      await examine(file).then(
        (candidate) => candidates.push(candidate),
        (error) => failures.push(skipped(file.path, fileError(error, 'read'))),
      );
    }
    examined.push(candidates);
  }
  return withDefects(examined, options, failures);
}
