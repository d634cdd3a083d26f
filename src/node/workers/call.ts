// The one way to call a worker. A program is a table of functions, and a call takes its types from that table.
import { MessageChannel, parentPort, threadId, workerData } from 'node:worker_threads';
import { replyTo } from '../../base/reply.js';
import { totalBytes } from '../machine.js';
import { type Limits, type Program, type Worker, WorkerPool } from './pool.js';
import { borrowPool, lendPool, type Runner } from './relay.js';
import { startProcess, startThread } from './spawn.js';

type TaskTable<Table> = Record<keyof Table, (input: never) => unknown>;
type Call<Table> = { name: keyof Table; input: unknown; folder: string };

/** The share of the machine's memory, or of the container's, that running tasks may claim together. */
const MEMORY_SHARE = 0.5;

function spawn({ entry, runsIn }: Program): Worker {
  if (runsIn === 'process') return startProcess(entry);
  const { port1, port2 } = new MessageChannel();
  lendPool(ownPool, port1);
  return startThread(entry, { workerData: { meshkindPool: port2 }, transferList: [port2] });
}

const ownPool = new WorkerPool(spawn, MEMORY_SHARE * totalBytes());
const pool: Runner = workerData?.meshkindPool ? borrowPool(workerData.meshkindPool, threadId) : ownPool;

/** The caller's side of the module at `entry`, which passes `Table` to `serveTasks`. */
export function workersOf<Table extends TaskTable<Table>>(entry: URL, runsIn: Program['runsIn']) {
  const program = { entry: entry.href, runsIn };
  return {
    call: <Name extends keyof Table>(name: Name, input: Parameters<Table[Name]>[0], limits: Limits) =>
      pool.run(program, { name, input, folder: process.cwd() }, limits) as Promise<Awaited<ReturnType<Table[Name]>>>,
    /** Starts a worker now, so that it is ready when other work is done. */
    warm: () => ownPool.warm(program),
  };
}

/** The worker's side: answers each call with the function of that name. */
export function serveTasks<Table extends TaskTable<Table>>(table: Table): void {
  const answer = ({ name, input, folder }: Call<Table>) =>
    replyTo(() => {
      // The caller may have moved since a child process started, and its paths may be relative.
      if (!parentPort) process.chdir(folder);
      return table[name](input as never);
    });
  parentPort?.on('message', async (call) => parentPort?.postMessage(await answer(call)));
  // The callback swallows the error of a parent that has gone; this process then ends by itself.
  if (!parentPort) process.on('message', async (call: Call<Table>) => process.send?.(await answer(call), () => {}));
}
