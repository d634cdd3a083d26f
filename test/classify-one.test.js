import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { classify, classifyOne, loadModel } from '../src/index.js';
import { fixture } from './support/check.js';
import { folderWith } from './support/files.js';
import { brick, cube } from './support/meshes.js';

const model = await loadModel(fixture('fingerprint-1.meshkind'));

test('one mesh gives the result that classify gives it', async () => {
  assert.deepEqual([await classifyOne(model, brick)], await classify(model, brick));
});

test('a mesh that cannot be read, or a folder of several, throws', async () => {
  const folder = folderWith({ 'a.stl': brick, 'b.stl': cube });
  await assert.rejects(classifyOne(model, join(folder, 'absent.stl')), { code: 'NOT_FOUND' });
  await assert.rejects(classifyOne(model, folder), { code: 'BAD_OPTION', message: /holds 2 meshes/ });
});
