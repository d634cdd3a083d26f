import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mean, range } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { FINGERPRINT_DEFAULTS, fingerprint } from '../dist/descriptors/fingerprint.js';
import { randomRotation } from '../dist/mesh/transform.js';
import { distance, fixture } from './support/check.js';
import {
  clean,
  cube,
  cylinder,
  flipped,
  generated,
  linearlyMapped,
  mapped,
  mirrored,
  reordered,
  scaled,
  sheet,
  soup,
  subdivided,
} from './support/meshes.js';

const SHAPES = {
  cube,
  cylinder,
  sheet,
  ...Object.fromEntries(['chair', 'mug', 'person'].map((kind) => [kind, generated(kind, 0)])),
};
const CHANGES = {
  rotating: (mesh, random) => linearlyMapped(mesh, randomRotation(random)),
  mirroring: mirrored,
  scaling: (mesh, random) => scaled(mesh, 10 ** (12 * random() - 6)),
  moving: (mesh, random) =>
    mapped(
      mesh,
      (
        (shift) => (point) =>
          point.map((value) => value + shift)
      )(1e6 * random()),
    ),
  reordering: reordered,
  'flipping faces': flipped,
  subdividing: (mesh) => subdivided(subdivided(mesh)),
  unwelding: soup,
};

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`no change of form moves the ${name}'s fingerprint twice as far as sampling it again`, () => {
    const original = fingerprint(clean(shape));
    const resampling = mean(
      range(6).map((seed) => distance(original, fingerprint(clean(shape), FINGERPRINT_DEFAULTS, seed + 1))),
    );
    const random = seededRandom(5);
    const all = (mesh) => Object.values(CHANGES).reduce((changed, change) => change(changed, random), mesh);
    for (const [how, change] of Object.entries({ ...CHANGES, 'all at once': all })) {
      for (const _ of range(3)) {
        const moved = distance(original, fingerprint(clean(change(shape, random))));
        assert.ok(moved <= 2 * resampling, `${how} moved it ${moved}, and sampling ${resampling}`);
      }
    }
    for (const other of Object.values(SHAPES)) {
      if (other !== shape) assert.ok(distance(original, fingerprint(clean(other))) > 2 * resampling);
    }
  });
}

test('released blocks keep their recorded values', () => {
  const { mesh, blocks } = JSON.parse(fixture('descriptors.json'));
  for (const [block, recorded] of Object.entries(blocks)) {
    assert.deepEqual(fingerprint(clean(mesh), { blocks: [block] }), new Int8Array(Buffer.from(recorded, 'base64')));
  }
  assert.deepEqual(Object.keys(blocks), FINGERPRINT_DEFAULTS.blocks);
});
