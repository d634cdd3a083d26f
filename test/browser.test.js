import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before, suite, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { createServer } from 'vite';
import { sum } from '../src/base/arrays.js';
import { WRITERS } from '../src/demo/writers.js';
import { classify, loadModel, readMesh, saveModel, train } from '../src/index.js';
import { launchBrowser, needsBrowser } from './support/browser.js';
import { createApp, REPOSITORY, serveBuild, visit } from './support/browser-app.js';
import { fixture, near } from './support/check.js';
import { pointsOn, xyz } from './support/clouds.js';
import { folderWith } from './support/files.js';
import * as formats from './support/formats.js';
import { brick, examples, generated, mapped, scaled } from './support/meshes.js';

const BUDGET_BYTES = 150_000;
const [chair, mug] = [generated('chair', 90), generated('mug', 91)];
const gltf = formats.gltfParts(chair);
const apart = mapped(brick, ([x, y, z]) => [x + 5, y, z]);

const MESHES = {
  'chair.stl': chair,
  'mug.obj': mug,
  'mug.ply': mug,
  'mug.off': mug,
  'chair.stl.gz': gzipSync(WRITERS.stl(chair)),
  'chair.3mf': formats.threeMf(formats.modelXml(`<object id="1">${formats.meshXml(chair)}</object>`)),
  'frame.step': formats.assembly('brick.step'),
  'chair.glb': formats.glb(gltf),
  'chair.gltf': formats.gltfAt('chair.bin', chair),
  'draco.glb': fixture('meshes/glb_draco.glb'),
  'brick.step': formats.step([brick]),
  'brick.iges': formats.iges(brick),
  'chair.fbx': formats.fbx(chair, 1),
  'chair.dae': formats.dae(chair, 1),
  'mug.xyz': xyz(pointsOn(mug, 1000)),
  'map.laz': fixture('points/map-1.4.laz'),
  'cut.stl': fixture('meshes/stl_truncated.stl'),
  'empty.obj': '',
  'set.zip': formats.zip({
    'b/mug.stl': WRITERS.stl(mug),
    'a/chair.gltf': formats.gltfAt('../data/chair.bin', chair),
    'data/chair.bin': gltf.binary,
    '__MACOSX/b/mug.stl': 'clutter',
  }),
};

const files = folderWith({ ...MESHES, 'chair.bin': gltf.binary, 'plate.step': formats.step([brick, apart]) });
const pathsOf = (names) => names.map((name) => join(files, name));

/** Node's results, named as a browser names them. */
async function inNode(model, names, options) {
  const results = await classify(await loadModel(model), pathsOf(names), options);
  return results.map((result) => ({ ...result, path: result.path.slice(files.length + 1) }));
}

/** Equal, but for the last digits of a number: two JavaScript engines may round `exp` differently. */
function assertSame(actual, expected, tolerance = 1e-6) {
  if (typeof expected === 'number') return near(actual, expected, tolerance);
  if (typeof expected !== 'object') return assert.equal(actual, expected);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort());
  for (const key of Object.keys(expected)) assertSame(actual[key], expected[key], tolerance);
}

