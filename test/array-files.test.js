import assert from 'node:assert/strict';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { unzipSync } from 'fflate';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { range } from '../src/base/arrays.js';
import { encoderFor } from '../src/node/outputs/array-files.js';

// Five rows of this width are more than one page.
const WIDTH = 1 << 20;
const rows = range(5).map((row) => ({
  path: `é😀 ${row}.stl`,
  extents: [row, 2, 3],
  values: new Int8Array(WIDTH).fill(-row, row),
}));
const encoded = (name) => buffer(encoderFor(name)({ rows, shape: [WIDTH], leadingColumns: [] }));

test('arrays of several pages keep every row in its place', async () => {
  const npy = await encoded('a.npy');
  assert.match(npy.toString('latin1', 0, 128), /'\|i1'.*\(5, 1048576,\)/);
  const values = Buffer.concat(rows.map((row) => Buffer.from(row.values.buffer)));
  assert.ok(npy.subarray(10 + npy.readUInt16LE(8)).equals(values));
  assert.ok(npy.equals(unzipSync(await encoded('a.npz'))['values.npy']));

  const lines = `${await encoded('a.csv')}`.split('\n').slice(1, -1);
  assert.ok(rows.every(({ path, extents, values }, row) => lines[row] === [path, extents, values].join()));

  const file = new Uint8Array(await encoded('a.parquet')).buffer;
  assert.equal(parquetMetadata(file).row_groups.length, 2);
  const back = await parquetReadObjects({ file });
  assert.ok(
    rows.every(({ path, values }, row) => back[row].path === path && back[row].values.join() === values.join()),
  );
});
