import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, suite, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { poolTrials, scoreTrials } from '../src/evaluate/evaluation.js';
import { evaluate, train } from '../src/index.js';
import { createMesh } from '../src/mesh/mesh.js';
import { drawMesh } from '../src/mesh/picture.js';
import { upAxis } from '../src/mesh/upright.js';
import { worstCases } from '../src/report/cases.js';
import { pngUrl } from '../src/report/markup.js';
import { renderReport } from '../src/report/report.js';
import { launchBrowser, needsBrowser } from './support/browser.js';
import { near } from './support/check.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { examples, generated } from './support/meshes.js';

const nearest = [{ path: 'near.stl', label: 'a', similarity: 0.5 }];

/** The report of one trial. Each verdict is `[path, label, probabilities]`. */
function reportOf(classes, rows, findings = {}) {
  const verdicts = rows.map(([path, label, probabilities]) => ({
    path,
    item: path,
    label,
    probabilities,
    nearest,
    unknown: false,
  }));
  const trials = [{ classes, summary: { sizeDecides: [], ...findings }, verdicts }];
  const evaluation = {
    method: 'fingerprint',
    protocol: { kind: 'split', tested: 'test' },
    ...scoreTrials(trials),
    skipped: [],
  };
  const { scored } = poolTrials(trials);
  return renderReport({ settings: {}, evaluation, scored, cases: worstCases(classes, scored) });
}

function randomReport(classCount, meshCount) {
  const random = seededRandom(classCount);
  const classes = range(classCount)
    .map((label) => `a class with a long name, number ${label}`)
    .sort();
  const rows = range(meshCount).map((mesh) => {
    const probabilities = classes.map(() => 0.2 / classCount);
    probabilities[random() < 0.8 ? mesh % classCount : Math.floor(random() * classCount)] += 0.8;
    return [`mesh ${mesh}`, classes[mesh % classCount], probabilities];
  });
  return reportOf(classes, rows);
}

/** The shares that a page's two maps show, as rows. */
function maps(page) {
  return [...page.matchAll(/class="map"><img [^>]*base64,([^"]+)/g)].map(([, text]) => {
    const { width, height, data, palette } = decode(Buffer.from(text, 'base64'));
    return range(height).map((y) => range(width).map((x) => (palette[data[y * width + x]][3] / 255) ** 2));
  });
}

const titles = (page) => [...page.matchAll(/<h2>(.*?)<\/h2>/g)].map(([, title]) => title);
const USUAL = ['Confusion matrix', 'Scores by mesh', 'Worst mistakes', 'Commonest confusions', 'Classes'];
const KNOWN = [
  ['a1', 'a', [0.2, 0.7, 0.1]],
  ['a2', 'a', [1, 0, 0]],
  ['a3', 'a', [0.6, 0.1, 0.3]],
  ['a4', 'a', [0.8, 0.2, 0]],
  ['b1', 'b', [0, 0.9, 0.1]],
];

test('the maps show the normalised confusion, and each mesh from the surest down', async () => {
  const [confusion, scores] = maps(await reportOf(['a', 'b', 'c'], KNOWN));
  near(
    confusion,
    [
      [0.75, 0.25, 0],
      [0, 1, 0],
      [0, 0, 0],
    ],
    0.025,
  );
  const band = scores.length / 3;
  const at = (place) => scores[Math.floor(place * band)];
  near([0.1, 0.4, 0.6, 0.9, 1.5, 2.5].map(at), [...[1, 3, 2, 0, 4].map((row) => KNOWN[row][2]), [0, 0, 0]], 0.025);
});

test('a line that stands for several meshes is their mean', async () => {
  const rows = range(8800).map((mesh) => [`${mesh}`, 'a', mesh % 2 ? [0.6, 0.4, 0] : [0.6, 0, 0.4]]);
  near(maps(await reportOf(['a', 'b', 'c'], rows))[1][7], [0.6, 0.2, 0.2], 0.025);
});

test('the histograms count tested classes, and mark their mean', async () => {
  const page = await reportOf(['a', 'b', 'c'], KNOWN);
  const recall = page.slice(page.indexOf('Classes by recall'));
  assert.match(recall, /mean 87.5%/);
  assert.deepEqual(recall.match(/\d+% to \d+%: \d+/g), ['75% to 80%: 1', '95% to 100%: 1']);
});

test('a mesh that is tested again is shown once, at its worst', () => {
  const scored = [
    ['x', [0.4, 0.6]],
    ['y', [0.3, 0.7]],
    ['x', [0.1, 0.9]],
    ['z', [0.6, 0.4]],
    ['x', [0.8, 0.2]],
  ].map(([item, probabilities]) => ({ item, path: 'same name', label: 'a', probabilities, nearest }));
  const shown = (verdicts) =>
    worstCases(['a', 'b'], verdicts).map((found) => [found.item, found.rivalProbability, found.misses, found.tests]);
  assert.deepEqual(shown(scored), [
    ['x', 0.9, 2, 3],
    ['y', 0.7, 1, 1],
  ]);
  assert.deepEqual(shown(scored.slice(3)), [
    ['z', 0.4, 0, 1],
    ['x', 0.2, 0, 1],
  ]);
});

test('curves are drawn to scale, and without validation where there was none', async () => {
  const epochs = [2, 1, 0.5, 0].map((loss) => ({
    loss,
    validationLoss: null,
    validationAccuracy: null,
    learningRate: 0.01,
  }));
  const page = await reportOf(['a', 'b', 'c'], KNOWN, { training: { device: 'cpu', epochs } });
  const points = /<polyline[^>]*points="([^"]*)/
    .exec(page)[1]
    .split(' ')
    .map((point) => point.split(',').map(Number));
  const [[left, top], [right, bottom]] = [points[0], points[3]];
  near(
    points.map(([x, y]) => [(x - left) / (right - left), (bottom - y) / (bottom - top)]),
    [
      [0, 1],
      [1 / 3, 0.5],
      [2 / 3, 0.25],
      [1, 0],
    ],
    0.01,
  );
  assert.ok(top < bottom);
  assert.doesNotMatch(page, /Validation accuracy|NaN/);
});

