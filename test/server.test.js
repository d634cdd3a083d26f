import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { decode } from 'fast-png';
import { range } from '../src/base/arrays.js';
import { join as joined } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { listLibrary, setLabels } from '../src/index.js';
import { checkCollectionSize } from '../src/server/state/served-meshes.js';
import { near } from './support/check.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { zip } from './support/formats.js';
import { brick, cylinder, generated, mapped, mirrored, scaled } from './support/meshes.js';
import { startServer } from './support/server.js';

const KINDS = ['chair', 'mug', 'person'];
const shapes = (count) => exampleFiles(KINDS, count, (label, name) => `meshes/${label}/${name}`);
const kindOf = ({ path }) => path.split('/')[0];
const byFolder = (meshes) => meshes.map((mesh) => ({ id: mesh.id, label: kindOf(mesh) }));
const upload = (mesh) => ({ method: 'POST', body: WRITERS.stl(mesh) });
const unpacked = ({ type, base64 }) => new globalThis[type](Uint8Array.from(Buffer.from(base64, 'base64')).buffer);

async function serving(t, cwd, args, env) {
  const server = await startServer(cwd, args, env);
  t.after(server.stop);
  return server;
}

async function refusal(answer) {
  const response = await answer;
  return [response.status, (await response.json()).error.code];
}

/** Unlike `fetch`, this sends the path and the Host header as given. */
function statusOf({ port }, path, headers = {}) {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, headers, agent: false }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end();
  });
}

