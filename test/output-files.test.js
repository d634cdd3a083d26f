import assert from 'node:assert/strict';
import { linkSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { claimOutput } from '../src/node/outputs/output-file.js';
import { folderWith } from './support/files.js';

const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);
const SPLIT = 'path,label,split\na.stl,nut,train\n';

test('an input is refused as the output by any path, link or spelling', async () => {
  const folder = folderWith({ 'split.csv': SPLIT });
  const input = join(folder, 'split.csv');
  symlinkSync(input, join(folder, 'soft.csv'));
  linkSync(input, join(folder, 'hard.csv'));
  symlinkSync(folder, join(folder, 'here'));
  for (const name of ['split.csv', './/split.csv', 'soft.csv', 'hard.csv', 'here/split.csv', 'absent/../split.csv']) {
    const path = `${folder}/${name}`;
    await assert.rejects(claimOutput(path, 'split', [folder, [undefined, input]]), /would replace the input/, name);
    await assert.rejects(claimOutput(input, 'split', [path]), /would replace the input/, name);
  }
  await (await claimOutput(input, 'split', [folder])).write(Buffer.from('new'));
  assert.equal(readFileSync(input, 'utf8'), 'new');
});

test('a file is replaced only by its own kind, or if it is empty', async () => {
  const files = {
    model: readFileSync(fixture('fingerprint-1.meshkind')),
    library: readFileSync(fixture('schema-2.library')),
    report: '<!doctype html><title>x</title>',
    split: SPLIT,
    arrays: 'path,extent1,extent2\n',
    exported: '\ufeffpath,label\na.stl,nut\n',
    notes: 'x',
    empty: '',
  };
  const folder = folderWith(files);
  for (const kind of ['model', 'report', 'split', 'arrays', 'onnx', 'checkpoint'])
    for (const name of Object.keys(files)) {
      const isAllowed = await claimOutput(join(folder, name), kind, []).then(Boolean, () => false);
      assert.equal(isAllowed, name === kind || name === 'empty', `${kind} over ${name}`);
    }
});

test('a file that appears during the work is not replaced', async () => {
  const path = join(folderWith(), 'late');
  const output = await claimOutput(path, 'model', []);
  writeFileSync(path, 'notes');
  await assert.rejects(output.write(Buffer.from('model')), /not a model/);
  assert.equal(readFileSync(path, 'utf8'), 'notes');
});
