// FUZZ_CASES=1000000 node --test test/fuzz.test.js runs it at length.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { MeshkindError } from '../src/base/errors.js';
import { seededRandom } from '../src/base/random.js';
import { WRITERS } from '../src/demo/writers.js';
import { describeMesh, recipeOf } from '../src/descriptors/descriptors.js';
import { readModelPart } from '../src/formats/3mf/model-file.js';
import { cleanMesh } from '../src/mesh/clean.js';
import { inspectMesh } from '../src/mesh/inspect.js';
import { splitParts } from '../src/mesh/parts.js';
import { Scene } from '../src/mesh/scene.js';
import { fixture } from './support/check.js';
import { ENCODINGS, fbxScene, meshModel } from './support/fbx.js';
import { binaryPly, dae, glb, gltfParts, meshXml, modelXml, textStl } from './support/formats.js';
import { brick } from './support/meshes.js';
import { mutated } from './support/mutations.js';
import { read } from './support/read.js';

const CASES = Number(process.env.FUZZ_CASES ?? 5000);
/** Every so many meshes that survive go through the descriptors too. */
const DESCRIBED_EVERY = 100;
const RECIPES = ['fingerprint', 'aad', 'patches'].map((name) => recipeOf(name));
const FILES = [
  ...readdirSync(new URL('fixtures/meshes', import.meta.url))
    .filter((name) => !/draco/.test(name))
    .map((name) => [name, fixture(`meshes/${name}`)]),
  ['a.ply', WRITERS.ply(brick)],
  ['a.ply', binaryPly(brick)],
  ['a.stl', textStl(brick)],
  ['a.glb', glb(gltfParts(brick))],
  ['a.dae', dae(brick, 1)],
  ...ENCODINGS.map((encoding) => ['a.fbx', fbxScene(meshModel('a', brick, { 'Lcl Rotation': [1, 2, 3] }), encoding)]),
  ['a.model', modelXml(`<object id="1">${meshXml(brick)}</object>`)],
].map(([name, content]) => [name, Buffer.from(content)]);

/** A change inside a 3MF package only breaks its checksum, so its XML is also read bare. */
async function meshOf(name, bytes) {
  if (!name.endsWith('.model')) return read(name, bytes);
  const scene = new Scene();
  for (const { geometry } of (await readModelPart(name, [bytes])).objects.values()) if (geometry) scene.add(geometry);
  return scene.flatten();
}

async function assertMeshOrNamedError(name, bytes, isDescribed) {
  try {
    const mesh = await meshOf(name, bytes);
    const { area, diagonal } = inspectMesh(mesh);
    assert.ok(area > 0 && Number.isFinite(area + diagonal));
    if (!isDescribed) return;
    assert.ok(splitParts(mesh).length > 0);
    for (const { values, extents } of RECIPES.map((recipe) => describeMesh(cleanMesh(mesh), recipe)))
      assert.ok([...values, ...extents].every(Number.isFinite));
  } catch (error) {
    assert.ok(error instanceof MeshkindError, `${name} as ${bytes.toString('base64')}: ${error.stack}`);
  }
}

test('a file cut at any length gives a mesh or a named error', async () => {
  for (const [name, bytes] of FILES)
    for (const length of range(bytes.length)) await assertMeshOrNamedError(name, bytes.subarray(0, length), false);
});

test(`${CASES} mutated files each give a mesh or a named error`, async () => {
  const random = seededRandom(12);
  for (let index = 0; index < CASES; index++) {
    const [name, bytes] = FILES[index % FILES.length];
    await assertMeshOrNamedError(
      name,
      range(1 + Math.floor(3 * random())).reduce((changed) => mutated(changed, random), bytes),
      random() * DESCRIBED_EVERY < 1,
    );
  }
});
