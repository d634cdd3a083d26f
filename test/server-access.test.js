import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { tokenOnly, usersOfConnection } from '../src/server/token.js';
import { launchBrowser, needsBrowser } from './support/browser.js';
import { CLI, folderWith, meshkind } from './support/files.js';
import { brick, cylinder } from './support/meshes.js';
import { startServer } from './support/server.js';

const FILES = { 'meshes/brick.stl': brick, 'meshes/can.stl': cylinder };
const onLinux = { skip: process.platform !== 'linux' };
const statusOf = async (url, init) =>
  (await fetch(url, { redirect: 'manual', headers: { Connection: 'close' }, ...init })).status;

async function serving(t, cwd, args = [], env = {}) {
  const server = await startServer(cwd, ['meshes', ...args], env, { withToken: true });
  t.after(server.stop);
  return server;
}

test('by default nothing is read or changed without the printed token', async (t) => {
  const server = await serving(t, folderWith(FILES), [], { MESHKIND_TOKEN: '' });
  const [{ id }] = await server.settled();
  for (const path of [
    '',
    '?token=',
    '?ticket=',
    'icon.svg',
    'api/meshes',
    `api/meshes/${id}/surface`,
    'api/labels.csv',
  ])
    assert.equal(await statusOf(`${server.url}/${path}`), 401, path);
  const body = JSON.stringify({ labels: [{ id, label: 'x' }] });
  assert.equal(await statusOf(`${server.url}/api/labels`, { method: 'PUT', body }), 401);
  assert.equal((await server.settled())[0].label, null);
  assert.equal(await statusOf(`${server.url}/api/meshes?token=${server.token}`), 200);
});

test('a token can be chosen, or dropped on loopback', async (t) => {
  const cwd = folderWith(FILES);
  const env = { MESHKIND_TOKEN: 'a b&c' };
  assert.equal((await serving(t, cwd, [], env)).token, 'a b&c');
  const open = await serving(t, cwd, ['--no-token'], env);
  assert.equal(open.address, `${open.url}/`);
  assert.equal(await statusOf(`${open.url}/api/meshes`), 200);
  const { status, stderr } = await meshkind(cwd, 'serve meshes --library page.library --host 0.0.0.0 --no-token');
  assert.equal(status, 2);
  assert.match(stderr, /needs a token/);
});

test('the ticket with which a browser is started is good for one visit', async (t) => {
  const app = new Hono().use(tokenOnly('secret', 'once')).get('*', (c) => c.text('inside'));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  assert.equal(await statusOf(`${url}/?ticket=other`), 401);
  assert.equal(await statusOf(`${url}/api/status?ticket=once`), 401);
  const visits = await Promise.all([1, 2, 3].map(() => statusOf(`${url}/?ticket=once`)));
  assert.deepEqual(visits.sort(), [302, 401, 401]);
});

test("a connection's user is the one at the client's end", () => {
  const table = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1D24 0100007F:9C40 01 00000000:00000000 00:00000000 00000000  1000        0 11 1
   1: 0100007F:9C40 0100007F:1D24 01 00000000:00000000 00:00000000 00000000  1001        0 12 1
   2: 0100007F:9C41 0100007F:1D24 05 00000000:00000000 03:00000000 00000000     0        0 0 1\n`;
  assert.deepEqual(usersOfConnection(table, 40000, 7460), [1001]);
  // A closed connection is listed as root's.
  assert.deepEqual(usersOfConnection(table, 40001, 7460), []);
});

test('an open page keeps its labels through a restart, until the new address is opened', needsBrowser, async (t) => {
  const cwd = folderWith(FILES);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const tabs = await browser.newContext();
  tabs.setDefaultTimeout(90_000);
  const first = await serving(t, cwd);
  await first.settled();
  const page = await tabs.newPage();
  await page.goto(first.address);
  assert.equal(page.url(), `${first.url}/`);
  await page.locator('.grid .tile').filter({ hasText: 'can' }).click();
  await first.stop();
  const second = await serving(t, cwd, ['--port', first.port]);
  assert.notEqual(second.token, first.token);
  await page.keyboard.type('tin\n');
  await page.getByText(/new token.*1 label is waiting to be saved/).waitFor();
  await (await tabs.newPage()).goto(second.address);
  await page.getByText('Saved', { exact: true }).waitFor();
  assert.equal((await second.settled()).find(({ path }) => path === 'can.stl').label, 'tin');
});

test("the usual library is its owner's alone, even one that was not", onLinux, async (t) => {
  const cwd = folderWith(FILES);
  const start = async () => {
    const child = spawn(process.execPath, [CLI, 'serve', 'meshes', '--port', '0', '--json', '--no-cache'], {
      cwd,
      env: { ...process.env, XDG_DATA_HOME: join(cwd, 'data') },
    });
    t.after(() => child.kill('SIGKILL'));
    const [line] = await once(createInterface(child.stdout), 'line');
    child.kill('SIGKILL');
    await once(child, 'close');
    return JSON.parse(line).library;
  };
  const library = await start();
  const modes = () => ({ folder: statSync(dirname(library)).mode & 0o777, file: statSync(library).mode & 0o777 });
  assert.deepEqual(modes(), { folder: 0o700, file: 0o600 });
  chmodSync(dirname(library), 0o755);
  chmodSync(library, 0o644);
  await start();
  assert.deepEqual(modes(), { folder: 0o700, file: 0o600 });
});
