// Finds a served folder's duplicates, and tidies it.
import { statSync } from 'node:fs';
import { groupBy, sum } from '../../base/arrays.js';
import { collect } from '../../base/async.js';
import { isSkipped, type Skipped } from '../../base/errors.js';
import { findDuplicates } from '../../duplicates/find-duplicates.js';
import type { RunOptions } from '../../node/run/options.js';
import { processFiles } from '../../node/run/process-files.js';
import { proverFor, type Readable } from '../../node/run/prover.js';
import { RealPaths } from '../../node/store/library/real-paths.js';
import { openFolder } from '../../node/tidy/files.js';
import { countHeld, moveSpares, restoreSpares } from '../../node/tidy/holding.js';
import { type FindAlike, planTidy } from '../../node/tidy/plan.js';
import type { FoundDuplicates, ServedFile, ServedPlan, TidyMoves } from '../duplicates-wire.js';

type Served = Readable & { id: string };

function fileOf({ id, path, item }: Served): ServedFile {
  const stats = item.place && statSync(item.place.file, { throwIfNoEntry: false });
  return { id, path, bytes: item.size, modified: stats?.mtime.toISOString() ?? null };
}

/** For the meshes whose count no proof of a copy has given. */
async function countTriangles(meshes: Served[], options: RunOptions): Promise<Map<Served, number | undefined>> {
  const results = await collect(
    processFiles(
      meshes.map(({ item }) => item),
      { kind: 'inspect' },
      { ...options, parts: false, onProgress: undefined },
    ),
  );
  return new Map(results.map(([facts], index) => [meshes[index], isSkipped(facts) ? undefined : facts.triangles]));
}

export async function servedDuplicates(meshes: Served[], options: RunOptions): Promise<FoundDuplicates> {
  const skipped: Skipped[] = [];
  const { groups, near } = await findDuplicates(meshes, proverFor(options), options, (failure) =>
    skipped.push(failure),
  );
  // A group of identical files was never aligned.
  const unaligned = groups.flatMap(([{ mesh, copy }]) => (copy.triangles === undefined ? mesh : []));
  const counts = await countTriangles(
    [...new Set([...unaligned, ...near.flatMap(({ meshes: pair }) => pair)])],
    options,
  );
  const countedFileOf = (mesh: Served) => ({ ...fileOf(mesh), triangles: counts.get(mesh) });
  return {
    groups: groups.map((members) => ({
      members: members.map(({ mesh, copy, identicalTo, copyOf }) => ({
        ...fileOf(mesh),
        ...copy,
        triangles: copy.triangles ?? counts.get(members[0].mesh),
        identicalTo: identicalTo?.id,
        copyOf: copyOf?.id,
      })),
    })),
    near: near
      .sort((a, b) => a.match.deviation - b.match.deviation)
      .map(({ meshes: [a, b] }) => [countedFileOf(a), countedFileOf(b)]),
    skipped,
    checked: new Date().toISOString(),
  };
}

export interface TidyInput {
  root: string;
  library: string;
  /** The whole files among the duplicates, each with the number of its group and its path on disk. */
  files: { id: string; path: string; file: string; group: number; scale: number; mirrored: boolean }[];
  keep: string[];
}

/** The groups only say where to look. Each pair is read and proved again, as the files are now. */
async function planOf({ root, library, files, keep }: TidyInput, options: RunOptions) {
  const paths = new RealPaths();
  const byRealPath = new Map(files.map((each) => [paths.ofFile(each.file), each]));
  const findAlike: FindAlike = async (loose) => {
    const members = loose.flatMap((path) => {
      const known = byRealPath.get(paths.ofFile(path));
      return known ? [{ ...known, path }] : [];
    });
    return {
      groups: groupBy(members, ({ group }) => group).map((each) => ({ members: each })),
      meshes: loose.length,
      skipped: [],
    };
  };
  const [folder, kept] = [openFolder(root), new Set(keep)];
  const keepFiles = [...byRealPath].flatMap(([real, { id }]) => (kept.has(id) ? real : []));
  const plan = await planTidy(folder, findAlike, { ...options, parts: false, library, keepFiles });
  return {
    ...plan,
    folder,
    servedAs: ({ real }: { real: string }) => byRealPath.get(real) as TidyInput['files'][number],
  };
}

export async function servedPlan(input: TidyInput, options: RunOptions): Promise<ServedPlan> {
  const { pairs, kept, skipped, folder, servedAs } = await planOf(input, options);
  return {
    spares: pairs.map(([keeper, spare]) => ({
      id: servedAs(spare).id,
      path: servedAs(spare).path,
      keeps: servedAs(keeper).path,
      bytes: spare.size,
    })),
    kept: kept.map(([file, reason]) => ({ id: servedAs(file).id, reason })),
    held: countHeld(folder),
    skipped,
  };
}

/** Moves those of the agreed `spares` that are spares still, and names the rest. */
export async function applyPlan(input: TidyInput & { spares: string[] }, options: RunOptions): Promise<TidyMoves> {
  const { pairs, folder, servedAs } = await planOf(input, options);
  const agreed = new Set(input.spares);
  const chosen = pairs.filter(([, spare]) => agreed.has(servedAs(spare).id));
  const { moved, skipped } = await moveSpares(folder, chosen, options);
  const planned = new Set(chosen.map(([, spare]) => servedAs(spare).id));
  const dropped = input.files
    .filter(({ id }) => agreed.has(id) && !planned.has(id))
    .map(
      ({ path }): Skipped => ({ path, error: { code: 'UNWRITABLE', message: 'it is no longer a spare, so it stays' } }),
    );
  return { files: moved.length, bytes: sum(moved.map(([, { size }]) => size)), skipped: [...skipped, ...dropped] };
}

export function undoPlans(root: string, options: RunOptions): TidyMoves {
  const { restored, skipped } = restoreSpares(openFolder(root), options);
  return { files: restored.length, bytes: sum(restored.map(({ bytes }) => bytes)), skipped };
}
