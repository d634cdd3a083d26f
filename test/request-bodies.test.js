import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { range } from '../src/base/arrays.js';
import { BODY_LIMITS } from '../src/server/bodies.js';
import { sizeLimit } from '../src/server/http.js';

const MEGABYTE = 2 ** 20;
const NEVER = 2 ** 30;

async function until(condition) {
  while (!condition()) await setTimeout(5);
}

/** A server with room for 4 MB, whose route answers with the body's size once `work` is done. */
async function serving(t, limits, work = () => {}) {
  const seen = { requests: 0, held: 0, mostHeld: 0 };
  const count = (_, next) => {
    seen.requests++;
    return next();
  };
  const limit = sizeLimit(8 * MEGABYTE, '', {
    ...BODY_LIMITS,
    budget: 4 * MEGABYTE,
    periodMilliseconds: NEVER,
    ...limits,
  });
  const app = new Hono().post('/', count, limit, async (c) => {
    const { byteLength } = await c.req.arrayBuffer();
    seen.mostHeld = Math.max(seen.mostHeld, ++seen.held);
    await work(seen);
    seen.held--;
    return c.json(byteLength);
  });
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    seen,
    post: (body) => fetch(url, { method: 'POST', body, duplex: 'half', headers: { Connection: 'close' } }),
    /** Announces the largest body, and sends one byte of it. */
    async stall() {
      const before = seen.requests;
      const client = request(url, { method: 'POST', headers: { 'Content-Length': 8 * MEGABYTE } });
      const status = new Promise((resolve) => client.on('response', ({ statusCode }) => resolve(statusCode)));
      client.on('error', () => {}).write('x');
      await until(() => seen.requests > before);
      return { status, leave: () => client.destroy() };
    },
  };
}

test('of many bodies at once only a few are held, and all are answered', async (t) => {
  const { post, seen } = await serving(t, {}, (now) => until(() => now.requests === 20 && now.mostHeld >= 2));
  const body = new Uint8Array(1.5 * MEGABYTE);
  // Every other one does not state its length.
  const answers = await Promise.all(range(20).map((at) => post(at % 2 ? body : new Blob([body]).stream())));
  for (const answer of answers) assert.equal(await answer.json(), body.length);
  assert.equal(seen.mostHeld, 2);
});

test('a body that is too large is taken to its end, so that its sender hears why', async (t) => {
  const { post } = await serving(t);
  for (const at of range(10)) {
    const body = new Blob([new Uint8Array(32 * MEGABYTE)]);
    assert.equal((await post(at % 2 ? body : body.stream())).status, 413);
  }
});

test('one stalled client delays nobody', async (t) => {
  const { post, stall } = await serving(t);
  await stall();
  assert.equal(await (await post(new Uint8Array(8 * MEGABYTE))).json(), 8 * MEGABYTE);
});

test('stalled clients lose their turns', async (t) => {
  const { post, stall } = await serving(t, { periodMilliseconds: 500 });
  const stalled = [await stall(), await stall()];
  assert.equal(await (await post('')).json(), 0);
  for (const { status } of stalled) assert.equal(await status, 408);
});

test('a full line refuses more, and clients that leave give up their places', async (t) => {
  const { post, stall } = await serving(t, { waiting: 2 });
  const stalled = [await stall(), await stall(), await stall(), await stall()];
  const refused = await post('mesh');
  assert.equal(refused.status, 503);
  assert.equal((await refused.json()).error.code, 'BUSY');
  for (const { leave } of stalled.reverse()) leave();
  let answer = refused;
  while (answer.status === 503) answer = await post('mesh');
  assert.equal(await answer.json(), 4);
});