test('a report stays small with many meshes or many classes', async () => {
  for (const [classes, meshes] of [
    [55, 30_000],
    [600, 1800],
  ]) {
    const page = await randomReport(classes, meshes);
    assert.ok(page.length < 1e6, `${page.length}`);
    assert.deepEqual(titles(page), USUAL);
  }
});

test("each method's report has its own sections, for folds, repeats and a given model", async () => {
  const shapes = examples(['chair', 'mug'], 5);
  const report = join(folderWith(), 'new', 'report.html');
  const bof = { method: 'bof', alphabet: [4, 8], restarts: 1 };
  const network = { method: 'aad-cnn', bins: [16, 4], epochs: 2, copies: 0, batchSize: 4, device: 'cpu' };
  for (const [options, last, lines] of [
    [{ trainPerClass: 3, repeats: 2 }, 'Classes', 0],
    [{ ...bof, folds: 2 }, 'Error against alphabet size', 1],
    [{ ...network, trainPerClass: 4, repeats: 2 }, 'Training', 2 * 4],
    [{ model: (await train(shapes, network)).model }, 'Training', 4],
  ]) {
    const { accuracy } = await evaluate(shapes, { ...options, report });
    const page = readFileSync(report, 'utf8');
    assert.equal(titles(page).at(-1), last);
    assert.equal(page.split('<polyline').length - 1, lines);
    assert.ok(page.includes(`<dt>accuracy</dt><dd>${(100 * accuracy).toFixed(2)}%`));
    assert.doesNotMatch(page.replace(/base64,[^"]+/g, ''), /NaN|undefined|no picture/);
  }
});

test('a wrongly labelled mesh is pictured first, even among meshes of one name', async () => {
  const stray = generated('mug', 77);
  const shapes = [...examples(['chair', 'mug'], 6), { label: 'chair', mesh: stray }];
  const report = join(folderWith(), 'report.html');
  await evaluate(
    shapes.map(({ label, mesh }) => ({ label, mesh: { ...mesh, name: 'part' } })),
    { folds: 3, report },
  );
  const mesh = createMesh(stray);
  const first = /class="case">.*?src="([^"]+)/s.exec(readFileSync(report, 'utf8'))[1];
  assert.equal(first, pngUrl(drawMesh(mesh, { up: upAxis(mesh, 'arrays') })));
});

test('a report is refused before the work if it would replace another kind of file, or is of retrieval', async () => {
  const folder = folderWith({ 'parts.meshkind': 'a model' });
  for (const flags of ['--report parts.meshkind', '--report part.stl', '--report out.html --retrieval'])
    assert.equal((await meshkind(folder, `evaluate absent ${flags}`)).status, 2, flags);
  assert.equal(readFileSync(join(folder, 'parts.meshkind'), 'utf8'), 'a model');
  assert.ok(!existsSync(join(folder, 'out.html')));
});

suite('a report in a browser', needsBrowser, () => {
  let browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser?.close());

  test('names stay text, every picture loads, and nothing else is fetched', async () => {
    const names = { chair: `"'><img src=x onerror=alert(1)>&amp;`, mug: '<script>alert(1)<!--' };
    const folder = folderWith({
      ...exampleFiles(['chair', 'mug'], 5, (label, name) => `<i>set/${names[label]}/"><u>${name}`),
      [`<i>set/${names.chair}/<u>stray.stl`]: generated('mug', 77),
      [`<i>set/${names.mug}/<u>empty.stl`]: '',
    });
    const run = await meshkind(folder, ['evaluate', '<i>set', '--folds', '3', '--report', 'out.html', '--json']);
    assert.equal(run.status, 3);
    const page = await browser.newPage();
    const [requests, messages] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => messages.push(message.text()));
    const url = pathToFileURL(join(folder, 'out.html')).href;
    await page.goto(url);

    assert.equal(await page.title(), 'Evaluation of <i>set');
    assert.deepEqual(await page.locator('.rows').first().locator('span').allTextContents(), run.lines.at(-1).classes);
    assert.deepEqual(run.lines.at(-1).classes, Object.values(names));
    assert.match(await page.locator('.case').first().innerText(), /<u>stray.stl/);
    assert.match(await page.locator('section').last().innerText(), /<u>empty.stl\s+the file is empty/);
    assert.equal(await page.locator('script, u, [onerror]').count(), 0);
    assert.ok(
      await page.$$eval('img', (images) => images.length >= 4 && images.every((image) => image.naturalWidth > 0)),
    );
    assert.deepEqual([requests, messages], [[url], []]);
  });

  test('it follows the colour scheme, fits a phone, and keeps its labels level with its rows', async () => {
    const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
    for (const classCount of [2, 55]) {
      await page.setContent(await randomReport(classCount, 500));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      const [rows, columns, map] = await Promise.all(
        ['.rows', '.columns', '.map img'].map((selector) => page.locator(selector).first().boundingBox()),
      );
      near([rows.y, rows.height, columns.x, columns.width], [map.y, map.height, map.x, map.width], 0.5);
    }
    const ground = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return Number(await page.evaluate(() => /\d+/.exec(getComputedStyle(document.body).backgroundColor)[0]));
    };
    assert.ok((await ground('light')) > 200 && (await ground('dark')) < 50);
  });
});

