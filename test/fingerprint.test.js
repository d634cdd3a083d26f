import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { mean, range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { FINGERPRINT_DEFAULTS, fingerprint } from '../src/descriptors/fingerprint.js';
import { randomRotation } from '../src/mesh/transform.js';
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
  sphere,
  subdivided,
} from './support/meshes.js';
import { block } from './support/parts.js';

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

/** A lumpy ball, finely meshed, and the same with each vertex moved by about 0.3% of the diagonal. */
function lumpyBall(noise) {
  const random = seededRandom(1);
  const ball = clean(sphere(48));
  return clean(
    mapped(ball, ([x, y, z]) =>
      [x * (1.6 + 0.3 * y), y * (1 + 0.3 * Math.sin(4 * x)), 0.7 * z].map(
        (value) => value + noise * (2 * random() - 1),
      ),
    ),
  );
}

test('noise is smoothed away, and a mesh without any is left as it is', () => {
  const raw = { ...FINGERPRINT_DEFAULTS, denoise: false };
  const [smooth, noisy] = [lumpyBall(0), lumpyBall(0.02)];
  for (const mesh of [smooth, ...Object.values(SHAPES).map(clean)])
    assert.deepEqual(fingerprint(mesh), fingerprint(mesh, raw));
  const [left, before] = [FINGERPRINT_DEFAULTS, raw].map((settings) =>
    distance(fingerprint(smooth), fingerprint(noisy, settings)),
  );
  assert.ok(left < 0.6 * before, `${left} of ${before}`);
  assert.equal(
    createHash('sha256').update(fingerprint(noisy)).digest('hex').slice(0, 16),
    JSON.parse(fixture('descriptors.json')).denoised,
  );
});

test('a small hole moves the crease block far more than it moves the others', () => {
  const [plain, holed] = [[], [{ x: 2, y: 1, width: 0.5, depth: 0.4 }]].map((pockets) =>
    clean(block([8, 5, 0.4], pockets)),
  );
  const overNoise = (name) => {
    const of = (mesh, seed) => fingerprint(mesh, { blocks: [name] }, seed);
    return distance(of(plain, 0), of(holed, 0)) / distance(of(plain, 0), of(plain, 1));
  };
  for (const name of ['context', 'layout']) assert.ok(overNoise('creases') > 1.5 * overNoise(name), name);
});
