import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { range } from '../dist/base/arrays.js';
import { freePort, startRedis, startWorker } from '../test/support/queue.js';
import { inTurn, meanOf, megabytes, meshkind, percent, printTable, scratch, seconds } from './measure.js';

const REPEATS = 3;

/** Whole commands through the queue and on the local pool, in turn. Redis and the workers share the same cores. */
export async function queue({ data }) {
  const set = join(data, 'modelnet10');
  const cores = availableParallelism();
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const redis = await startRedis(port);
  const client = new Redis(url);
  const memory = async (field) => Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await client.info('memory'))[1]);
  const idle = await memory('used_memory');
  let runs = 0;
  const cases = [
    [1, cores, () => ['describe', set, '-o', join(scratch, 'queue.npy')]],
    [cores, 1, () => ['index', set, '-o', join(scratch, `queue-${runs++}.library`)]],
  ];
  const rows = await inTurn(cases, async ([count, jobs, args]) => {
    const workers = await inTurn(range(count), () => startWorker(url, ['--root', set, '--jobs', jobs]));
    const pairs = await inTurn(range(REPEATS), async () => [
      await meshkind(...args()),
      await meshkind(...args(), '--queue', url),
    ]);
    await Promise.all(workers.map((worker) => worker.kill('SIGTERM')));
    const [local, queued] = [0, 1].map((side) => meanOf(pairs, (pair) => pair[side].seconds));
    return [
      `\`${args()[0]}\``,
      `${count} × \`--jobs ${jobs}\``,
      seconds(local),
      seconds(queued),
      percent(local / queued, 0),
    ];
  });
  printTable(['Command', 'Workers', 'Local pool', 'Queue', 'Throughput'], rows);
  console.log(`Redis used ${megabytes(idle)} when idle, and at most ${megabytes(await memory('used_memory_peak'))}.\n`);
  client.disconnect();
  await redis.kill();
}
