import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { readValues } from '../src/descriptors/descriptors.js';
import { describe } from '../src/index.js';
import { rowsOf, Spool } from '../src/node/store/spool.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';

test('values past the memory limit wait on disk, and come back as they were', () => {
  const spool = new Spool(10);
  const given = [
    Int8Array.of(1, -2),
    Float32Array.of(0.5, 3, -1),
    Int8Array.of(9, 8, 7, 6).subarray(1),
    new Float32Array(0),
  ];
  const kept = given.map((values) => ({ values: spool.keep(values) }));
  assert.deepEqual(
    kept.map(({ values }) => ArrayBuffer.isView(values)),
    [true, false, false, false],
  );
  assert.deepEqual(kept.toReversed().map(readValues), given.toReversed());
});

test('rows are cut alike from values in memory and on disk', () => {
  const spool = new Spool(400);
  const meshes = [0, 100].map((start) => ({ values: spool.keep(Float32Array.from(range(100), (at) => start + at)) }));
  const rows = rowsOf(meshes, 2).map((row) => [...readValues(row)]);
  assert.deepEqual(
    rows,
    range(100).map((row) => [2 * row, 2 * row + 1]),
  );
});

test('describe writes every row of a run that is too large for memory', async () => {
  // Each histogram takes 1 MB, so the last 16 go through the spool.
  const folder = folderWith(exampleFiles(['chair', 'mug'], 40, (_, name) => `in/${name}`));
  const command = 'describe in -o all.npy --descriptor aad --bins 1024x256 --points 200 --no-cache --json';
  const { lines } = await meshkind(folder, command);
  assert.equal(lines.length, 80);
  const written = readFileSync(join(folder, 'all.npy'));
  for (const row of [0, 63, 64, 79]) {
    const [{ values }] = await describe(join(folder, lines[row].path), {
      descriptor: 'aad',
      bins: [1024, 256],
      points: 200,
    });
    const start = written.length - (80 - row) * values.byteLength;
    const expected = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
    assert.ok(written.subarray(start, start + values.byteLength).equals(expected), `row ${row} differs`);
  }
  const refused = await meshkind(folder, command, { TMPDIR: join(folder, 'absent') });
  assert.match(refused.stderr, /cannot write descriptors in the temporary folder/);
});
