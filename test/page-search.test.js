// Searching, families and sorting on the page, and its hold on the user's place.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { join as joined } from '../src/demo/solids.js';
import { WRITERS, xyz } from '../src/demo/writers.js';
import { needsBrowser } from './support/browser.js';
import { generated, scaled } from './support/meshes.js';
import { KINDS, pageVisitor, shapes } from './support/page.js';
import { figure, moved, posed } from './support/prints.js';

const NARROW = { viewport: { width: 420, height: 800 } };
const stl = (mesh) => WRITERS.stl(mesh);

/** Of each kind, the first few have a telling name, and the others only a number. */
function partlyNamed(named, count) {
  const names = { chair: 'GardenChair', mug: 'coffee_mug', person: 'walking-person' };
  return Object.fromEntries(
    KINDS.flatMap((kind, place) =>
      range(count).map((seed) => [
        `meshes/${seed < named ? `${names[kind]}${seed}` : 100 * (place + 1) + seed}.stl`,
        stl(scaled(generated(kind, seed), kind === 'mug' && seed === 0 ? 500 : 1)),
      ]),
    ),
  );
}

const namesOf = (tiles) => tiles.evaluateAll((all) => all.map((tile) => tile.querySelector('[title]').title));
const titleOf = (page) => page.getByRole('dialog').getAttribute('aria-label');
const opened = (page, path) => page.getByRole('dialog', { name: path, exact: true }).waitFor();
const searchBox = (page) => page.getByRole('searchbox');

async function isInSight(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const window = locator.page().viewportSize();
  return x >= 0 && y >= 0 && x + width <= window.width && y + height <= window.height && width * height > 0;
}

