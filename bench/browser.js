// The figures of the browser build and of the HTML report.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, sum } from '../dist/base/arrays.js';
import { WRITERS } from '../dist/demo/writers.js';
import { launchBrowser } from '../test/support/browser.js';
import { createApp, serveBuild, visit } from '../test/support/browser-app.js';
import { fbxScene, meshModel } from '../test/support/fbx.js';
import * as formats from '../test/support/formats.js';
import { brick, sphere } from '../test/support/meshes.js';
import { inTurn, megabytes, meshkind, PROTOCOLS, printTable, scratch, seconds } from './measure.js';

const RUNS = 5;
const METHODS = { fingerprint: [], bof: ['--restarts', 1], 'aad-cnn': ['--epochs', 1, '--device', 'cpu'] };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const kilobytes = (bytes) => `${Math.round(bytes / 1000)} KB`;

function written(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** In a fresh page: the milliseconds to open the model and then to classify each file, and the code that it fetched. */
async function session(chromium, site, method, files) {
  const { page, assets } = await visit(chromium, `${site.url}bare.html`);
  await page.setInputFiles('input', files);
  const times = await page.evaluate(async (model) => {
    const marks = [performance.now()];
    const classifier = await window.meshkind.openClassifier(model);
    marks.push(performance.now());
    for (const file of document.querySelector('input').files) {
      const [{ error }] = await classifier.classify(file);
      if (error) throw new Error(error.message);
      marks.push(performance.now());
    }
    return marks.slice(1).map((mark, index) => mark - marks[index]);
  }, `${method}.meshkind`);
  await page.close();
  return { times, bytes: sum([...assets].map(site.gzipped)) };
}

export async function browser({ data }) {
  const root = join(scratch, 'app');
  const modelAt = (method) => join(root, 'public', `${method}.meshkind`);
  createApp(root);
  for (const [method, flags] of Object.entries(METHODS))
    await meshkind('train', join(data, 'shrec07'), '--method', method, ...flags, '-o', modelAt(method));
  // Of 10,092 and 1,002,252 triangles.
  const [small, large] = [29, 289].map((side) => written(`${side}.stl`, WRITERS.stl(sphere(side))));
  const [chromium, site] = await Promise.all([launchBrowser(), serveBuild(root)]);
  const split = await serveBuild(root, { worker: { format: 'es' } });
  console.log(`Chromium ${chromium.version()}\n`);

  const bytesFor = async (server, file) => (await session(chromium, server, 'fingerprint', [file])).bytes;
  const core = await bytesFor(site, small);
  const readers = {
    'glTF, GLB': written('a.glb', formats.glb(formats.gltfParts(brick))),
    '3MF, zip': written(
      'a.3mf',
      formats.threeMf(formats.modelXml(`<object id="1">${formats.meshXml(brick)}</object>`)),
    ),
    'binary FBX': written('a.fbx', fbxScene(meshModel('a', brick), { isBinary: true })),
    DAE: written('a.dae', formats.dae(brick, 1)),
    'STEP, IGES': written('a.step', formats.step([brick])),
  };
  printTable(
    ['Code fetched for', 'Gzipped'],
    [
      ['any method, with STL, OBJ, PLY and OFF', kilobytes(core)],
      ['the default method alone, in a split worker', kilobytes(await bytesFor(split, small))],
      ...(await inTurn(Object.entries(readers), async ([name, file]) => [
        name,
        `${kilobytes((await bytesFor(site, file)) - core)} more`,
      ])),
    ],
  );
  printTable(
    ['Method', 'Model', 'Opening it', 'First mesh', '10,000 triangles', '1 million triangles'],
    await inTurn(Object.keys(METHODS), async (method) => {
      const runs = await inTurn(range(RUNS), () => session(chromium, site, method, [small, small, large]));
      const steps = range(4).map((step) => `${Math.round(median(runs.map(({ times }) => times[step])))} ms`);
      return [`\`${method}\``, megabytes(statSync(modelAt(method)).size), ...steps];
    }),
  );
  await Promise.all([chromium.close(), site.close(), split.close()]);
}

export async function report({ data }) {
  const path = join(scratch, 'report.html');
  printTable(
    ['Set', 'Meshes scored', 'Without a report', 'With one', 'Its size'],
    await inTurn(['shrec07', 'modelnet10'], async (set) => {
      const run = (...flags) => meshkind('evaluate', join(data, set), ...PROTOCOLS[set], ...flags);
      const [plain, reported] = [await run(), await run('--report', path)];
      return [
        set,
        plain.result.meshes,
        seconds(plain.seconds),
        seconds(reported.seconds),
        kilobytes(statSync(path).size),
      ];
    }),
  );
}
