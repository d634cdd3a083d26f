import assert from 'node:assert/strict';
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { WRITERS } from '../src/demo/writers.js';
import { duplicates, index, inspect, listLibrary, setLabels, tidy } from '../src/index.js';
import { folderWith, meshkind } from './support/files.js';
import { brick, cube } from './support/meshes.js';
import { snapshot, sparesOf } from './support/tidy.js';

const FILES = { 'a.stl': brick, 'old/a (1).stl': brick, 'c.stl': cube, 'c (1).stl': cube };
const HIDDEN = '.meshkind-tidy';
const FAULTS = fileURLToPath(new URL('support/disk-faults.cjs', import.meta.url));

const visible = (folder) =>
  Object.keys(snapshot(folder))
    .filter((name) => !name.startsWith(HIDDEN))
    .sort();

test('apply and undo may each be run twice, and the folder may move between them', async () => {
  const parent = folderWith(Object.fromEntries(Object.entries(FILES).map(([name, mesh]) => [`set/${name}`, mesh])));
  const [folder, renamed] = [join(parent, 'set'), join(parent, 'renamed')];
  const before = snapshot(folder);
  const { mtimeMs } = statSync(join(folder, 'c (1).stl'));
  const { holding, bytes } = await tidy(folder, { apply: true });
  assert.equal(bytes, 2 * 684);
  assert.deepEqual(visible(folder), ['a.stl', 'c.stl']);
  const { spares } = JSON.parse(readFileSync(join(holding, 'manifest.json')));
  assert.deepEqual(
    spares.map(({ path, keeps }) => `${path} ${keeps}`),
    ['c (1).stl c.stl', 'old/a (1).stl a.stl'],
  );
  assert.equal((await inspect(folder)).length, 2);
  assert.deepEqual((await duplicates(folder)).groups, []);
  await assert.rejects(tidy(folder, { keep: holding }), { code: 'BAD_OPTION' });

  assert.deepEqual(await sparesOf(folder, { apply: true }), {});
  assert.equal(readdirSync(join(folder, HIDDEN)).length, 1);
  renameSync(folder, renamed);
  rmSync(join(renamed, 'old'), { recursive: true });
  assert.deepEqual(await sparesOf(renamed, { undo: true }), { 'c (1).stl': 'c.stl', 'old/a (1).stl': 'a.stl' });
  assert.deepEqual(await sparesOf(renamed, { undo: true }), {});
  assert.deepEqual(snapshot(renamed), before);
  assert.equal(statSync(join(renamed, 'c (1).stl')).mtimeMs, mtimeMs);
  assert.equal(existsSync(join(renamed, HIDDEN)), false);
});

test('undo reaches the runs on folders inside, and names a tidied folder above', async () => {
  const folder = folderWith({ 'a.stl': brick, 'a (1).stl': brick, 'sub/b.stl': cube, 'sub/b (1).stl': cube });
  const [before, sub, warnings] = [snapshot(folder), join(folder, 'sub'), []];
  await tidy(sub, { apply: true });
  await tidy(folder, { apply: true });
  const { spares } = await tidy(folder, { undo: true });
  assert.deepEqual(spares.map(({ path, keeps }) => [path, keeps]).sort(), [
    [join(folder, 'a (1).stl'), join(folder, 'a.stl')],
    [join(sub, 'b (1).stl'), join(sub, 'b.stl')],
  ]);
  assert.deepEqual(snapshot(folder), before);
  await tidy(folder, { apply: true });
  await tidy(sub, { undo: true, onWarning: (warning) => warnings.push(warning) });
  assert.deepEqual(warnings, [
    `${realpathSync(folder)} was tidied too; undo that folder to put back what was set aside there`,
  ]);
});

