// The page's view of duplicates, and tidying from it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { WRITERS } from '../src/demo/writers.js';
import { needsBrowser } from './support/browser.js';
import { circle, plate, rectangle } from './support/cad-parts.js';
import { folderWith } from './support/files.js';
import { generated, mirrored, scaled } from './support/meshes.js';
import { coloursIn, pageVisitor } from './support/page.js';
import { startServer } from './support/server.js';

const bracket = (bore) => plate({ outline: rectangle([60, 40]), height: 8, holes: [circle([15, 12], bore, 32)] });
const [dog, mug] = [generated('dog', 3), generated('mug', 0)];
const FILES = {
  'meshes/dog.stl': dog,
  'meshes/dog (1).stl': dog,
  'meshes/left dog.stl': mirrored(dog),
  'meshes/large dog.obj': scaled(dog, 2),
  'meshes/mug.stl': mug,
  'meshes/old/mug.stl': mug,
  'meshes/old/mug copy.stl': mug,
  'meshes/bracket-1.stl': bracket(6),
  'meshes/bracket-2.stl': bracket(7),
};

describe('the duplicates view', needsBrowser, () => {
  const visit = pageVisitor();
  const entries = (page) => page.locator('.duplicates nav :is(h3, .short-name)').allTextContents();

  test('shows copies, variants and near pairs apart, the largest saving first', async (t) => {
    const { page, view, counts, button } = await visit(t, FILES);
    await view('Duplicates');
    await counts('.viewer.ready', 3);
    const [once, twice] = [WRITERS.stl(dog).length, 2 * WRITERS.stl(mug).length];
    const copies = once > twice ? ['dog (1).stl', 'mug.stl'] : ['mug.stl', 'dog (1).stl'];
    assert.deepEqual(
      (await entries(page)).map((text) => text.toLowerCase()),
      ['copies · 2', ...copies, 'variants · 1', 'dog (1).stl', 'near pairs · 1', 'bracket-1.stl'],
    );
    assert.match(
      await page.locator('.copies li').last().innerText(),
      /Identical to [\s\S]* kB · [\d,]+ triangles · .*20\d\d/,
    );

    await page.locator('.entry', { hasText: '×3' }).click();
    await page.getByText('3 variants of one shape').waitFor();
    assert.deepEqual(await page.locator('.copies strong').allTextContents(), ['Reference', '2× the size', 'Mirrored']);
    await button(/^Compare$/)
      .last()
      .click();
    await page.getByText(/left dog.stl is a variant of/).waitFor();
    await counts('.viewer.ready', 3);
    const [left, right] = await page.locator('.viewer canvas').all();
    const still = await right.screenshot();
    await left.press('ArrowUp');
    assert.notDeepEqual(await right.screenshot(), still);
  });

  test('tells namesakes apart, counts a near pair’s triangles, and scrolls a comparison into view', async (t) => {
    const { page, view, button } = await visit(t, FILES, { viewport: { width: 420, height: 600 } });
    await view('Duplicates');
    await page.locator('.entry', { hasText: 'mug' }).click();
    await page
      .locator('.copies li', { hasText: /Identical to mug.stl\s*old\/mug.stl/ })
      .getByRole('button', { name: 'Compare' })
      .click();
    await page.getByText('old/mug.stl is a copy of mug.stl').waitFor();
    await button(/^Compare$/)
      .last()
      .click();
    await page.waitForFunction(() => {
      const [panes, sheet] = ['.comparison', '.sheet'].map((part) =>
        document.querySelector(part).getBoundingClientRect(),
      );
      return panes.top < sheet.top + 1 ? panes.bottom > sheet.bottom - 1 : panes.bottom < sheet.bottom + 1;
    });
    await page.locator('.entry', { hasText: 'bracket' }).click();
    assert.match(await page.locator('.copies li').last().innerText(), /kB · \d+ triangles/);
  });

  test('compares any two meshes in colour and millimetres', async (t) => {
    const { page, view, button } = await visit(t, FILES);
    await view('Duplicates');
    await button('Compare two…').click();
    await page.getByLabel('First mesh').fill('bracket-1');
    await page.getByLabel('Second mesh').fill('bracket-2');
    const dialog = page.getByRole('dialog');
    await dialog
      .getByText(
        /is near bracket-1.stl, but differs: up to (1|0\.99\d) mm apart.* in 1 region; the volume shrank by 32\d mm³/,
      )
      .waitFor();
    await dialog.locator('.viewer.ready').nth(2).waitFor();
    const isWarm = (colour) => colour.split(',')[0] - colour.split(',')[2] > 60;
    await dialog
      .locator('.legend')
      .last()
      .evaluate((legend) => legend.replaceChildren());
    assert.ok([...(await coloursIn(dialog.locator('canvas').nth(2)))].some(isWarm));
    await page.getByLabel('Second mesh').fill('large dog');
    await dialog.getByText('They do not align', { exact: true }).waitFor();
  });

  test('sets aside what was confirmed, keeps what the user chose, and puts it back', async (t) => {
    const { page, view, button, cwd } = await visit(t, FILES);
    const present = () => Object.keys(FILES).filter((path) => existsSync(join(cwd, path)));
    await view('Duplicates');
    await page.locator('.entry', { hasText: 'mug' }).click();
    await page.locator('.copies li', { hasText: 'old/mug.stl' }).getByRole('button', { name: 'Keep' }).click();
    // As if the tab had been closed.
    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await page.locator('.entry', { hasText: 'mug' }).click();
    await page.getByText('Stays, as you chose').waitFor();
    const exported = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export list' }).click();
    assert.match(readFileSync(await (await exported).path(), 'utf8'), /,first,mug.stl,.*,true,old\/mug.stl/);

    await button(/Set aside 3 spares/).click();
    await button('Cancel').click();
    assert.equal(present().length, 9);
    await button(/Set aside 3 spares/).click();
    await button('Move 3 files').click();
    await button('Put back 3 files…').waitFor();
    assert.deepEqual(
      present().filter((path) => /mug|\/dog/.test(path)),
      ['meshes/dog.stl', 'meshes/old/mug.stl'],
    );
    assert.equal((await entries(page)).filter((text) => /^copies/i.test(text)).length, 0);

    await button('Put back 3 files…').click();
    await button('Move 3 files').click();
    await button(/Set aside 3 spares/).waitFor();
    assert.equal(present().length, 9);
  });

  test('says when its list is stale, offers no deleted file, and refreshes', async (t) => {
    const { page, view, button, cwd, server } = await visit(t, {
      'meshes/a.stl': mug,
      'meshes/b.stl': mug,
      'meshes/c.stl': dog,
    });
    await view('Duplicates');
    await page.getByText('2 copies').waitFor();
    rmSync(join(cwd, 'meshes/b.stl'));
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await page.getByText('Files have changed since this search').waitFor();
    await page.getByText('The search is incomplete').waitFor();
    assert.doesNotMatch(await (await server.call('duplicates.csv')).text(), /\.stl/);
    await button('Refresh').click();
    await page.getByText('No duplicates').waitFor();
  });
});

