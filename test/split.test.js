import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderWith, meshkind } from './support/files.js';
import { examples, mirrored, scaled } from './support/meshes.js';

test('split writes a table without leaks, which evaluate reads back', async () => {
  const files = examples(['chair', 'mug'], 10).flatMap(({ label, mesh }) => [
    [`set/${label}/${mesh.name}.stl`, mesh],
    [`set/${label}/${mesh.name}.obj`, scaled(mirrored(mesh), 3)],
  ]);
  const folder = folderWith({ ...Object.fromEntries(files), 'notes.csv': 'a,b\n' });
  const { lines } = await meshkind(folder, 'split set -o split.csv --val 0.1 --json');
  assert.deepEqual(lines, [{ output: 'split.csv', train: 28, val: 4, test: 8, withCopies: 40 }]);
  const [header, ...rows] = readFileSync(join(folder, 'split.csv'), 'utf8').trim().split('\n');
  assert.equal(header, 'path,label,split');
  assert.equal(new Set(rows.map((row) => row.replace(/\.(stl|obj)/, ''))).size, 20);
  const [result] = (await meshkind(folder, 'evaluate set --labels split.csv --json')).lines;
  assert.deepEqual({ meshes: result.meshes, leaks: result.leaks.meshes }, { meshes: 8, leaks: 0 });
  for (const args of ['-o notes.csv', '--labels split.csv -o split.csv', '-o new.csv --test 1'])
    assert.notEqual((await meshkind(folder, `split set ${args}`)).status, 0, args);
});