test('undo overwrites nothing, needs no manifest, and finishes once the name is free', async () => {
  const folder = folderWith(FILES);
  const before = snapshot(folder);
  const { holding } = await tidy(folder, { apply: true });
  writeFileSync(join(holding, 'manifest.json'), '{');
  writeFileSync(join(folder, 'c (1).stl'), 'new work');
  symlinkSync('absent', join(folder, 'old/a (1).stl'));
  const { spares, skipped } = await tidy(folder, { undo: true });
  assert.deepEqual({ restored: spares.length, skipped: skipped.length }, { restored: 0, skipped: 2 });
  assert.equal(readFileSync(join(folder, 'c (1).stl'), 'utf8'), 'new work');
  for (const name of ['c (1).stl', 'old/a (1).stl']) rmSync(join(folder, name));
  await tidy(folder, { undo: true });
  assert.deepEqual(snapshot(folder), before);
});

test('a pair of which either file changes after the plan stays', async () => {
  const other = WRITERS.stl({ ...cube, positions: cube.positions.map((value) => 2 * value) });
  const changes = [
    (path) => writeFileSync(path('c.stl'), other),
    (path) => writeFileSync(path('c (1).stl'), other),
    (path) => rmSync(path('c.stl')),
    (path) => {
      rmSync(path('c.stl'));
      symlinkSync('c (1).stl', path('c.stl'));
    },
  ];
  for (const change of changes) {
    const folder = folderWith(FILES);
    const onProgress = ({ stage, done }) => stage === 'moving' && done === 0 && change((name) => join(folder, name));
    const { spares, skipped } = await tidy(folder, { apply: true, onProgress });
    assert.deepEqual(
      spares.map(({ path }) => path),
      [join(folder, 'old/a (1).stl')],
    );
    assert.match(skipped[0].error.message, /changed meanwhile/);
    assert.ok(visible(folder).includes('c (1).stl'));
  }
});

for (const fault of ['kill', 'full'])
  for (const action of ['--apply', '--undo'])
    test(`${fault === 'kill' ? 'a kill' : 'a full disk'} at any step of ${action} loses nothing`, async () => {
      const [folder, home] = [folderWith(FILES), folderWith()];
      const before = snapshot(folder);
      let step = 1;
      for (; ; step++) {
        if (action === '--undo') await tidy(folder, { apply: true });
        const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(FAULTS)}`;
        const { status } = await meshkind(home, ['tidy', folder, action], {
          NODE_OPTIONS,
          FAULT: fault,
          FAULT_AT: step,
        });
        const held = Object.entries(snapshot(folder)).filter(([name]) => !name.endsWith('manifest.json'));
        assert.deepEqual(
          Object.fromEntries(held.map(([name, bytes]) => [name.replace(/^\..*\/files\//, ''), bytes])),
          before,
        );
        // A run that was cut short may be followed by another.
        if (action === '--apply') await tidy(folder, { apply: true });
        assert.deepEqual((await tidy(folder, { undo: true })).skipped, []);
        assert.deepEqual(snapshot(folder), before, `step ${step}`);
        if (status === 0) break;
      }
      assert.ok(step > 3, `only ${step} steps`);
    });

test('labels are there after apply, and after undo', async () => {
  const folder = folderWith(FILES);
  const library = join(folderWith(), 'parts.library');
  const labels = async () => {
    await index(folder, library);
    const entries = (await listLibrary(library)).filter(({ label, missing }) => label && !missing);
    return Object.fromEntries(entries.map(({ path, label }) => [path.slice(folder.length + 1), label]));
  };
  await labels();
  const given = { 'a.stl': 'brick', 'old/a (1).stl': 'brick', 'c (1).stl': 'cube' };
  await setLabels(
    library,
    Object.entries(given).map(([name, label]) => ({ path: join(folder, name), label })),
  );
  await tidy(folder, { library, apply: true });
  assert.deepEqual(await labels(), { 'a.stl': 'brick', 'c (1).stl': 'cube' });
  await tidy(folder, { undo: true });
  const after = await labels();
  for (const [name, label] of Object.entries(given)) assert.equal(after[name], label, name);
});
