import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { suite, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { range, sum } from '../src/base/arrays.js';
import { collect } from '../src/base/async.js';
import { join as joinSolids } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { recipeOf } from '../src/descriptors/descriptors.js';
import { describe, listLibrary } from '../src/index.js';
import { decodeAnswers, QUEUE_NAME } from '../src/node/queue/protocol.js';
import { searchableTask } from '../src/node/run/describe-items.js';
import { processMeshes } from '../src/node/run/process-files.js';
import { connect } from '../src/node/store/sqlite.js';
import { valueFrom } from '../src/node/store/transaction.js';
import { CLI, exampleFiles, folderWith, meshkind } from './support/files.js';
import { gltfAt, gltfParts, zip } from './support/formats.js';
import { brick, cube, cylinder, mapped } from './support/meshes.js';
import { needs } from './support/programs.js';
import { freePort, start, startRedis, startWorker, until } from './support/queue.js';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const key = (name) => `meshkind:${QUEUE_NAME}:${name}`;
const stretched = (k) => mapped(brick, ([x, y, z]) => [x * (1 + k / 16), y, z]);

/** Different meshes in `set/`, in the order of their numbers. `special` adds a word to some names. */
function numbered(count, special = {}) {
  return Object.fromEntries(range(count).map((k) => [`set/${1000 + k}${special[k] ?? ''}.stl`, stretched(k)]));
}

/** A folder with a Redis of its own. All that it starts ends with the test. */
async function site(t, files, ...redisArgs) {
  const folder = folderWith(files);
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const owned = (started) => {
    t.after(() => started.kill());
    return started;
  };
  let redis = owned(await startRedis(port, ...redisArgs));
  const client = new Redis(url, { lazyConnect: true }).on('error', () => {});
  t.after(() => client.disconnect());
  const watching = { NODE_OPTIONS: `--require "${here('support/watch-reads.cjs')}"`, WATCHED_FOLDER: folder };
  const log = join(folder, 'reads.log');
  const self = {
    folder,
    port,
    url,
    client,
    path: (name) => join(folder, name),
    read: (name) => readFileSync(join(folder, name)),
    worker: async (args = ['--root', folder], { queue = url, env, cli } = {}) =>
      owned(await startWorker(queue, ['--jobs', 1, ...args], { cwd: folderWith(), env: { ...watching, ...env }, cli })),
    run: (line, env) => meshkind(folder, `${line} --queue ${url}`, env),
    begin: (line) =>
      owned(
        start(process.execPath, [CLI, ...line.split(' '), '--queue', url], {
          cwd: folder,
          env: { MESHKIND_CACHE: '.cache' },
        }),
      ),
    /** What workers have opened so far. */
    reads: () =>
      [...(existsSync(log) ? readFileSync(log, 'utf8') : '').matchAll(/^(\d+) (.*)\n/gm)].map(([, pid, path]) => ({
        pid: Number(pid),
        path,
      })),
    /** Waits until a worker is held at the file `…gate.stl`, and gives its process id. */
    async atGate() {
      return (await until(() => self.reads().find(({ path }) => path.endsWith('gate.stl')))).pid;
    },
    openGate: () => writeFileSync(join(folder, 'open'), ''),
    stopRedis: () => redis.kill(),
    async startRedis() {
      redis = owned(await startRedis(port));
    },
    /** `run` is `describe set -o queued.npy --json`. */
    async assertAsLocal(run) {
      assert.equal(await run.ended, 0, run.stderr);
      const local = await meshkind(folder, 'describe set -o local.npy --json --no-cache');
      assert.equal(run.stdout, local.stdout);
      assert.ok(self.read('queued.npy').equals(self.read('local.npy')));
    },
  };
  return self;
}

/** A coordinator stores two entries for each file. It is 0 while the cache is being made. */
function filesInCache(folder) {
  try {
    const database = connect(join(folder, 'descriptors-1.sqlite'), 0);
    try {
      return valueFrom(database, 'SELECT count(*) / 2 FROM entries');
    } finally {
      database.close();
    }
  } catch {
    return 0;
  }
}

const DESCRIBE = 'describe set -o queued.npy --json';

/** Most of these tests wait for a timer, so a few run at once. */
suite('the queue', { ...needs('redis-server'), concurrency: 3 }, () => {
  test('a file that kills every worker it meets is given up, and no other', async (t) => {
    const at = await site(t, numbered(24, { 1: 'fatal' }));
    await Promise.all(range(5).map(() => at.worker()));
    const { status, lines } = await at.run(DESCRIBE);
    assert.equal(status, 3);
    assert.deepEqual(
      lines.filter(({ error }) => error).map(({ path, error }) => [path, error.code]),
      [['set/1001fatal.stl', 'WORKER_FAILED']],
    );
    assert.equal(lines.length, 24);
  });

  test('all five commands give what the local pool gives, with two running at once', async (t) => {
    const at = await site(t, {
      ...exampleFiles(['chair', 'mug'], 5, (label, name) => `set/${label}/${name}`),
      'set/mug/cut.stl': WRITERS.stl(cube).subarray(0, 200),
      'odd/a.zip': zip({
        'in/a.stl': WRITERS.stl(brick),
        'b.gltf': gltfAt('b.bin', cube),
        'b.bin': gltfParts(cube).binary,
      }),
      'odd/c.gltf': gltfAt('c.bin', brick),
      'odd/c.bin': gltfParts(brick).binary,
      'odd/lacking.gltf': gltfAt('lacking.bin', brick),
      'odd/two.stl': joinSolids([cylinder, mapped(cube, ([x, y, z]) => [x + 9, y, z])]),
    });
    await Promise.all([at.worker(), at.worker()]);
    const both = async (line, output) => {
      const local = await meshkind(at.folder, `${line} --json --no-cache`);
      const expected = output && at.read(output);
      const queued = await at.run(`${line} --json --no-cache`);
      assert.deepEqual([queued.status, queued.stdout], [local.status, local.stdout], queued.stderr);
      assert.ok(local.status === 0 || local.status === 3, local.stderr);
      if (output) assert.ok(at.read(output).equals(expected), line);
    };
    await Promise.all([
      both('train set -o model', 'model'),
      both('describe odd --parts --units in -o parts.csv', 'parts.csv'),
    ]);
    await Promise.all([
      both('classify model odd set/../odd/two.stl#2 odd/two.stl#3'),
      both('evaluate set --rotate --folds 2'),
    ]);
    await both('describe odd --descriptor aad -o aad.npy', 'aad.npy');
    await Promise.all([
      at.run('index set odd -o queued --no-cache'),
      meshkind(at.folder, 'index set odd -o local --no-cache'),
    ]);
    assert.deepEqual(await listLibrary(at.path('queued')), await listLibrary(at.path('local')));
    assert.equal(new Set(at.reads().map(({ pid }) => pid)).size, 2);
  });

  for (const signal of ['SIGKILL', 'SIGINT'])
    test(`a worker that gets ${signal} in mid-file loses nothing, and leaves no keys`, async (t) => {
      const at = await site(t, numbered(40, { 39: 'gate' }));
      const workers = await Promise.all([at.worker(), at.worker()]);
      const run = at.begin(DESCRIBE);
      const pid = await at.atGate();
      assert.equal(await workers.find((worker) => worker.pid === pid).kill(signal), signal === 'SIGINT' ? 0 : signal);
      at.openGate();
      await at.assertAsLocal(run);
      assert.match(run.stderr, new RegExp(`worker \\S+:${pid} has gone`));
      assert.equal(await workers.find((worker) => worker.pid !== pid).kill('SIGTERM'), 0);
      assert.deepEqual(await at.client.keys('*'), []);
    });

  for (const [how, lose] of Object.entries({
    restarts: (at) => at.stopRedis().then(at.startRedis),
    'is flushed': (at) => at.client.flushall(),
    async 'evicts a list of jobs'(at) {
      await until(async () => (await at.client.llen(key('active'))) === 2 && at.client.del(key('wait')));
    },
    async "evicts a job's data"(at) {
      await until(
        async () =>
          (await at.client.llen(key('active'))) === 2 && at.client.del(key(await at.client.lindex(key('wait'), 0))),
      );
    },
  }))
    test(`a run goes on when Redis ${how}`, async (t) => {
      const at = await site(t, numbered(60, { 2: 'gate' }));
      await at.worker();
      const run = at.begin(DESCRIBE);
      await at.atGate();
      await lose(at);
      at.openGate();
      await at.assertAsLocal(run);
    });

  test('a killed coordinator leaves little in Redis, and its successor describes only the rest', async (t) => {
    const at = await site(t, numbered(300, { 170: 'gate' }));
    await at.worker();
    const killed = at.begin(`${DESCRIBE} --jobs 1`);
    await at.atGate();
    // The worker may reach the gate before the coordinator has stored anything.
    const stored = await until(() => filesInCache(at.path('.cache')));
    await killed.kill();
    // In one step, since a job may move from one list to the other.
    const held = async () =>
      sum((await at.client.multi().llen(key('wait')).llen(key('active')).exec()).map(([, length]) => length));
    // Three batches a core.
    assert.ok((await held()) <= 3);
    at.openGate();
    await until(async () => (await held()) === 0);
    const results = await at.client.zrange(key('completed'), 0, -1);
    assert.ok(results.length > 0 && results.length <= 3);
    for (const id of results) await until(async () => (await at.client.ttl(key(id))) > 0);
    // BullMQ's events hold the results too.
    await until(async () => (await at.client.xlen(key('events'))) === 0);

    const before = at.reads().length;
    const { lines } = await at.run(DESCRIBE);
    const afresh = lines.filter(({ cached }) => !cached).map(({ path }) => at.path(path));
    assert.deepEqual(
      at
        .reads()
        .slice(before)
        .map(({ path }) => path)
        .sort(),
      afresh,
    );
    assert.ok(lines.length - afresh.length >= stored);
    await meshkind(at.folder, 'describe set -o local.npy --no-cache');
    assert.ok(at.read('queued.npy').equals(at.read('local.npy')));
  });

  test('a file that crashes its reader costs that file alone', async (t) => {
    const at = await site(t, numbered(40, { 3: 'crash' }));
    await Promise.all([at.worker(), at.worker()]);
    const { status, lines, stderr } = await at.run(DESCRIBE);
    assert.equal(status, 3);
    assert.match(stderr, /skipped set\/1003crash.stl: a worker stopped \(SIGKILL\)/);
    assert.deepEqual(
      lines.slice(1).map(({ path }) => path),
      Object.keys(numbered(40)).toSpliced(3, 1),
    );
  });

  test('a worker of another version gets no work, and the run says why', async (t) => {
    const at = await site(t, numbered(4));
    for (const name of ['dist', 'package.json'])
      cpSync(here(`../${name}`), at.path(`other/${name}`), { recursive: true });
    symlinkSync(here('../node_modules'), at.path('other/node_modules'));
    for (const table of readdirSync(at.path('other/dist/command')).map((name) => `other/dist/command/${name}`))
      writeFileSync(at.path(table), `${at.read(table)}`.replace(/(fingerprint:descriptor\(\{version:)\d+/, '$1999'));
    const other = await at.worker(undefined, { cli: at.path('other/dist/cli.js') });
    const refusal = new RegExp(
      `:${other.pid} is refused: its fingerprint descriptor version is 999, and this command's is \\d`,
    );
    const alone = await at.run(`${DESCRIBE} --quiet`);
    assert.equal(alone.status, 1);
    assert.match(alone.stderr, refusal);
    const right = await at.worker();
    const run = at.begin(DESCRIBE);
    await at.assertAsLocal(run);
    assert.match(run.stderr, refusal);
    assert.ok(at.reads().every(({ pid }) => pid === right.pid));
  });

  test('a worker reads nothing outside its roots', async (t) => {
    const at = await site(t, {
      'in/a.stl': cube,
      'in/sibling.gltf': gltfAt('../out/b.bin', cube),
      'in/linked.gltf': gltfAt('link.bin', cube),
      'in/probe.gltf': gltfAt('../out/absent.bin', cube),
      'in-too/a.stl': cube,
      'out/b.bin': gltfParts(cube).binary,
      'out/a.stl': brick,
      'out/deep/a.zip': zip({ 'a.stl': WRITERS.stl(brick) }),
    });
    const links = {
      'in/link.stl': '../out/a.stl',
      'in/link.zip': '../out/deep/a.zip',
      'in/link.bin': '../out/b.bin',
      'in/way': '../out/deep',
      'out/back.stl': '../in/a.stl',
      alias: 'in',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, at.path(name));
    await at.worker(['--root', at.path('alias')]);
    const results = await describe([at.folder, `${at.folder}/in/way/../a.stl`], { queue: at.url });
    const refused = results.filter(({ error }) => error);
    assert.deepEqual(
      results.filter(({ error }) => !error).map(({ path }) => path),
      ['alias/a.stl', 'in/a.stl', 'out/back.stl'].map(at.path),
    );
    for (const { path, error } of refused) assert.match(error.message, /outside the worker's roots/, path);
    assert.deepEqual(
      [...new Set(at.reads().map(({ path }) => path))].sort(),
      ['a.stl', 'linked.gltf', 'probe.gltf', 'sibling.gltf'].map((name) => at.path(`in/${name}`)),
    );
  });

  test("a job cannot name a worker's cache, task or roots, and a broken one does not stop it", async (t) => {
    const at = await site(t, { 'set/a.stl': cube, 'out.stl': cube });
    await at.worker(['--root', at.path('set')]);
    const queue = new Queue(QUEUE_NAME, { connection: at.client, prefix: 'meshkind' });
    t.after(() => queue.close());
    const items = ['set/a.stl', 'out.stl'].map((name) => ({
      path: name,
      size: 1,
      place: { file: at.path(name), root: at.folder },
    }));
    const cache = { folder: at.path('cache'), maxBytes: 1e6 };
    await queue.add('describe', { nothing: true });
    const settings = { recipe: recipeOf('d2'), kind: 'describe', cache, roots: [at.folder] };
    const job = await queue.add('describe', { settings, items, tried: [] });
    await until(() => job.isCompleted());
    const answers = decodeAnswers((await queue.getJob(job.id)).returnvalue.answers);
    assert.deepEqual(
      answers.map(({ error }) => error?.code),
      [undefined, 'UNREADABLE'],
    );
    assert.equal(existsSync(cache.folder), false);
  });

  test('what one worker cannot read goes to another', async (t) => {
    const at = await site(t, { ...numbered(30), 'set/more/a.stl': cube });
    await Promise.all([at.worker(['--root', at.path('set/more')]), at.worker()]);
    await at.assertAsLocal(at.begin(DESCRIBE));
  });

  test("a worker's other or missing file is refused, and its true copy is taken", async (t) => {
    const files = {
      'same.stl': cube,
      'other.stl': cube,
      'cut.stl': cube,
      'a.gltf': gltfAt('a.bin', cube),
      'a.bin': gltfParts(cube).binary,
    };
    const at = await site(t, { ...files, 'absent.stl': cube });
    const copy = folderWith({ ...files, 'other.stl': brick, 'cut.stl': 'solid', 'a.bin': gltfParts(brick).binary });
    // The worker sees `copy` where the coordinator sees its own folder, as under another mount.
    writeFileSync(
      at.path('mount.cjs'),
      `const fs = require('node:fs'); const { native } = fs.realpathSync;
      fs.realpathSync = (path) => native(path.replace(${JSON.stringify(at.folder)}, ${JSON.stringify(copy)}));
      fs.realpathSync.native = fs.realpathSync;`,
    );
    await at.worker(undefined, { env: { NODE_OPTIONS: `--require ${at.path('mount.cjs')}` } });
    const results = await describe(['same.stl', 'other.stl', 'cut.stl', 'a.gltf'].map(at.path), { queue: at.url });
    assert.deepEqual(results[0], (await describe(at.path('same.stl')))[0]);
    for (const { error } of results.slice(1))
      assert.match(error.message, /^on the worker \S+, it differs from the file here/);
    assert.match((await describe(at.path('absent.stl'), { queue: at.url }))[0].error.message, /it has no file .*mount/);
  });

  test('the cache serves a file only while it, its buffers and the recipe stay the same', async (t) => {
    const at = await site(t, { 'a.stl': cube, 'b.gltf': gltfAt('b.bin', cube), 'b.bin': gltfParts(cube).binary });
    await at.worker();
    const paths = ['a.stl', 'b.gltf'].map(at.path);
    const options = { queue: at.url, cache: at.path('cache') };
    const cached = async (more) => (await describe(paths, { ...options, ...more })).map((result) => result.cached);
    assert.deepEqual(await cached(), [false, false]);
    assert.deepEqual(await cached(), [true, true]);
    assert.deepEqual(await cached({ queue: undefined }), [true, true]);
    assert.deepEqual(await cached({ descriptor: 'd2' }), [false, false]);
    writeFileSync(at.path('a.stl'), WRITERS.stl(brick));
    utimesSync(at.path('a.stl'), 1, 1);
    writeFileSync(at.path('b.bin'), gltfParts(brick).binary);
    assert.deepEqual(await describe(paths, options), await describe(paths));
  });

  test('what only a library needs comes through too, though the cache has the fingerprint already', async (t) => {
    const at = await site(t, { 'a.stl': cylinder });
    await at.worker();
    const queued = { queue: at.url, cache: at.path('cache') };
    await describe(at.path('a.stl'), queued);
    const forLibrary = (options) => collect(processMeshes(at.path('a.stl'), searchableTask(options), options));
    const [result] = await forLibrary(queued);
    assert.ok(result.sketch.length > 0);
    assert.deepEqual([result], await forLibrary({}));
  });

  test('meshes in memory keep their place among files, and a signal stops a call', async (t) => {
    const at = await site(t, { 'a.stl': cube, 'gate.stl': cube });
    await at.worker();
    const inputs = range(5).flatMap(() => [brick, at.path('a.stl'), WRITERS.stl(cylinder), at.path('absent.stl')]);
    assert.deepEqual(await describe(inputs, { queue: at.url }), await describe(inputs));
    const stop = new AbortController();
    const call = describe(at.path('gate.stl'), { queue: at.url, signal: stop.signal });
    await at.atGate();
    stop.abort(new Error('enough'));
    await assert.rejects(call, /enough/);
  });

  test('a run waits for a worker and for Redis, but not for ever', async (t) => {
    const at = await site(t, { ...numbered(3), 'gate.stl': cube });
    await assert.rejects(describe(at.path('set'), { queue: at.url, queueWait: 1 }), {
      code: 'NO_WORKER',
      message: /meshkind worker --queue/,
    });
    const run = at.begin(DESCRIBE);
    await run.says(/Waiting for a worker/);
    const worker = await at.worker();
    await at.assertAsLocal(run);
    const stranded = at.begin('describe gate.stl -o a.npy --queue-wait 3');
    await at.atGate();
    await at.stopRedis();
    assert.equal(await stranded.ended, 1);
    assert.match(stranded.stderr, /has not answered for 3 s/);
    assert.equal(await worker.kill('SIGTERM'), 0);
  });

  test('a password works from the URL or the environment, and shows in no message', async (t) => {
    const at = await site(t, numbered(1), '--requirepass', 'sec/ret@');
    const host = `127.0.0.1:${at.port}`;
    const worker = await at.worker(undefined, { queue: `redis://:sec%2Fret@@${host}/2` });
    assert.doesNotMatch(worker.stderr, /sec\W/);
    const line = 'describe set -o a.npy --queue';
    assert.equal(
      (await meshkind(at.folder, `${line} redis://${host}/2`, { MESHKIND_QUEUE_PASSWORD: 'sec/ret@' })).status,
      0,
    );
    for (const [args, expected, message] of [
      [`${line} redis://${host}`, 1, /needs a password/],
      [`${line} redis://:secret@${host}`, 1, /password or the user name is wrong/],
      [`worker --queue redis://secret@${host}`, 1, /password or the user name is wrong/],
      [`${line} redis://:sec%2Fret@@${host}/99`, 1, /DB index is out of range/],
      [`${line} redis://:secret@127.0.0.1:${await freePort()}`, 1, /nothing listens there/],
      [`${line} redis://:sec/ret@${host}`, 2, /must be a URL like/],
      [`${line} secret@${host}`, 2, /must be a URL like/],
      [`inspect set --queue=redis://:secret@${host}`, 2, /unknown option/],
      [`worker --queue redis://:secret@${host} --root absent`, 2, /is not a folder/],
    ]) {
      const { status, stdout, stderr } = await meshkind(at.folder, args);
      assert.match(stderr, message);
      assert.equal(status, expected, args);
      assert.doesNotMatch(stdout + stderr, /sec(ret|\W)|^\s+at /m);
    }
  });

  test('rediss:// needs a certificate that is trusted', needs('openssl'), async (t) => {
    const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(folderWith(), name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });
    const port = await freePort();
    const at = await site(
      t,
      numbered(1),
      '--tls-port',
      port,
      '--tls-key-file',
      key,
      '--tls-cert-file',
      certificate,
      '--tls-auth-clients',
      'no',
    );
    const [queue, env] = [`rediss://127.0.0.1:${port}`, { NODE_EXTRA_CA_CERTS: certificate }];
    await at.worker(undefined, { queue, env });
    const line = `describe set -o a.npy --queue ${queue}`;
    assert.match((await meshkind(at.folder, line)).stderr, /certificate is not trusted/);
    assert.equal((await meshkind(at.folder, line, env)).status, 0);
  });

  test('a Redis that refuses INFO and the other dangerous commands serves all the same', async (t) => {
    const at = await site(t, numbered(4));
    await at.client.acl('SETUSER', 'default', '-@dangerous', 'resetkeys', '~meshkind:*');
    const worker = await at.worker();
    const run = at.begin(DESCRIBE);
    await at.assertAsLocal(run);
    assert.equal(await worker.kill('SIGTERM'), 0);
    assert.doesNotMatch(worker.stderr + run.stderr, /INFO|permission/);
  });

  test('a worker that is refused what it needs says so, and goes on once it is allowed', async (t) => {
    const at = await site(t, numbered(4));
    const worker = await at.worker();
    await at.client.acl('SETUSER', 'default', '-@scripting');
    await worker.says(/lacks a permission/);
    for (const { status, stderr } of [await at.run('worker'), await at.run(DESCRIBE)]) {
      assert.equal(status, 1);
      assert.match(stderr, /lacks a permission/);
      assert.doesNotMatch(stderr, /is ready/);
    }
    await at.client.acl('SETUSER', 'default', '+@scripting');
    await at.assertAsLocal(at.begin(DESCRIBE));
    assert.equal(await worker.kill('SIGTERM'), 0);
  });

  test('a full Redis fails the run with its cause', async (t) => {
    const at = await site(t, numbered(1));
    await at.worker();
    await at.client.config('SET', 'maxmemory', 1);
    const { status, stderr } = await at.run(DESCRIBE);
    assert.equal(status, 1);
    assert.match(stderr, /its memory is full/);
  });
});
