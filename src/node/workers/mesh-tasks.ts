// Everything that is done to a mesh file. It runs in a child process, so that a reader that dies costs only its file.
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { ReadOptions } from '../../formats/meshes.js';
import type { MeshItem } from '../inputs/items.js';
import { describeItem, flushCache } from './tasks/describe.js';
import { inspectItem, readItem } from './tasks/read.js';

/** Takes a file and the task's settings, and gives a result for each of its meshes. */
type MeshWork<Item, Settings, Result> = (item: Item, settings: Settings) => Promise<Result[]>;

/** Most workers only describe, and start sooner without the rest. */
function onDemand<Item, Settings, Result>(
  load: () => Promise<MeshWork<Item, Settings, Result>>,
): MeshWork<Item, Settings, Result> {
  return async (item, settings) => (await load())(item, settings);
}

const MESH_TASKS = {
  describe: describeItem,
  read: readItem,
  inspect: inspectItem,
  match: onDemand(async () => (await import('./tasks/match.js')).matchItem),
  compare: onDemand(async () => (await import('./tasks/compare.js')).compareItem),
  integrals: onDemand(async () => (await import('./tasks/match.js')).integrateItem),
  sketch: onDemand(async () => (await import('./tasks/contain.js')).sketchItem),
  contain: onDemand(async () => (await import('./tasks/contain.js')).containItem),
  picture: onDemand(async () => (await import('./tasks/picture.js')).pictureItem),
  surface: onDemand(async () => (await import('./tasks/view.js')).surfaceView),
  geodesics: onDemand(async () => (await import('./tasks/view.js')).geodesicsView),
  difference: onDemand(async () => (await import('./tasks/view.js')).differenceView),
  queued: onDemand(async () => (await import('../queue/queued-task.js')).answerItem),
};

export type TaskKind = keyof typeof MESH_TASKS;
export type MeshTask<Kind extends TaskKind> = { kind: Kind } & ReadOptions & Parameters<(typeof MESH_TASKS)[Kind]>[1];
export type ItemOf<Kind extends TaskKind> = MeshItem & Parameters<(typeof MESH_TASKS)[Kind]>[0];
export type ResultOf<Kind extends TaskKind> = Exclude<Awaited<ReturnType<(typeof MESH_TASKS)[Kind]>>[number], Skipped>;
/** One file's results. */
export type ResultsOf<Kind extends TaskKind> = (ResultOf<Kind> | Skipped)[];

async function batch({ task, items }: { task: { kind: TaskKind }; items: MeshItem[] }) {
  const work = MESH_TASKS[task.kind] as MeshWork<MeshItem, object, object>;
  const results: object[][] = [];
  for (const item of items) {
    try {
      results.push(await work(item, task));
    } catch (error) {
      if (!(error instanceof MeshkindError)) throw error;
      results.push([skipped(item.path, error)]);
    }
  }
  return { results, cacheProblem: task.kind === 'describe' ? flushCache() : undefined };
}

/** Files travel in batches, which hides the cost of a message. */
export const PROCESS_TASKS = { batch };