describe('a served folder', () => {
  const cwd = folderWith({
    ...shapes(5),
    'meshes/broken.stl': 'solid',
    'meshes/brick.stl': brick,
    'meshes/brick-copy.obj': mapped(scaled(brick, 2), ([x, y, z]) => [z + 5, x, y]),
    'meshes/more.zip': zip({ 'inner/can.stl': WRITERS.stl(cylinder) }),
    'meshes-beside/other.stl': cylinder,
    'new.stl': generated('mug', 50),
  });
  let server;
  let meshes;
  const named = (path) => meshes.find((mesh) => mesh.path === path);
  before(async () => {
    await meshkind(cwd, 'index meshes-beside -o page.library');
    server = await startServer(cwd, ['meshes', '--max-upload', '1']);
    meshes = await server.settled();
  });
  after(() => server.stop());

  test('lists its own meshes, and the files that it could not read', async () => {
    assert.equal(meshes.length, 18);
    assert.ok(named('more.zip!/inner/can.stl'));
    const { skipped } = await server.json('skipped');
    assert.deepEqual(
      skipped.map(({ path }) => path),
      ['broken.stl'],
    );
    assert.deepEqual(await refusal(server.call('classify', upload(brick))), [409, 'BAD_DATASET']);
  });

  test('gives a mesh its picture, facts, surface and histograms', async () => {
    for (const path of ['brick.stl', 'more.zip!/inner/can.stl']) {
      const picture = await server.call(`meshes/${named(path).id}/picture`);
      assert.ok(decode(await picture.arrayBuffer()).data.some(Boolean));
    }
    const get = (what) => server.json(`meshes/${named('brick.stl').id}/${what}`);
    const { path, box, watertight } = await get('inspection');
    assert.deepEqual([path, box, watertight], ['brick.stl', [1, 2, 3], true]);
    const { positions, indices } = await get('surface');
    assert.deepEqual([unpacked(positions).length, unpacked(indices).length], [3 * 8, 3 * 12]);
    // A box's walls are parallel or at right angles, and nothing between.
    const { bins, values } = await get('aad');
    const atAngle = (angle) => unpacked(values).reduce((sum, share, at) => sum + (at % bins[1] === angle) * share, 0);
    near(atAngle(0) + atAngle(bins[1] - 1), 1, 1e-4);
    const [first] = (await get('geodesics')).features;
    assert.equal(unpacked(first.distances)[first.vertex], 0);
  });

  test('suggests the rest from a few labels, and answers as the command line does', async () => {
    const given = meshes.filter(({ path }) => /-[01]\.stl$/.test(path));
    await server.label(byFolder(given));
    await server.settled();
    const { suggestions } = await server.json('suggestions');
    assert.equal(suggestions.length, 18 - 6);
    for (const mesh of meshes.filter(({ path }) => /-[234]\.stl$/.test(path)))
      assert.equal(suggestions.find(({ id }) => id === mesh.id).label, kindOf(mesh));

    writeFileSync(join(cwd, 'exported.meshkind'), Buffer.from(await (await server.call('model')).arrayBuffer()));
    const mug = generated('mug', 50);
    const answer = await server.json('classify?name=new.stl', upload(mug));
    assert.equal(answer.label, 'mug');
    assert.deepEqual(answer, (await meshkind(cwd, 'classify exported.meshkind new.stl --json')).lines[0]);
    const form = new FormData();
    form.set('mesh', new Blob([WRITERS.stl(mug)]), 'new.stl');
    assert.deepEqual(await server.json('classify', { method: 'POST', body: form }), answer);

    const { hits } = await server.json('search?top=3', upload(mug));
    const [copy] = (await server.json('search?top=1', upload(brick))).hits;
    assert.deepEqual(
      { path: copy.path, score: copy.score, relation: copy.relation, dimensions: copy.dimensions },
      { path: 'brick.stl', score: 1, relation: 'copy', dimensions: [3, 2, 1] },
    );
    assert.equal((await server.json(`meshes/${copy.id}`)).similar[0].relation, 'variant');
    const { lines } = await meshkind(cwd, 'search page.library new.stl --top 3 --json');
    assert.deepEqual(
      hits.map(({ path }) => join(cwd, 'meshes', path)),
      lines.map(({ path }) => (path.startsWith(cwd) ? path : join(cwd, path))),
    );
    near(
      hits.map(({ similarity }) => similarity),
      lines.map(({ similarity }) => similarity),
    );
  });

  test('refuses bad requests with their cause, and changes nothing', async () => {
    const labelled = await server.json('meshes');
    const put = (body) => server.call('labels', { method: 'PUT', body: body.labels ? JSON.stringify(body) : body });
    const { id } = meshes[0];
    const tooLarge = new Uint8Array(2 ** 20 + 1);
    for (const [send, expected] of [
      [() => put('{'), [400, 'BAD_OPTION']],
      [() => put({ labels: [null] }), [400, 'BAD_OPTION']],
      [() => put({ labels: [{ id, label: ' \n' }] }), [400, 'BAD_OPTION']],
      [() => put({ labels: [{ id, label: 'x'.repeat(201) }] }), [400, 'BAD_OPTION']],
      [() => put({ labels: [id, 'absent'].map((each) => ({ id: each, label: 'x' })) }), [404, 'NOT_FOUND']],
      [() => server.call('search?top=many', upload(brick)), [400, 'BAD_OPTION']],
      [() => server.call('search', { method: 'POST', body: new FormData() }), [400, 'BAD_OPTION']],
      [() => server.call('search?name=a.obj', { method: 'POST', body: 'v 0 0 0\n' }), [422, 'NO_SURFACE']],
      [() => server.call('search', { method: 'POST', body: tooLarge }), [413, 'TOO_LARGE']],
      [
        () => server.call('search', { method: 'POST', body: new Blob([tooLarge]).stream(), duplex: 'half' }),
        [413, 'TOO_LARGE'],
      ],
    ])
      assert.deepEqual(await refusal(send()), expected, String(send));
    assert.deepEqual(await server.json('meshes'), labelled);
  });

  test('serves meshes by id and never by path', async () => {
    for (const path of ['/api/meshes/brick.stl/surface', '/meshes/brick.stl', '/../cli.js', '/%2e%2e/cli.js'])
      assert.ok([400, 404].includes(await statusOf(server, path)), path);
    // A name is only a name, even if a file has it.
    const name = encodeURIComponent(join(cwd, 'new.stl'));
    assert.equal((await server.call(`search?name=${name}`, { method: 'POST', body: '' })).status, 422);
  });

  test('refuses other sites', async () => {
    const own = `localhost:${server.port}`;
    for (const [headers, status] of [
      [{ Host: own, Origin: `http://${own}` }, 200],
      [{ Host: 'other.example' }, 403],
      [{ Host: 'localhost.other.example' }, 403],
      [{ Host: own, Origin: 'http://other.example' }, 403],
      [{ Host: own, Origin: 'http://localhost:1' }, 403],
      [{ Origin: 'null' }, 403],
      [{ 'Sec-Fetch-Site': 'cross-site' }, 403],
    ])
      assert.equal(await statusOf(server, '/api/status', headers), status, JSON.stringify(headers));
  });
});

