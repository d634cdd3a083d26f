import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { range } from '../src/base/arrays.js';
import { WRITERS } from '../src/demo/writers.js';
import { needsBrowser } from './support/browser.js';
import { folderWith, meshkind } from './support/files.js';
import { brick, generated } from './support/meshes.js';
import { coloursIn, KINDS, launchFirefox, pageVisitor, shapes } from './support/page.js';
import { needs } from './support/programs.js';
import { startServer } from './support/server.js';

/** `download(page, start, path)` calls `start`, and keeps the file that the page then saves. */
async function sortCollection(t, visit, download) {
  const { cwd, page, tile, button, counts, saved } = await visit(t, { ...shapes(5), 'new.stl': generated('mug', 9) });
  await counts('.grid img', 15);
  for (const kind of KINDS) {
    await tile(`${kind}-0`).click();
    await tile(`${kind}-1`).click({ modifiers: ['Shift'] });
    await page.keyboard.type(`${kind}\n`);
  }
  assert.equal(Object.keys(await saved()).length, 6);
  await tile('person-4').locator('.suggested', { hasText: 'person' }).waitFor();

  await button(/^mug \d/).click();
  await counts('.grid .tile', 5);
  await button(/^To label/).click();
  await counts('.grid .tile', 3);
  await page.getByRole('searchbox').fill('MUG-4');
  await counts('.grid .tile', 1);
  await page.getByRole('searchbox').fill('sofa');
  await button('Clear the filters').click();
  const shownAt = async (confidence) => {
    await page.getByLabel('Confidence').selectOption(confidence);
    await counts('.grid .tile', Number.parseInt(await page.locator('.count').textContent(), 10));
    return (await page.locator('.grid .tag small').allTextContents()).map((text) => Number.parseInt(text, 10));
  };
  const [sure, unsure] = [await shownAt('70% or more'), await shownAt('Under 70%')];
  assert.ok(sure.every((percent) => percent >= 70) && unsure.every((percent) => percent <= 70));
  assert.equal(sure.length + unsure.length, (await shownAt('Any confidence')).length);

  await button('Select all').click();
  await page.keyboard.press('Control+Enter');
  const labels = Object.entries(await saved());
  assert.ok(labels.length > 6 && labels.every(([path, label]) => path.startsWith(label)));
  for (const [name, file] of [
    ['Labels as CSV', 'labels.csv'],
    [/^Model/, 'page.meshkind'],
  ]) {
    await button('Export').click();
    await download(page, () => button(name).click(), join(cwd, file));
  }
  const [trained] = (await meshkind(cwd, 'train meshes --labels labels.csv -o again.meshkind --json')).lines;
  assert.deepEqual([trained.meshes, trained.classes], [labels.length, KINDS]);
  assert.equal((await meshkind(cwd, 'classify page.meshkind new.stl --json')).lines[0].label, 'mug');
}

describe('the page in Firefox', needs('firefox-esr'), () => {
  const downloads = folderWith();
  const visit = pageVisitor(() => launchFirefox(downloads));

  /** This Firefox tells of no download. It makes an empty file, and renames a `.part` over that when it is done. */
  async function download(page, start, path) {
    await start();
    for (; !page.isClosed(); await setTimeout(50)) {
      const name = readdirSync(downloads).find((each) => !each.endsWith('.part'));
      if (name && statSync(join(downloads, name)).size > 0) return renameSync(join(downloads, name), path);
    }
  }

  test('goes from no labels to a sorted collection, a CSV and a model', { timeout: 300_000 }, (t) =>
    sortCollection(t, visit, download),
  );
});

