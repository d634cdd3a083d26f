// Moves spares into the hidden folder, and back. A file is only ever renamed or linked, so at every moment it is whole
// in one place or the other, and where it lies is all that undoing needs to know.
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import { isClutter } from '../../formats/archive-names.js';
import { fileError } from '../file-error.js';
import { locationOf } from '../inputs/find-meshes.js';
import { fileChunks, hashOf } from '../inputs/sources.js';
import type { RunOptions } from '../run/options.js';
import { areIdentical, type KeptAndSpare, type TidyCandidate } from './choose.js';
import { companionsKey, sameFolderKey } from './contents.js';
import { HOLDING_FOLDER, shownIn, type TidyFolder } from './files.js';

const MANIFEST = 'manifest.json';
const FILES = 'files';

/** Paths are from the tidied folder, so that it may move. */
interface ManifestEntry {
  path: string;
  keeps: string;
  bytes: number;
  sha256: string;
}

function statsAt(path: string) {
  return lstatSync(path, { bigint: true, throwIfNoEntry: false });
}

/** A link in its place could lead anywhere, so it counts as empty. */
function entriesOf(folder: string) {
  return statsAt(folder)?.isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
}

function filesUnder(folder: string, inner = ''): string[] {
  return entriesOf(join(folder, inner)).flatMap((entry) => {
    if (isClutter(entry.name)) return [];
    return entry.isDirectory() ? filesUnder(folder, join(inner, entry.name)) : join(inner, entry.name);
  });
}

function removeEmptyFolders(folder: string): void {
  for (const entry of entriesOf(folder)) if (entry.isDirectory()) removeEmptyFolders(join(folder, entry.name));
  rmdirSync(folder);
}

/** Clears away a run that holds no file. What cannot be cleared does no harm. */
function clearIfEmpty(run: string): void {
  try {
    if (filesUnder(join(run, FILES)).length > 0) return;
    rmSync(join(run, MANIFEST), { force: true });
    removeEmptyFolders(run);
    rmdirSync(dirname(run));
  } catch {}
}

/** Makes a dated folder, with its manifest, before anything moves. */
function startRun({ given, real }: TidyFolder, pairs: KeptAndSpare[]): string {
  const holding = join(real, HOLDING_FOLDER);
  const date = new Date().toISOString();
  const run = join(holding, date.replaceAll(':', '-'));
  const spares = pairs.map(
    ([kept, { inner, size, hash }]): ManifestEntry => ({
      path: inner,
      keeps: relative(real, kept.real),
      bytes: size,
      sha256: Buffer.from(hash, 'base64').toString('hex'),
    }),
  );
  try {
    mkdirSync(holding, { recursive: true });
    if (!statsAt(holding)?.isDirectory()) throw new Error('it is a link; remove it');
    // A spare may come from a folder that others cannot read.
    mkdirSync(run, { mode: 0o700 });
    const manifest = JSON.stringify({ version: 1, date, spares }, null, 2);
    writeFileSync(join(run, MANIFEST), `${manifest}\n`, { flag: 'wx', flush: true });
    return run;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') clearIfEmpty(run);
    throw fileError(error, 'write', join(given, HOLDING_FOLDER));
  }
}

/** Never replaces a file: a hard link fails on an existing name, where a rename would not. */
function moveBack(held: string, home: string): void {
  const [there, own] = [statsAt(home), statsAt(held)];
  // A kill between the link and the unlink leaves one file under both names.
  const isLinked = there && own && there.ino !== 0n && there.ino === own.ino && there.dev === own.dev;
  if (there && !isLinked) throw new MeshkindError('UNWRITABLE', `another file has its name, so it stays at ${held}`);
  if (!there) {
    mkdirSync(dirname(home), { recursive: true });
    try {
      linkSync(held, home);
    } catch (error) {
      // Not every file system has hard links.
      if (statsAt(home)) throw error;
      renameSync(held, home);
      return;
    }
  }
  unlinkSync(held);
}

function hasSameStamp({ real, place }: TidyCandidate): boolean {
  const stats = statsAt(real);
  const now = stats?.isFile() ? locationOf(place.file, place.root, stats) : undefined;
  return now?.identity === place.identity && now.stamp === place.stamp;
}

async function hasSameCompanions(file: TidyCandidate): Promise<boolean> {
  return file.companions === sameFolderKey(file) || file.companions === (await companionsKey(file, false));
}