test('labels outlast a kill, a move and an absence, and the folder is left as it was', async (t) => {
  const cwd = folderWith(shapes(2));
  const listing = readdirSync(join(cwd, 'meshes'), { recursive: true });
  const first = await serving(t, cwd, ['meshes']);
  await first.settled();
  await first.label((await first.json('folder-labels')).labels);
  await first.stop();
  assert.deepEqual(readdirSync(join(cwd, 'meshes'), { recursive: true }), listing);

  renameSync(join(cwd, 'meshes'), join(cwd, 'moved'));
  const server = await serving(t, cwd, ['moved']);
  const labelsNow = async () => (await server.settled()).map(({ path, label }) => `${path} ${label}`).sort();
  const expected = KINDS.flatMap((kind) => [0, 1].map((number) => `${kind}/${kind}-${number}.stl ${kind}`));
  assert.deepEqual(await labelsNow(), expected);
  for (const [from, to, left] of [
    ['moved/chair', 'away', expected.slice(2)],
    ['away', 'moved/chair', expected],
  ]) {
    const { revision } = await server.json('meshes');
    renameSync(join(cwd, from), join(cwd, to));
    await server.json('index', { method: 'POST' });
    assert.deepEqual(await labelsNow(), left);
    const changes = await server.json(`meshes?since=${revision}`);
    assert.deepEqual([changes.complete, changes.meshes.length], to === 'away' ? [true, 4] : [false, 2]);
  }
});