describe('search on the page', needsBrowser, () => {
  const visit = pageVisitor();

  test('finds words in any spelling, offers unnamed look-alikes apart, and filters by size', async (t) => {
    const { page, tiles, button, counts } = await visit(t, partlyNamed(4, 12));
    await searchBox(page).fill('Mugs, coffee');
    await counts('.grid .tile', 4);
    await button('Show look-alikes').click();
    await page.locator('.alike').first().waitFor();
    const names = await namesOf(tiles);
    assert.deepEqual(
      names.slice(0, 4),
      range(4).map((seed) => `coffee_mug${seed}.stl`),
    );
    assert.deepEqual(
      names.slice(4, 12).sort(),
      range(8).map((seed) => `${204 + seed}.stl`),
    );
    assert.equal(await page.locator('.alike').count(), names.length - 4);
    await page.getByLabel('at least').fill('100');
    await counts('.grid .tile', 1);
    assert.deepEqual(await namesOf(tiles), ['coffee_mug0.stl']);
    await page.getByLabel('at most').fill('101');
    await button('Clear the filters').click();
    await page.getByText('36 meshes').waitFor();
  });

  test('shows what a mesh contains, is within and is near to', async (t) => {
    const plate = joined([0, 1, 0].map((seed, place) => moved(posed(figure(seed), place), [100 * place, 0, 0])));
    const files = { plate, small: figure(0), large: scaled(figure(0), 2), other: generated('mug', 0) };
    const { page, tile } = await visit(
      t,
      Object.fromEntries(Object.entries(files).map(([name, mesh]) => [`meshes/${name}.stl`, stl(mesh)])),
    );
    const section = (name) => page.getByRole('region', { name });
    await tile('small').dblclick();
    await section('Near to').getByText('Variant').waitFor();
    assert.deepEqual(await namesOf(section('Near to').locator('.tile')), ['large.stl']);
    await section('Contains').getByText('No other mesh').waitFor();
    await section('Is within').getByText('2 times').click();
    await opened(page, 'plate.stl');
    await section('Contains').locator('.tile').first().waitFor();
    assert.deepEqual((await namesOf(section('Contains').locator('.tile'))).sort(), ['large.stl', 'small.stl']);
  });

  test('a point cloud opens without the views that need faces', async (t) => {
    const { page, tile, button } = await visit(t, {
      ...shapes(1),
      'meshes/scan.xyz': xyz(generated('mug', 4).positions),
    });
    await tile('scan.xyz').dblclick();
    await page.getByText('Points', { exact: true }).waitFor();
    await page.locator('dialog .hits').waitFor();
    const shown = [page.locator('.relatives'), button('Geodesic distance'), page.getByRole('alert')];
    assert.deepEqual(await Promise.all(shown.map((part) => part.count())), [0, 0, 0]);
  });

  test('labels a whole family, and sorts into folders only once that is confirmed', async (t) => {
    const { cwd, page, tiles, button, counts, saved } = await visit(t, partlyNamed(4, 8));
    await button('Families').click();
    await button(/coffee mug/)
      .first()
      .click();
    await button(/to label/).click();
    const members = await namesOf(tiles);
    assert.ok(members.length > 2 && members.every((name) => /mug|^2/.test(name)), `${members}`);
    await tiles.first().click();
    await page.getByRole('combobox', { name: 'Label', exact: true }).fill('cup');
    await page.keyboard.press('Enter');
    await page.getByText(/as “cup”/).waitFor();
    const cups = members.slice(1).sort();
    assert.deepEqual(Object.keys(await saved()).sort(), cups);
    await page.reload();
    await counts('.grid .tile', members.length);
    await page.goBack();
    await page.getByText(`${cups.length} labelled as “cup”`).waitFor();

    const sorted = join(cwd, 'meshes-sorted');
    await button('Sort…').click();
    await button('Link 24 meshes').waitFor();
    await page.getByLabel('Folders', { exact: true }).selectOption('By label');
    await button(`Link ${cups.length} meshes`).waitFor();
    assert.equal(existsSync(sorted), false);
    rmSync(join(cwd, 'meshes', cups[0]));
    await button(`Link ${cups.length} meshes`).click();
    await page.getByText(`Added ${cups.length - 1} meshes`).waitFor();
    await page.locator('.caution').getByText(cups[0]).waitFor();
    assert.deepEqual(readdirSync(sorted), ['cup']);
    assert.deepEqual(readdirSync(join(sorted, 'cup')).sort(), cups.slice(1));
    assert.equal(realpathSync(join(sorted, 'cup', cups[1])), realpathSync(join(cwd, 'meshes', cups[1])));
  });

  test('refuses bad requests, and keeps a folder’s name from leading elsewhere', async (t) => {
    const { cwd, server } = await visit(t, shapes(1));
    const post = (body) => ({ method: 'POST', body: JSON.stringify(body) });
    for (const [path, init] of [
      ['find?least=big'],
      ['find?words=%2B'],
      ['families?count=0'],
      ['sort', post({ meshes: [null] })],
    ])
      assert.equal((await server.call(path, init)).status, 400, path);
    const [{ id }] = await server.settled();
    const { folders } = await server.json('sort', post({ meshes: [{ id, folder: '../up' }] }));
    assert.deepEqual(readdirSync(join(cwd, 'meshes-sorted')), [folders[0].name]);
    assert.equal(existsSync(join(cwd, 'up')), false);
  });
});