test('a failed comparison is reported until a refresh, and only agreed spares move', async (t) => {
  const cwd = folderWith({ 'meshes/a.stl': mug, 'meshes/b.obj': mug, 'meshes/c.stl': dog, 'meshes/d.stl': dog });
  const server = await startServer(cwd, ['meshes']);
  t.after(server.stop);
  await server.settled();
  const post = (path, body) => server.json(path, { method: 'POST', body: JSON.stringify(body) });
  writeFileSync(join(cwd, 'meshes/a.stl'), 'half written');
  const failed = await server.json('duplicates');
  assert.deepEqual(
    { groups: failed.groups.length, skipped: failed.skipped.map(({ path }) => path), isStale: failed.isStale },
    { groups: 1, skipped: ['b.obj'], isStale: true },
  );
  writeFileSync(join(cwd, 'meshes/a.stl'), WRITERS.stl(mug));
  await post('duplicates');
  const { groups, skipped, isStale } = await server.json('duplicates');
  assert.deepEqual({ groups: groups.length, skipped, isStale }, { groups: 2, skipped: [], isStale: false });

  const { spares } = await post('tidy/plan', {});
  assert.equal(spares.length, 2);
  await assert.rejects(post('tidy/apply', {}), /400/);
  const [keeper, spare] = groups[1].members;
  const moves = await post('tidy/apply', { spares: [keeper.id, spare.id] });
  assert.deepEqual({ files: moves.files, left: moves.skipped.map(({ path }) => path) }, { files: 1, left: ['c.stl'] });
  assert.deepEqual((await server.settled()).map(({ path }) => path).sort(), ['a.stl', 'b.obj', 'c.stl']);
});
