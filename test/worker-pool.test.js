import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { WorkerPool } from '../dist/node/worker-pool.js';

/** Dies, hangs, or answers with how many tasks were running beside its own. */
const PROGRAM = `const { parentPort } = require('node:worker_threads');
parentPort.on('message', (task) => {
  if (task === 'die') process.exit(7);
  while (task === 'hang');
  const running = Atomics.add(task, 0, 1) + 1;
  setTimeout(() => {
    Atomics.sub(task, 0, 1);
    parentPort.postMessage({ result: running });
  }, 20);
});`;

function spawn() {
  const thread = new Worker(PROGRAM, { eval: true });
  return {
    events: thread,
    send: (task) => thread.postMessage(task),
    hold: (held) => (held ? thread.ref() : thread.unref()),
    stop: () => thread.terminate(),
  };
}

const counter = () => new Int32Array(new SharedArrayBuffer(4));

test('a worker that dies or hangs fails its task alone', async () => {
  const pool = new WorkerPool(spawn);
  await assert.rejects(pool.run('die', { jobs: 1 }), { code: 'WORKER_FAILED', message: /status 7/ });
  await assert.rejects(pool.run('hang', { jobs: 1, seconds: 0.2 }), { code: 'WORKER_FAILED', message: /gave up/ });
  assert.equal(await pool.run(counter(), { jobs: 1 }), 1);
});

test('tasks that together pass the memory budget run one at a time', async () => {
  const pool = new WorkerPool(spawn, 100);
  const task = counter();
  assert.deepEqual(
    await Promise.all([60, 60, 500, 60].map((memory) => pool.run(task, { jobs: 4, memory }))),
    [1, 1, 1, 1],
  );
});
