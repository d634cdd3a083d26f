// Works out which files are spares. It changes nothing.
import { groupBy } from '../../base/arrays.js';
import { isSkipped, type Skipped } from '../../base/errors.js';
import { bySizeAndHand } from '../../duplicates/find-copies.js';
import { isWithin } from '../inputs/sources.js';
import type { RunOptions } from '../run/options.js';
import { alignItems } from '../run/prover.js';
import { chooseSpares, type KeptAndSpare, type TidyCandidate, type TidyChoice } from './choose.js';
import { examineSets, labelsByFile } from './examine.js';
import { type LooseFile, listLooseFiles, openKeptFolder, type TidyFolder } from './files.js';
import { References } from './references.js';

export interface PlanOptions extends RunOptions {
  /** Folders whose files all stay, and are preferred to their copies. They may lie outside the tidied folder. */
  keep?: string | string[];
  /** The real paths of single files that stay, and are preferred to their copies. */
  keepFiles?: string[];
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
  const { files, skipped: failures } = await listLooseFiles(folders, keptFolders, new Set(options.keepFiles));
  const alike = await findAlike(files.map(({ path }) => path));
  const byPath = new Map(files.map((file) => [file.path, file]));
  // A variant may have copies of its own.
  const sets = alike.groups
    .flatMap(({ members }) => bySizeAndHand(members.map((copy) => ({ copy }))))
    .map((members) => members.map(({ copy: { path } }) => byPath.get(path) as LooseFile))
    .filter((set) => set.length > 1 && set.some(({ isProtected }) => !isProtected));

  const references = new References(files.map(({ real }) => real));
  if (sets.length > 0) for (const each of folders) references.scan(each);
  const choices = await chooseAll(
    await examineSets(sets, { labels, references, failures }, options),
    options,
    failures,
  );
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
