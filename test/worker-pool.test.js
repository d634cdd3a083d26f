import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { test } from 'node:test';
import { MessageChannel, Worker } from 'node:worker_threads';
import { WorkerPool } from '../src/node/workers/pool.js';
import { borrowPool, lendPool } from '../src/node/workers/relay.js';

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

const program = { entry: 'counting', runsIn: 'thread' };
const counter = () => new Int32Array(new SharedArrayBuffer(4));

test('a worker that dies or hangs fails its task alone', async () => {
  const pool = new WorkerPool(spawn);
  await assert.rejects(pool.run(program, 'die', { jobs: 1 }), { code: 'WORKER_FAILED', message: /status 7/ });
  await assert.rejects(pool.run(program, 'hang', { jobs: 1, seconds: 0.2 }), {
    code: 'WORKER_FAILED',
    message: /gave up after 0\.2 s/,
  });
  assert.equal(await pool.run(program, counter(), { jobs: 1 }), 1);
});

test('tasks that together pass the memory budget run one at a time', async () => {
  const pool = new WorkerPool(spawn, 100);
  const task = counter();
  assert.deepEqual(
    await Promise.all([60, 60, 500, 60].map((memory) => pool.run(program, task, { jobs: 4, memory }))),
    [1, 1, 1, 1],
  );
});

/** What `count` threads would each see of `pool`. */
function borrowers(t, pool, count) {
  return Array.from({ length: count }, (_, caller) => {
    const { port1, port2 } = new MessageChannel();
    t.after(() => port2.close());
    lendPool(pool, port1);
    return borrowPool(port2, caller);
  });
}

test('threads that borrow a pool share its memory budget', async (t) => {
  const task = counter();
  const threads = borrowers(t, new WorkerPool(spawn, 100), 3);
  const running = await Promise.all(threads.map((pool) => pool.run(program, task, { jobs: 4, memory: 60 })));
  assert.deepEqual(running, [1, 1, 1]);
});

test("one thread's long task does not hold up another's, and can be stopped", async (t) => {
  const [busy, other] = borrowers(t, new WorkerPool(spawn), 2);
  const stop = new AbortController();
  const hanging = busy.run(program, 'hang', { jobs: 1, signal: stop.signal });
  assert.equal(await other.run(program, counter(), { jobs: 1 }), 1);
  stop.abort(new Error('enough'));
  await assert.rejects(hanging, /enough/);
  assert.equal(await busy.run(program, counter(), { jobs: 1 }), 1);
});

test('a task that waits behind another call stops at once, and gives back its place', async () => {
  const pool = new WorkerPool(spawn, 100);
  const [first, second] = [new AbortController(), new AbortController()];
  const hanging = pool.run(program, 'hang', { jobs: 1, memory: 60, signal: first.signal });
  const waiting = pool.run(program, counter(), { jobs: 1, memory: 60, signal: second.signal });
  second.abort(new Error('no longer wanted'));
  await assert.rejects(waiting, /no longer wanted/);
  first.abort(new Error('enough'));
  await assert.rejects(hanging, /enough/);
  assert.equal(await pool.run(program, counter(), { jobs: 1, memory: 100 }), 1);
});

test("many tasks put one listener on their caller's signal, and leave none", async (t) => {
  const own = new WorkerPool(spawn);
  for (const pool of [own, ...borrowers(t, own, 1)]) {
    const { signal } = new AbortController();
    const tasks = Array.from({ length: 12 }, () => pool.run(program, counter(), { jobs: 2, signal }));
    assert.equal(getEventListeners(signal, 'abort').length, 1);
    await Promise.all(tasks);
    assert.equal(getEventListeners(signal, 'abort').length, 0);
  }
});