suite('the browser build', needsBrowser, () => {
  const root = folderWith();
  const modelAt = (name) => join(root, 'public', `${name}.meshkind`);
  let browser;
  let site;

  before(async () => {
    createApp(root);
    const small = (entry) => ({ label: 'toy chair', mesh: scaled(entry.mesh, 0.01) });
    const shapes = [...examples(['chair', 'mug'], 5), ...examples(['chair'], 5, 20).map(small)];
    const network = { method: 'aad-cnn', bins: [30, 6], epochs: 1, copies: 0, batchSize: 4, device: 'cpu' };
    for (const [name, options] of Object.entries({
      model: { size: 'use' },
      bof: { method: 'bof', alphabet: 8, restarts: 1 },
      'bof-svm': { method: 'bof-svm', alphabet: 8, restarts: 1 },
      'bof-bayes': { method: 'bof-bayes', alphabet: 8, restarts: 1 },
      'aad-cnn': network,
    }))
      await saveModel((await train(shapes, options)).model, modelAt(name));
    [browser, site] = await Promise.all([launchBrowser(), serveBuild(root)]);
  });
  after(() => Promise.all([browser?.close(), site?.close()]));

  async function inBrowser(url, model, names, options) {
    const { page, assets } = await visit(browser, `${url}bare.html`);
    await page.setInputFiles('input', pathsOf(names));
    const results = await page.evaluate(
      async ([address, given]) =>
        (await window.meshkind.openClassifier(address)).classify(document.querySelector('input').files, given),
      [basename(model), options],
    );
    await page.close();
    return { results, assets: [...assets] };
  }

  /** Runs `work` in a page, with the library, a classifier, and the chair's file. */
  async function withClassifier(work, prepare) {
    const { page } = await visit(browser, `${site.url}bare.html`);
    await page.setInputFiles('input', pathsOf(['chair.stl', 'brick.step']));
    await prepare?.(page);
    const given = await page.evaluateHandle(async () => {
      const [file, step] = document.querySelector('input').files;
      return { ...window.meshkind, classifier: await window.meshkind.openClassifier('model.meshkind'), file, step };
    });
    return page.evaluate(work, given).finally(() => page.close());
  }

  test('the example classifies STL and OBJ in a worker, within its budget, and Vite warns of nothing', async () => {
    const { page, assets } = await visit(browser, site.url);
    await page.getByText('The model knows: chair, mug, toy chair.').waitFor();
    await page.setInputFiles('input', pathsOf(['chair.stl', 'mug.obj', 'empty.obj']));
    await page.locator('tr').nth(2).waitFor();
    assert.match(await page.innerText('table'), /^chair.stl\t.*chair \(.*\nmug.obj\t.*mug \(.*\nempty.obj\t.*is empty/);
    assert.equal(page.workers().length, 1);
    assert.ok([...assets].some((path) => path.includes('worker')));
    const bytes = sum([...assets].map(site.gzipped));
    assert.ok(bytes < BUDGET_BYTES, `${bytes} bytes`);
    assert.deepEqual(site.warnings, []);
    for (const name of readdirSync(join(root, 'built-/assets'))) assert.doesNotMatch(name, /external/);
  });

  test("every format, and every bad file, gets Node's answer", async () => {
    const names = Object.keys(MESHES);
    const { results } = await inBrowser(site.url, modelAt('model'), [...names, 'chair.bin']);
    assert.deepEqual(
      results.filter(({ error }) => error).map(({ path }) => path),
      ['cut.stl', 'empty.obj'],
    );
    assertSame(results, await inNode(modelAt('model'), names));
  });

  test('in a chosen folder, clutter is passed over and each glTF file finds its own buffer', async () => {
    const pair = (name, mesh) => ({
      [`${name}/a.gltf`]: formats.gltfAt('a.bin', mesh),
      [`${name}/a.bin`]: formats.gltfParts(mesh).binary,
    });
    const folder = folderWith({ ...pair('chair', chair), ...pair('mug', mug), 'notes.txt': 'x', '._a.stl': 'x' });
    const results = await withClassifier(
      ({ classifier }) => classifier.classify(document.querySelector('input').files),
      async (page) => {
        await page.$eval('input', (input) => input.toggleAttribute('webkitdirectory'));
        await page.setInputFiles('input', folder);
      },
    );
    const expected = await classify(await loadModel(modelAt('model')), folder);
    const rankings = (all) => all.toSorted((a, b) => a.path.localeCompare(b.path)).map(({ ranking }) => ranking);
    assert.equal(results.length, 2);
    assertSame(rankings(results), rankings(expected));
  });

  test('parts, units and top act as in Node', async () => {
    const [names, options] = [['plate.step', 'chair.stl'], { parts: true, units: 'm', top: 2 }];
    const { results } = await inBrowser(site.url, modelAt('model'), names, options);
    assert.equal(results[1].path, 'plate.step#2');
    assertSame(results, await inNode(modelAt('model'), names, options));
  });

  test("every method gets Node's answer, and a split worker fetches only the model's own", async () => {
    const split = await serveBuild(root, { worker: { format: 'es' } });
    const names = ['chair.stl', 'mug.obj'];
    try {
      for (const [method, chunks] of Object.entries({
        model: [],
        bof: ['bof'],
        'bof-svm': ['bof'],
        'bof-bayes': ['bof'],
        'aad-cnn': ['aad-cnn'],
      })) {
        const expected = await inNode(modelAt(method), names);
        assertSame((await inBrowser(site.url, modelAt(method), names)).results, expected);
        const { results, assets } = await inBrowser(split.url, modelAt(method), names);
        assertSame(results, expected);
        assert.deepEqual(assets.join().match(/bof|aad-cnn/g) ?? [], chunks);
      }
    } finally {
      await split.close();
    }
  });

  test("it works under Vite's development server", async () => {
    const server = await createServer({
      root,
      logLevel: 'silent',
      // The project's dependencies are links into the repository.
      server: { host: '127.0.0.1', port: 0, watch: null, fs: { allow: [root, REPOSITORY] } },
    });
    await server.listen();
    try {
      const names = ['chair.stl', 'chair.3mf', 'draco.glb', 'brick.step', 'chair.dae'];
      const { results } = await inBrowser(server.resolvedUrls.local[0], modelAt('model'), names);
      assertSame(results, await inNode(modelAt('model'), names));
    } finally {
      await server.close();
    }
  });

  test('a File, a Blob, bytes and triangles of one shape get one verdict, and the bytes stay usable', async () => {
    const { results, length, mesh } = await withClassifier(async ({ classifier, file, readMesh: read }) => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const { positions, indices, origin } = await read(bytes);
      const inputs = [file, new Blob([bytes]), bytes, bytes.buffer, { bytes, name: 'named' }, { positions, indices }];
      return {
        results: (await Promise.all(inputs.map((input) => classifier.classify(input)))).flat(),
        length: bytes.length,
        mesh: { positions: [...positions], origin },
      };
    });
    assert.deepEqual(
      results.map(({ path }) => path),
      ['chair.stl', 'mesh 0', 'mesh 0', 'mesh 0', 'named', 'mesh 0'],
    );
    for (const { ranking } of results) assertSame(ranking, results[0].ranking, 1e-3);
    assert.equal(length, readFileSync(join(files, 'chair.stl')).length);
    const { positions, origin } = await readMesh(join(files, 'chair.stl'));
    assert.deepEqual(mesh, { positions: [...positions], origin });
  });

  test('a wrong model, input or option is refused by its code', async () => {
    const codes = await withClassifier(async ({ classifier, file, openClassifier, readMesh: read, MeshkindError }) => {
      const model = await (await fetch('model.meshkind')).blob();
      const calls = [
        openClassifier(file),
        openClassifier(model.slice(0, -1)),
        openClassifier(7),
        classifier.classify('chair.stl'),
        classifier.classify(file, { top: 0 }),
        classifier.classify(file, { units: 'cubit' }),
        read(new File([file.slice(0, 500)], 'cut.stl')),
      ];
      return (await Promise.allSettled(calls)).map(({ reason }) => reason instanceof MeshkindError && reason.code);
    });
    assert.deepEqual(codes, ['NOT_A_MODEL', 'MODEL_DAMAGED', ...Array(4).fill('BAD_OPTION'), 'TRUNCATED']);
  });

  test('a classifier outlives a time limit and an abort, but not its closing', async () => {
    const outcomes = await withClassifier(
      async ({ classifier, file, step }) => {
        const outcome = (call) =>
          call.then(
            ([{ label, error }]) => label ?? error.code,
            ({ name }) => name,
          );
        const found = [
          await outcome(classifier.classify(step, { timeLimit: 0.05 })),
          await outcome(classifier.classify(file)),
          await outcome(classifier.classify(step, { signal: AbortSignal.timeout(50) })),
          await outcome(classifier.classify(file)),
        ];
        const pending = outcome(classifier.classify(step));
        classifier.close();
        return [...found, await pending, await outcome(classifier.classify(file))];
      },
      // The STEP reader never arrives, so its file never ends.
      (page) => page.route('**/occt*', () => {}),
    );
    assert.deepEqual(outcomes, ['WORKER_FAILED', 'chair', 'TimeoutError', 'chair', 'AbortError', 'AbortError']);
  });

  test('a reader that fails to download costs only its file, and is tried again', async () => {
    const outcomes = await withClassifier(
      async ({ classifier, file, step }) =>
        (await classifier.classify([step, file, step])).map(({ error }) => error?.code),
      (page) => page.route('**/occt*.js', (route) => route.abort(), { times: 1 }),
    );
    assert.deepEqual(outcomes, ['WORKER_FAILED', undefined, undefined]);
  });
});