/** Checks the pair before the move, and again after it, when no other run can take the spare for the one that stays. */
async function setAside([kept, spare]: KeptAndSpare, held: string): Promise<void> {
  const changed = new MeshkindError('UNWRITABLE', `it or ${kept.path} changed meanwhile, so it stays; run again`);
  const isAsProved = async (file: TidyCandidate, path: string) =>
    (await hashOf(fileChunks(path)).catch(() => undefined)) === file.hash;
  if (!hasSameStamp(kept) || !hasSameStamp(spare) || !(await isAsProved(kept, kept.real))) throw changed;
  if (!(await hasSameCompanions(kept)) || (areIdentical(kept, spare) && !(await hasSameCompanions(spare))))
    throw changed;
  mkdirSync(dirname(held), { recursive: true });
  renameSync(spare.real, held);
  if ((await isAsProved(spare, held)) && hasSameStamp(kept)) return;
  moveBack(held, spare.real);
  throw changed;
}

/** Gives the pairs whose spare was moved, and the dated folder if there are any. */
export async function moveSpares(folder: TidyFolder, pairs: KeptAndSpare[], { signal, onProgress }: RunOptions) {
  const moved: KeptAndSpare[] = [];
  const failures: Skipped[] = [];
  if (pairs.length === 0) return { moved, skipped: failures, holding: undefined };
  const run = startRun(folder, pairs);
  try {
    for (const [done, pair] of pairs.entries()) {
      onProgress?.({ stage: 'moving', done, total: pairs.length });
      signal?.throwIfAborted();
      await setAside(pair, join(run, FILES, pair[1].inner)).then(
        () => moved.push(pair),
        (error) => failures.push(skipped(pair[1].path, fileError(error, 'write'))),
      );
    }
    onProgress?.({ stage: 'moving', done: pairs.length, total: pairs.length });
  } finally {
    clearIfEmpty(run);
  }
  const holding = moved.length > 0 ? shownIn(folder, relative(folder.real, run)) : undefined;
  return { moved, skipped: failures, holding };
}

/** A manifest that is damaged or gone costs only the names of the files that stayed. */
function keptByPath(run: string): Map<string, string> {
  try {
    const spares: ManifestEntry[] = JSON.parse(readFileSync(join(run, MANIFEST), 'utf8')).spares;
    return new Map(spares.map(({ path, keeps }) => [path, `${keeps}`]));
  } catch {
    return new Map();
  }
}

function subfoldersOf(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

function runsOf(tidied: string): string[] {
  return subfoldersOf(join(tidied, HOLDING_FOLDER)).map((date) => join(tidied, HOLDING_FOLDER, date));
}

/** The runs on a folder and on any inside it, each with the path from `root` of the folder that it tidied. */
function runsUnder(root: string, base = ''): { run: string; base: string }[] {
  const inside = subfoldersOf(join(root, base))
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => {
      try {
        return runsUnder(root, join(base, name));
      } catch {
        // A folder that cannot be read was not tidied by this user.
        return [];
      }
    });
  return [...runsOf(join(root, base)).map((run) => ({ run, base })), ...inside];
}

/** What all runs have set aside. */
export function countHeld(folder: TidyFolder): { files: number; bytes: number } {
  const held = runsUnder(folder.real).flatMap(({ run }) =>
    filesUnder(join(run, FILES)).map((inner) => join(run, FILES, inner)),
  );
  return { files: held.length, bytes: held.reduce((total, path) => total + Number(statsAt(path)?.size ?? 0), 0) };
}

/** The nearest folder above that has a hidden folder of its own, which may hold files from this one. */
function tidiedAbove(folder: string): string | undefined {
  const above = dirname(folder);
  if (above === folder) return undefined;
  return existsSync(join(above, HOLDING_FOLDER)) ? above : tidiedAbove(above);
}

/** Puts back what every run in the folder set aside, the latest first. */
export function restoreSpares(folder: TidyFolder, { signal, onWarning }: RunOptions) {
  const above = tidiedAbove(folder.real);
  if (above) onWarning?.(`${above} was tidied too; undo that folder to put back what was set aside there`);
  const restored: { path: string; keeps: string | null; bytes: number }[] = [];
  const failures: Skipped[] = [];
  try {
    const runs = runsUnder(folder.real).sort((a, b) => (basename(a.run) < basename(b.run) ? 1 : -1));
    for (const { run, base } of runs) {
      const kept = keptByPath(run);
      for (const inner of filesUnder(join(run, FILES))) {
        signal?.throwIfAborted();
        const [held, path, keeps] = [join(run, FILES, inner), shownIn(folder, join(base, inner)), kept.get(inner)];
        try {
          const bytes = lstatSync(held).size;
          moveBack(held, join(folder.real, base, inner));
          restored.push({ path, keeps: keeps === undefined ? null : shownIn(folder, join(base, keeps)), bytes });
        } catch (error) {
          failures.push(skipped(path, fileError(error, 'write')));
        }
      }
      clearIfEmpty(run);
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw fileError(error, 'read', shownIn(folder, HOLDING_FOLDER));
  }
  return { restored: restored.sort((a, b) => b.bytes - a.bytes), skipped: failures };
}
