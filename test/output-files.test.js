import assert from 'node:assert/strict';
import { copyFileSync, linkSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { index, loadModel, saveModel } from '../src/index.js';
import { claimOutput } from '../src/node/outputs/output-file.js';
import { folderWith, meshkind } from './support/files.js';
import { cube } from './support/meshes.js';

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

test('commands and library functions refuse before they read a mesh', async () => {
  const folder = folderWith({ 'set/a/1.stl': cube, 'x.csv': 'path,label\n1.stl,a\n', one: 'x' });
  const path = (name) => join(folder, name);
  copyFileSync(fixture('schema-2.library'), path('parts.library'));
  const contents = () => ['parts.library', 'x.csv', 'one'].map((name) => readFileSync(path(name)));
  const before = contents();
  for (const [command, message] of [
    ['train set -o parts.library', /is a library, not a model/],
    ['train set --labels x.csv -o x.csv', /would replace the input x.csv/],
    ['describe set -o x.csv', /not a file of descriptors/],
    ['evaluate set --report parts.library', /is a library/],
    ['index set --labels x.csv -o ./x.csv', /would replace the input|not a meshkind library/],
  ]) {
    const { status, stderr } = await meshkind(folder, command);
    assert.notEqual(status, 0, command);
    assert.match(stderr, message);
  }
  const model = await loadModel(readFileSync(fixture('fingerprint-1.meshkind')));
  await assert.rejects(saveModel(model, path('parts.library')), { code: 'BAD_OPTION' });
  await assert.rejects(index(path('set'), path('one')), { code: 'NOT_A_LIBRARY' });
  assert.deepEqual(contents(), before);
});
