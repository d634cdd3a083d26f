import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../src/index.js';
import { usedBounds } from '../src/mesh/mesh.js';
import { fixture, near } from './support/check.js';
import { read } from './support/read.js';

// OpenUSD wrote the fixtures, and gave this box for their two shown bricks. Four more are hidden in four ways.
const [LOW, HIGH] = [
  [0, -14, -2],
  [28, 4, 6],
];
const TEXT = `#usda 1.0
def Mesh "Flag"
{
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    point3f[] points = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)]
}
`;

test('a USDZ package is read with its transforms, unit and names, and without what is not shown', async () => {
  const bytes = fixture('usd/scan-usdc.usdz');
  const { positions, indices, origin } = await read('scan', bytes);
  const { low, high } = usedBounds(positions, indices);
  near(
    [low, high].map((corner) => corner.map((value, axis) => value + origin[axis])),
    [LOW, HIGH],
    1e-5,
  );
  const parts = await inspect(bytes, { parts: true });
  assert.deepEqual(
    parts.map(({ name, unit, triangles }) => ({ name, unit, triangles })),
    ['Lid', 'Horn'].map((name) => ({ name, unit: 'm', triangles: 12 })),
  );
});

test('a text layer is in centimetres unless it says otherwise', async () => {
  const [{ area, unit }] = await inspect(Buffer.from(TEXT));
  assert.equal(area, 2);
  assert.equal(unit, 'cm');
});

test('a scene that needs composing, or is cut short, is refused', async () => {
  await assert.rejects(read('a.usdc', fixture('usd/composed.usdc')), /layers or references/);
  await assert.rejects(
    read('a.usda', `${TEXT}def Xform "Other" (\n    prepend references = @./b.usda@\n)\n{\n}\n`),
    /layers or references/,
  );
  await assert.rejects(read('a.usda', `${TEXT}def Sphere "Ball"\n{\n}\n`), /Sphere/);
  await assert.rejects(read('a.usda', TEXT.slice(0, -20)), { code: 'TRUNCATED' });
  await assert.rejects(read('a.usdz', fixture('usd/scan-usdc.usdz').subarray(0, 900)), { code: 'MALFORMED' });
});