describe('the user’s place', needsBrowser, () => {
  const visit = pageVisitor();

  test('filters, order, scroll and zoom outlast a reload and Back', async (t) => {
    const { page, view, tiles, button, counts } = await visit(t, shapes(40));
    await searchBox(page).fill('mugs');
    await page.getByText('40 of 120').waitFor();
    await page.getByLabel('Order').selectOption('By label');
    await tiles.first().waitFor();
    await page.locator('.grid').evaluate(
      (grid) =>
        new Promise((resolve) => {
          grid.addEventListener('scroll', resolve);
          grid.scrollTo(0, 500);
        }),
    );
    const isInPlace = async () => {
      await page.waitForFunction(() => document.querySelector('.grid')?.scrollTop === 500);
      assert.equal(await searchBox(page).inputValue(), 'mugs');
      assert.equal(await page.getByLabel('Order').inputValue(), 'By label');
    };
    await page.reload();
    await isInPlace();
    await view('Map');
    await page.goBack();
    await isInPlace();
    await searchBox(page).fill('');
    await page.waitForFunction(() => document.querySelector('.grid').scrollTop === 0);

    await view('Map');
    const pins = async () => {
      await page.locator('.pin').first().waitFor();
      return page.locator('.pin').evaluateAll((all) => all.map((pin) => pin.style.translate));
    };
    const whole = await pins();
    await page.locator('canvas.map').press('ArrowLeft');
    await button('Zoom in').click();
    const zoomed = await pins();
    assert.notDeepEqual(zoomed, whole);
    await view('Gallery');
    await counts('.pin', 0);
    await page.goBack();
    assert.deepEqual(await pins(), zoomed);
    await page.reload();
    assert.deepEqual(await pins(), zoomed);
  });

  test('Next and Previous follow the list that a mesh was opened from', async (t) => {
    const { page, tiles, button, counts } = await visit(t, shapes(6));
    await button(/^To label/).click();
    const gallery = await namesOf(tiles);
    await tiles.nth(7).dblclick();
    await page.getByRole('combobox', { name: 'Label', exact: true }).fill('mug');
    await page.keyboard.press('Enter');
    await counts('.grid .tile', 17);
    await button('Next mesh').click();
    await opened(page, gallery[8]);
    const similar = page.locator('dialog .looks > :last-child .tile');
    await similar.first().waitFor();
    const neighbours = await namesOf(similar);
    await similar.nth(4).click();
    await page.reload();
    await button('Next mesh').click();
    assert.equal(await titleOf(page), neighbours[5]);
    await page.goBack();
    await opened(page, gallery[8]);
    await button('Previous mesh').click();
    assert.equal(await titleOf(page), gallery[7]);
    await page.goBack();
    await counts('dialog', 0);
  });

  test('a double click in the map’s selection opens that mesh, and keeps the selection', async (t) => {
    const { page, view, tiles } = await visit(t, shapes(4));
    await view('Map');
    await page.locator('.pin').first().waitFor();
    await page.locator('canvas.map').press('Enter');
    await tiles.first().waitFor();
    const names = await namesOf(tiles);
    await tiles.nth(1).dblclick();
    await opened(page, names[1]);
    await page.keyboard.press('Escape');
    await page.getByText('12 selected').waitFor();
    await tiles.nth(2).click();
    await page.getByText('11 selected').waitFor();
    assert.deepEqual(await namesOf(tiles), names);
  });

  test('a narrow window shows a neighbour’s view, the file’s name and the map’s selection', async (t) => {
    const long = `meshes/${'a long folder/'.repeat(6)}the_file_itself.stl`;
    const { page, view, tile, tiles } = await visit(t, { ...shapes(5), [long]: stl(generated('mug', 9)) }, NARROW);
    await tile('the_file_itself').dblclick();
    const name = page.locator('dialog h2 .file');
    assert.equal(await name.textContent(), '/the_file_itself.stl');
    assert.ok(await isInSight(name));
    assert.equal(await name.locator('.clip').evaluate((part) => part.scrollWidth - part.clientWidth), 0);
    await page.locator('dialog .hits .tile').last().click();
    assert.ok(await isInSight(page.locator('dialog .stage')));
    await page.keyboard.press('Escape');
    await view('Map');
    await page.locator('.pin').first().waitFor();
    await page.locator('canvas.map').press('Enter');
    await page.waitForFunction(() => document.querySelector('.caught').clientHeight > 100);
    await tiles.first().click({ trial: true });
    assert.ok(await isInSight(tiles.first()));
  });
});
