// Works out which files are spares. It changes nothing.
import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { groupBy } from '../../base/arrays.js';
import { isSkipped, type Skipped, skipped } from '../../base/errors.js';
import { fileError } from '../file-error.js';
import { splitPartName } from '../inputs/items.js';
import { fileChunks, hashOf, isWithin } from '../inputs/sources.js';
import type { RunOptions } from '../run/options.js';
import { alignItems } from '../run/prover.js';
import { labelsUnder } from '../store/library/contents.js';
import { pageLibraryPath } from '../store/library/page-library.js';
import { chooseSpares, type KeptAndSpare, type TidyCandidate, type TidyChoice } from './choose.js';
import { companionsKey } from './contents.js';
import { extrasIn, isCadSource } from './extras.js';
import { type LooseFile, listLooseFiles, openKeptFolder, type TidyFolder } from './files.js';
import { References } from './references.js';

export interface PlanOptions extends RunOptions {
  /** Folders whose files all stay, and are preferred to their copies. They may lie outside the tidied folder. */
  keep?: string | string[];
  /** Libraries whose labels count, beside those of the page's own. */
  library?: string | string[];
}

export interface TidyPlan {
  /** The largest comes first. */
  pairs: KeptAndSpare[];
  /** Copies that stay beside another, and why. */
  kept: [TidyCandidate, string][];
  meshes: number;
  skipped: Skipped[];
}

/** A member of a group of one shape, against the group's first. */
type Alike = { path: string; scale: number; mirrored: boolean };
export type FindAlike = (
  paths: string[],
) => Promise<{ groups: { members: Alike[] }[]; meshes: number; skipped: Skipped[] }>;

/** Sizes this close are worth a proof; the proof decides. */
const SAME_SIZE = 1.005;

/** A variant may have copies of its own. */
function bySizeAndHand(members: Alike[]): Alike[][] {
  return groupBy(members, ({ mirrored }) => mirrored).flatMap((ofOneHand) => {
    const sets: Alike[][] = [];
    for (const member of ofOneHand.toSorted((a, b) => a.scale - b.scale)) {
      const last = sets.at(-1);
      if (last && member.scale <= SAME_SIZE * last[last.length - 1].scale) last.push(member);
      else sets.push([member]);
    }
    return sets;
  });
}

/** By real path: `library part label` for each label that the file or a part of it has. */
async function labelsByFile(folders: TidyFolder[], given: string[]) {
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

/** Runs every set's choice side by side, so that their proofs fill the workers. */
async function chooseAll(sets: TidyCandidate[][], options: RunOptions, failures: Skipped[]): Promise<TidyChoice[]> {
  const runs = sets.map(chooseSpares).map((choosing) => ({ choosing, step: choosing.next() }));
  for (let open = runs; ; ) {
    open = open.filter(({ step }) => !step.done);
    if (open.length === 0) return runs.map(({ step }) => step.value as TidyChoice);
    const proofs = await alignItems(
      open.map(({ step }) => step.value as KeptAndSpare),
      { ...options, tolerance: undefined },
    );
    for (const [index, run] of open.entries()) run.step = run.choosing.next(proofs[index]);
    for (const proof of proofs) if (isSkipped(proof)) failures.push(proof);
  }
}

export async function planTidy(folder: TidyFolder, findAlike: FindAlike, options: PlanOptions): Promise<TidyPlan> {
  const keptFolders = [options.keep ?? []].flat().map((given) => openKeptFolder(given, folder));
  const folders = [folder, ...keptFolders.filter(({ real }) => !isWithin(folder.real, real))];
  const labels = await labelsByFile(folders, [options.library ?? []].flat());
  const { files, skipped: failures } = await listLooseFiles(folders, keptFolders);
  const alike = await findAlike(files.map(({ path }) => path));
  const byPath = new Map(files.map((file) => [file.path, file]));
  const sets = alike.groups
    .flatMap(({ members }) => bySizeAndHand(members))
    .map((members) => members.map(({ path }) => byPath.get(path) as LooseFile))
    .filter((set) => set.length > 1 && set.some(({ isProtected }) => !isProtected));

  const references = new References(files.map(({ real }) => real));
  if (sets.length > 0) for (const each of folders) references.scan(each);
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
  const choices = await chooseAll(examined, options, failures);
  if (sets.length > 0) options.onProgress?.({ stage: 'checking', done: sets.length, total: sets.length });

  const pairs = choices.flatMap(({ spares }) => [...spares].map(([spare, keeper]): KeptAndSpare => [keeper, spare]));
  const largestFirst = (a: LooseFile, b: LooseFile) => b.size - a.size || (a.path < b.path ? -1 : 1);
  return {
    pairs: pairs.sort(([, a], [, b]) => largestFirst(a, b)),
    kept: choices.flatMap(({ kept }) => [...kept]).sort(([a], [b]) => largestFirst(a, b)),
    meshes: alike.meshes,
    skipped: groupBy([...failures, ...alike.skipped, ...references.skipped], ({ path }) => path).map(
      ([first]) => first,
    ),
  };
}
