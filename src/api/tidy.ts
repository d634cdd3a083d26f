import { sum } from '../base/arrays.js';
import { MeshkindError, type Skipped } from '../base/errors.js';
import { areIdentical, reasonToPrefer } from '../node/tidy/choose.js';
import { openFolder, type TidyFolder } from '../node/tidy/files.js';
import { moveSpares, restoreSpares } from '../node/tidy/holding.js';
import { type PlanOptions, planTidy } from '../node/tidy/plan.js';
import { duplicates } from './duplicates.js';

export interface TidyOptions extends PlanOptions {
  /** Move the spares into a hidden, dated folder. Without it nothing changes. */
  apply?: boolean;
  /** Put back every file that was moved. */
  undo?: boolean;
}

export interface Spare {
  path: string;
  /** The file that stays in its place. After `undo` it is null if the manifest was lost. */
  keeps: string | null;
  bytes: number;
  /** Whether the two have the same bytes, and why that one stays and not this. Absent after `undo`. */
  identical?: boolean;
  reason?: string;
}

export interface Tidying {
  /** What would be moved, was moved or was put back, the largest first. */
  spares: Spare[];
  bytes: number;
  /** Copies that stay beside another, since something would be lost with them. */
  kept: { path: string; bytes: number; reason: string }[];
  /** How many meshes were compared. */
  meshes: number;
  /** The folder to which `apply` moved the spares, if there were any. */
  holding?: string;
  skipped: Skipped[];
}

async function findSpares(folder: TidyFolder, options: TidyOptions): Promise<Omit<Tidying, 'bytes'>> {
  const { jobs, signal, timeLimit, units, cache, cacheMegabytes, onProgress, onWarning } = options;
  const reading = { jobs, signal, timeLimit, units, cache, cacheMegabytes, onProgress, onWarning };
  const plan = await planTidy(folder, (paths) => duplicates(paths, reading), options);
  const move = options.apply ? await moveSpares(folder, plan.pairs, options) : undefined;
  return {
    spares: (move?.moved ?? plan.pairs).map(([kept, spare]) => ({
      path: spare.path,
      keeps: kept.path,
      bytes: spare.size,
      identical: areIdentical(kept, spare),
      reason: reasonToPrefer(kept, spare),
    })),
    kept: plan.kept.map(([{ path, size }, reason]) => ({ path, bytes: size, reason })),
    meshes: plan.meshes,
    holding: move?.holding,
    skipped: [...plan.skipped, ...(move?.skipped ?? [])],
  };
}

function undoTidy(folder: TidyFolder, options: TidyOptions): Omit<Tidying, 'bytes'> {
  const { restored, skipped } = restoreSpares(folder, options);
  return { spares: restored, kept: [], meshes: 0, skipped };
}

/**
 * Finds the files of a folder with which nothing would be lost, and with `apply` sets them aside. It deletes nothing.
 *
 * ```ts
 * const { spares, bytes } = await tidy('downloads/');
 * ```
 */
export async function tidy(folder: string, options: TidyOptions = {}): Promise<Tidying> {
  if (options.apply && options.undo) throw new MeshkindError('BAD_OPTION', 'give only one of apply and undo');
  if (options.parts) throw new MeshkindError('BAD_OPTION', 'tidy moves whole files; leave out parts');
  const opened = openFolder(folder);
  const result = options.undo ? undoTidy(opened, options) : await findSpares(opened, options);
  for (const entry of result.skipped) options.onSkipped?.(entry);
  return { ...result, bytes: sum(result.spares.map(({ bytes }) => bytes)) };
}