test('exported labels stay text, and train reads them back', async (t) => {
  const labels = ['=SUM(A1)', 'a, "b"', 'chaise é'];
  const names = ['=cmd.stl', 'a,b.stl', 'x;y.stl', 'é.stl', 'sub/é.stl', "it's.stl"];
  const cwd = folderWith(Object.fromEntries(names.map((name, at) => [`meshes/${name}`, generated(KINDS[at % 3], at)])));
  const server = await serving(t, cwd, ['meshes']);
  const meshes = await server.settled();
  const idOf = (name) => meshes.find(({ path }) => path === name).id;
  await server.label(names.slice(0, 5).map((name, at) => ({ id: idOf(name), label: labels[at % 3] })));
  const respelt = await server.label([{ id: idOf(names[5]), label: '  CHAISE  e\u0301 ' }]);
  assert.equal(respelt.labels[0].label, 'chaise é');

  writeFileSync(join(cwd, 'labels.csv'), Buffer.from(await (await server.call('labels.csv')).arrayBuffer()));
  assert.doesNotMatch(readFileSync(join(cwd, 'labels.csv'), 'utf8'), /(^|,)"?=/m);
  const { status, lines } = await meshkind(cwd, 'train meshes --labels labels.csv -o read.meshkind --json');
  assert.deepEqual([status, lines[0].meshes, lines[0].classes], [0, 6, labels]);
});

test('parts are meshes of their own', async (t) => {
  const plate = joined([brick, mapped(cylinder, ([x, y, z]) => [x + 20, y, z])]);
  const cwd = folderWith({ 'meshes/things/plate.stl': plate });
  const server = await serving(t, cwd, ['meshes', '--parts']);
  const meshes = await server.settled();
  const boxes = await Promise.all(meshes.map(async ({ id }) => (await server.json(`meshes/${id}/inspection`)).box));
  near(
    boxes.sort(),
    [
      [1, 2, 3],
      [2, 2, 3],
    ],
    0.05,
  );
  await server.label([{ id: meshes[1].id, label: 'second' }]);
  const stored = await listLibrary(join(cwd, 'page.library'));
  assert.deepEqual(
    stored.map(({ label }) => label),
    [null, 'second'],
  );
});

test('a given model of another method makes the suggestions, and needs no folder', async (t) => {
  const cwd = folderWith({ ...shapes(4), 'new.stl': mirrored(generated('chair', 1)) });
  await meshkind(cwd, 'train meshes -o bof.meshkind --method bof-svm');
  const { lines } = await meshkind(cwd, 'classify bof.meshkind meshes new.stl --json');

  const withFolder = await serving(t, cwd, ['meshes', '--model', 'bof.meshkind']);
  const meshes = await withFolder.settled();
  const { suggestions } = await withFolder.json('suggestions');
  for (const { id, path } of meshes) {
    const [{ probability }] = lines.find((line) => line.path === `meshes/${path}`).ranking;
    near(suggestions.find((each) => each.id === id).probability, probability);
  }

  const alone = await serving(t, cwd, ['--model', 'bof.meshkind']);
  const { collection, model } = await alone.json('status');
  assert.deepEqual([collection, model.classes], [null, KINDS]);
  const body = readFileSync(join(cwd, 'new.stl'));
  assert.deepEqual(await alone.json('classify?name=new.stl', { method: 'POST', body }), lines.at(-1));
  assert.deepEqual(await refusal(alone.call('search', upload(brick))), [409, 'BAD_DATASET']);
});

test('any address but loopback needs a token', async (t) => {
  const server = await serving(t, folderWith({ 'a.stl': brick }), ['.', '--host', '0.0.0.0', '--allow-host', 'nas']);
  const bearer = { Authorization: `Bearer ${server.token}` };
  const entry = await fetch(`${server.url}/?token=${server.token}`, { redirect: 'manual' });
  assert.equal(entry.headers.get('Location'), '/');
  for (const [path, headers, status] of [
    ['/', {}, 401],
    ['/?token=guess', {}, 401],
    ['/api/status', { Authorization: 'Bearer guess' }, 401],
    ['/api/status', bearer, 200],
    ['/api/status', { Cookie: entry.headers.get('Set-Cookie').split(';')[0] }, 200],
    ['/api/status', { ...bearer, Host: 'nas:80' }, 200],
    ['/api/status', { ...bearer, Host: 'other.example' }, 403],
  ])
    assert.equal(await statusOf(server, path, headers), status, `${path} ${JSON.stringify(headers)}`);
});

test('a label that the library cannot take is refused, and not shown as saved', async (t) => {
  const cwd = folderWith({ 'meshes/a.stl': brick });
  const server = await serving(t, cwd, ['meshes']);
  const [{ id }] = await server.settled();
  copyFileSync(join(cwd, 'page.library'), join(cwd, 'kept'));
  rmSync(join(cwd, 'page.library'));
  await assert.rejects(server.label([{ id, label: 'brick' }]), /500 .*library/);
  assert.equal((await server.settled())[0].label, null);
  renameSync(join(cwd, 'kept'), join(cwd, 'page.library'));
  assert.deepEqual(await server.label([{ id, label: 'brick' }]), { labels: [{ id, label: 'brick' }] });
});

test('serve says why it cannot start', async (t) => {
  const cwd = folderWith({ 'meshes/a.stl': brick, 'notes.txt': 'These are notes, and neither a model nor a library.' });
  const { port } = await serving(t, cwd, ['meshes']);
  for (const [args, status, message] of [
    ['', 2, /give a folder/],
    ['absent', 1, /no such file or folder/],
    ['--model notes.txt', 1, /not a meshkind model/],
    ['meshes --library notes.txt', 1, /not a meshkind library/],
    ['meshes --port 70000', 2, /port must be/],
    [`meshes --library page.library --port ${port}`, 1, /is in use/],
  ]) {
    const result = await meshkind(cwd, `serve ${args}`.trim());
    assert.deepEqual([args, result.status], [args, status]);
    assert.match(result.stderr, message);
  }
  checkCollectionSize(100_000);
  assert.throws(() => checkCollectionSize(100_001), { code: 'TOO_LARGE' });
});

test('two servers on one folder show, export and keep the labels of both', async (t) => {
  const cwd = folderWith(shapes(1));
  symlinkSync(join(cwd, 'meshes'), join(cwd, 'link'));
  const servers = await Promise.all(['meshes', 'link'].map((folder) => serving(t, cwd, [folder])));
  const [meshes] = await Promise.all(servers.map((server) => server.settled()));
  const [chair, mug] = KINDS.map((kind) => meshes.find((mesh) => kindOf(mesh) === kind));
  for (const round of range(10)) {
    const [first, second] = await Promise.all([
      servers[0].label([{ id: chair.id, label: `Seat ${round}` }]),
      servers[1].label([{ id: mug.id, label: `SEAT ${round}` }]),
    ]);
    assert.equal(first.labels[0].label, second.labels[0].label);
  }
  await servers[0].label([{ id: chair.id, label: 'Chair' }]);
  await servers[1].label([{ id: mug.id, label: 'mug' }]);
  for (const server of servers)
    assert.match(await (await server.call('labels.csv')).text(), /chair-0\.stl,Chair\s+mug\/mug-0\.stl,mug\s*$/);

  renameSync(join(cwd, 'meshes/mug'), join(cwd, 'meshes/cups'));
  await servers[0].json('index', { method: 'POST' });
  await servers[0].settled();
  assert.deepEqual((await servers[0].json('report')).changes, [
    { kind: 'moved', path: 'cups/mug-0.stl', from: 'mug/mug-0.stl' },
  ]);
  assert.deepEqual((await servers[1].settled()).map(({ path, label }) => `${path} ${label}`).sort(), [
    'chair/chair-0.stl Chair',
    'cups/mug-0.stl mug',
    'person/person-0.stl null',
  ]);
});

test("a change is taken back after a restart, and never another folder's", async (t) => {
  const cwd = folderWith({ 'meshes/a.stl': brick, 'other/b.stl': cylinder });
  const first = await serving(t, cwd, ['meshes']);
  const [{ id }] = await first.settled();
  await first.label([{ id, label: 'brick', origin: 'accepted' }]);
  await first.label([{ id, label: 'mistake' }]);
  await assert.rejects(first.label([{ id, label: 'x', origin: 'guessed' }]), /400 origin/);
  await first.stop();
  await meshkind(cwd, 'index other -o page.library');
  await setLabels(join(cwd, 'page.library'), [{ path: join(cwd, 'other/b.stl'), label: 'can' }]);

  const server = await serving(t, cwd, ['meshes']);
  const undo = async () => (await server.json('undo', { method: 'POST' })).undo;
  await server.settled();
  assert.deepEqual((await undo()).labels, [
    { id, path: 'a.stl', label: 'brick', origin: 'accepted', replaced: 'mistake', undone: false },
  ]);
  assert.equal((await server.settled())[0].origin, 'accepted');
  assert.equal((await server.json('history')).changes.length, 3);
  await undo();
  assert.equal(await undo(), null);
  assert.deepEqual(
    (await listLibrary(join(cwd, 'page.library'))).map(({ label }) => label),
    [null, 'can'],
  );
});