describe('the page', needsBrowser, () => {
  const visit = pageVisitor();

  test('goes from no labels to a sorted collection, a CSV and a model', (t) =>
    sortCollection(t, visit, async (page, start, path) => {
      const [download] = await Promise.all([page.waitForEvent('download'), start()]);
      await download.saveAs(path);
    }));

  test('labels, reviews, corrects and undoes by keyboard alone', async (t) => {
    const { page, counts, saved } = await visit(t, shapes(3));
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await counts('.grid .tile', 9);
    await press('Home', 'Shift+ArrowRight');
    await page.keyboard.type('chair\n');
    await press('End');
    await page.keyboard.type('person\n');
    const start = { 'chair/chair-0.stl': 'chair', 'chair/chair-1.stl': 'chair', 'person/person-2.stl': 'person' };
    assert.deepEqual(await saved(), start);

    await page.getByRole('link', { name: 'Review' }).press('Enter');
    const question = async () => {
      await page.locator('button.rank').first().waitFor();
      return [await page.locator('.caption').textContent(), await page.locator('.rank .clip').allTextContents()];
    };
    const [first, ranked] = await question();
    await press('1', 'Enter');
    assert.deepEqual(await saved(), { ...start, [first]: ranked[0] });
    await press('Control+z');
    assert.deepEqual(await saved(), start);
    assert.equal((await question())[0], first);
    await press('p', 'e', 'ArrowDown', 'Enter');
    assert.deepEqual(await saved(), { ...start, [first]: 'person' });
    const [second] = await question();
    await press('ArrowRight');
    const [third] = await question();
    assert.equal(new Set([first, second, third]).size, 3);
    await press('2', 'Enter');
    assert.deepEqual(Object.keys(await saved()).sort(), [...Object.keys(start), first, third].sort());
    await press(...Array(5).fill('Control+z'));
    assert.deepEqual(await saved(), {});
  });

  test('undoes after a reload, records accepted labels as such, and lists what could not be placed', async (t) => {
    const { cwd, server, page, tile, button, counts, saved } = await visit(t, shapes(2));
    await button('Label by folder names').click();
    await counts('.tag.labelled', 6);
    await tile('mug-1').click();
    await page.keyboard.press('Delete');
    await saved();
    await tile('mug-1').locator('.suggested').waitFor();
    await tile('mug-1').dblclick();
    await page.locator('dialog button.rank').first().click();
    await saved();
    const origins = (await server.json('history')).changes.map(({ labels }) => labels[0].origin);
    assert.deepEqual(origins, ['accepted', 'typed', 'folder']);

    await page.goto(server.url);
    await counts('.tag.labelled', 6);
    await page.keyboard.press('Control+z');
    assert.equal((await saved())['mug/mug-1.stl'], undefined);

    rmSync(join(cwd, 'meshes/chair/chair-0.stl'));
    await button('Read the folder again').click();
    await button('1 label not placed').click();
    await page.getByText('“chair” is kept').waitFor();
    await button('Stop listing these labels').click();
    await button('1 change found').waitFor();
    writeFileSync(join(cwd, 'meshes/back.stl'), WRITERS.stl(generated('chair', 0)));
    await server.json('index', { method: 'POST' });
    assert.equal((await saved())['back.stl'], 'chair');
  });

  test('shows one mesh in 3D, with its labels, neighbours, defects and the papers’ pictures', async (t) => {
    const open = { ...brick, indices: brick.indices.slice(3) };
    const { page, tile, button, counts, saved } = await visit(t, { ...shapes(3), 'meshes/open.stl': open });
    await button('Label by folder names').click();
    await counts('.tag.labelled', 9);
    assert.equal((await saved())['mug/mug-2.stl'], 'mug');
    await tile('open').dblclick();
    await counts('dialog .rank', 3);
    await counts('dialog .hits .tile', 9);
    assert.equal(await page.locator('.facts.caution').textContent(), 'Open edges3');
    assert.ok((await coloursIn(page.locator('.heat-map canvas'))).size > 20);

    const canvas = page.locator('.viewer.ready canvas');
    const front = await canvas.screenshot();
    await canvas.press('ArrowLeft');
    assert.notDeepEqual(await canvas.screenshot(), front);
    await button('Geodesic distance').click();
    await button('Point 2').click();
    const isGreen = ([red, green, blue]) => green > red + 40 && green > blue + 40;
    assert.ok([...(await coloursIn(canvas))].some((colour) => isGreen(colour.split(',').map(Number))));
    await page.keyboard.press('Escape');
    await counts('dialog', 0);
  });

  test('selects a kind with the map’s lasso', async (t) => {
    const { page, view, button, counts, saved } = await visit(t, shapes(20));
    await view('Map');
    await page.locator('.pin').first().waitFor();
    // Filtered to the mugs, the pictures show where their island is.
    await page.getByRole('searchbox').fill('mug');
    await page.getByText('20 of 60').waitFor();
    const boxes = await Promise.all((await page.locator('.pin').all()).map((pin) => pin.boundingBox()));
    const [xs, ys] = ['x', 'y'].map((axis) => boxes.flatMap((box) => [box[axis] - 5, box[axis] + box.width + 5]));
    const [left, right, top, bottom] = [xs, ys].flatMap((values) => [Math.min(...values), Math.max(...values)]);
    await page.getByRole('searchbox').fill('');
    await page.mouse.move(left, bottom);
    await page.mouse.down();
    for (const corner of [
      [right, bottom],
      [right, top],
      [left, top],
    ])
      await page.mouse.move(...corner);
    await page.mouse.up();
    await page.keyboard.type('mug\n');
    const caught = Object.keys(await saved());
    assert.ok(caught.length >= boxes.length && caught.every((path) => path.startsWith('mug/')), String(caught));
    await page.locator('canvas.map').press('Enter');
    await page.getByText('60 selected').waitFor();
    await button('Deselect').click();
    await counts('.selection-bar', 0);
  });

  async function drop(page, name, bytes) {
    const dataTransfer = await page.evaluateHandle(
      ([fileName, values]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(values)], fileName));
        return transfer;
      },
      [name, [...bytes]],
    );
    await page.dispatchEvent('main', 'drop', { dataTransfer });
  }

  test('classifies a dropped mesh and finds its like, or says why not', async (t) => {
    const { page, button, counts, saved } = await visit(t, shapes(3));
    await button('Label by folder names').click();
    await counts('.tag.labelled', 9);
    await saved();
    await drop(page, 'new.obj', WRITERS.obj(generated('person', 40)));
    assert.equal(await page.locator('.rank .clip').first().textContent(), 'person');
    assert.match(await page.locator('.hits .name').first().textContent(), /^person/);
    await drop(page, 'points.obj', Buffer.from('v 0 0 0\n'));
    assert.match(await page.getByRole('alert').first().textContent(), /point cloud/);
  });

  test('works with a model alone', async (t) => {
    const prepare = (cwd) => meshkind(cwd, 'train meshes -o a.meshkind');
    const { cwd, page } = await visit(t, shapes(3), { args: ['--model', 'a.meshkind'], prepare });
    await page.getByText('chair, mug, person').waitFor();
    await drop(page, 'a.stl', readFileSync(join(cwd, 'meshes/mug/mug-1.stl')));
    await page.getByRole('heading', { name: 'mug', exact: true }).waitFor();
  });

  test('fills an empty folder, and keeps names and labels as text', async (t) => {
    const markup = '<img src=x onerror=boom()>';
    const { cwd, page, tiles, view, button, counts, saved } = await visit(t, { 'meshes/notes.txt': '' });
    await page.getByText('No meshes in this folder').waitFor();
    writeFileSync(join(cwd, `meshes/${markup}.stl`), WRITERS.stl(brick));
    writeFileSync(join(cwd, 'meshes/<b>.stl'), 'solid');
    await button('Look again').click();
    await tiles.click();
    await page.keyboard.type(`${markup}\n`);
    assert.deepEqual(await saved(), { [`${markup}.stl`]: markup });
    assert.equal(await tiles.textContent(), `${markup}.stl${markup}`);
    await button('1 unreadable file').click();
    assert.equal(await page.locator('.path-list strong').textContent(), '<b>.stl');
    await page.keyboard.press('Escape');
    await view('Map');
    await counts('.pin', 1);
    await view('Review');
    await page.getByText('Every mesh has a label').waitFor();
    await view('Duplicates');
    await page.getByText('1 file could not be read, and may be').waitFor();
    await page.getByText('The search is incomplete').waitFor();
  });

  test('holds labels while the server is away, and saves them when it is back', async (t) => {
    const { cwd, server, page, tile, counts } = await visit(t, shapes(1));
    await counts('.grid img', 3);
    await server.stop();
    await tile('mug').click();
    await page.keyboard.type('cup\n');
    await page.getByText('1 label is waiting to be saved').waitFor();
    const again = await startServer(cwd, ['meshes', '--port', server.port]);
    t.after(again.stop);
    await page.getByText('Saved', { exact: true }).waitFor();
    assert.equal((await again.settled()).find(({ path }) => path.startsWith('mug')).label, 'cup');
  });

  test('keeps only the tiles in sight of 10,000, and shows them while reading goes on', async (t) => {
    const { server, page, tiles, tile } = await visit(t, { 'meshes/a.stl': brick });
    const status = await server.json('status');
    const meshes = range(10_000).map((at) => ({ id: `${at}`, path: `part-${at}.stl`, version: '', label: null }));
    status.collection.indexing = { done: 10_000, total: 12_000 };
    await page.route('**/api/status', (route) => route.fulfill({ json: status }));
    const list = { revision: status.collection.revisions.meshes, complete: true, meshes };
    await page.route('**/api/meshes?*', (route) => route.fulfill({ json: list }));
    await page.reload();
    await page.getByText('Reading 10,000 of 12,000').waitFor();
    await tile('part-0.stl').waitFor();
    await page.keyboard.press('End');
    await tile('part-9999.stl').waitFor();
    assert.ok((await tiles.count()) < 60);
  });

  test('fits a narrow window, and follows the system’s theme until told otherwise', async (t) => {
    const options = { viewport: { width: 360, height: 700 }, colorScheme: 'dark' };
    const { page, view, button, counts } = await visit(
      t,
      { ...shapes(2), 'meshes/z.stl': generated('mug', 0) },
      options,
    );
    const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).color)[0]) > 128);
    assert.equal(await isDark(), true);
    await button('Light or dark').click();
    await page.reload();
    await button('All meshes').click();
    assert.equal(await isDark(), false);
    await button('Label by folder names').click();
    await counts('.tag.labelled', 6);
    await button('Close').click();
    for (const [name, sign] of Object.entries({
      Gallery: '.tile',
      Map: '.pin',
      Review: '.rank',
      Duplicates: '.copies',
      Identify: '.drop-zone',
    })) {
      await view(name);
      await page.locator(sign).first().waitFor();
      const overflowing = await page
        .locator('main, main > *, header')
        .evaluateAll((all) => all.filter((each) => each.scrollWidth > 360).length);
      assert.equal(overflowing, 0, name);
    }
  });
});