test('it says that it shows only the worst mistakes, and lists the rest', async () => {
  const rows = range(30).map((mesh) => [`wrong-${mesh}.stl`, 'a', [0.01 * mesh, 1 - 0.01 * mesh]]);
  const page = await reportOf(['a', 'b'], [...rows, ['right.stl', 'b', [0, 1]]]);
  assert.match(page, /30 mistakes in all\. Only the worst 24 have a card/);
  assert.equal(page.match(/<small>is<\/small><bdi>a<.*?<small>taken for<\/small><bdi>b</g).length, 24);
  const listed = page.split('<h3>The other 6</h3>')[1].split('</table>')[0];
  assert.deepEqual(
    listed.match(/wrong-\d+/g),
    range(6).map((place) => `wrong-${24 + place}`),
  );
  assert.equal(page.match(/class="meaning"/g).length, page.match(/<dt>/g).length);
});

test('with repeats it counts meshes and verdicts apart', async () => {
  const report = join(folderWith(), 'report.html');
  const dataset = [...examples(['chair', 'mug'], 6), { mesh: generated('mug', 50), label: 'chair' }];
  const { meshes, distinctMeshes } = await evaluate(dataset, { folds: 3, repeats: 2, report });
  assert.deepEqual({ meshes, distinctMeshes }, { meshes: 26, distinctMeshes: 13 });
  const page = readFileSync(report, 'utf8');
  assert.match(page, /13 meshes scored, 26 times in all/);
  assert.match(page, /2 wrong verdicts, on 1 mesh\./);
});
