import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { generated, mirrored, scaled } from './support/meshes.js';

const folder = folderWith({
  ...exampleFiles(['bottle', 'chair', 'dog'], 10, (label, name) => `set/${label}/train/${name}`),
  'set/chair/train/wrong.stl': generated('dog', 50),
  'set/bottle/train/twin.stl': generated('chair', 1),
  'set/dog/test/same.stl': generated('dog', 1),
  'set/dog/test/turned.obj': scaled(mirrored(generated('dog', 2)), 3),
});

test('audit lists conflicts, then doubtful labels, then leaks', async () => {
  const { status, lines } = await meshkind(folder, 'audit set --json');
  const name = (path) => path.replace(/.*\/|\..*/g, '');
  const rows = lines.map(({ kind, path, members, suggested }) =>
    [kind, ...(members?.map((member) => name(member.path)) ?? [name(path), suggested])].join(' '),
  );
  assert.equal(status, 0);
  assert.deepEqual([rows[0], rows.slice(-2)], ['conflict twin chair-1', ['leak same dog-1', 'leak turned dog-2']]);
  assert.deepEqual(rows.slice(1, 3).sort(), ['label twin chair', 'label wrong dog']);
  assert.equal(
    (await meshkind(folder, 'audit set --csv')).stdout.split('\n').filter((line) => line.startsWith('leak,')).length,
    4,
  );
});

test('evaluate says when identical files span its split, rotated or not', async () => {
  const { stderr, lines } = await meshkind(folder, 'evaluate set --rotate --json');
  assert.equal(lines[0].identicalAcrossSplit, 1);
  assert.match(stderr, /Identical files span the split/);
});
