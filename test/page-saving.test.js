// The page saves what was meant, and says so when it cannot.
import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { needsBrowser } from './support/browser.js';
import { generated } from './support/meshes.js';
import { KINDS, pageVisitor, shapes } from './support/page.js';
import { startServer } from './support/server.js';

const STARTED = Object.fromEntries(KINDS.flatMap((kind) => [0, 1].map((n) => [`${kind}/${kind}-${n}.stl`, kind])));

describe('saving on the page', needsBrowser, () => {
  const visit = pageVisitor();

  /** Two meshes of each kind have a label from another program, and the other three a suggestion. */
  async function started(t) {
    const opened = await visit(t, shapes(5));
    const meshes = await opened.server.settled();
    await opened.server.label(meshes.flatMap(({ id, path }) => (STARTED[path] ? { id, label: STARTED[path] } : [])));
    await opened.counts('.tag.labelled', 6);
    await opened.page.locator('.tag.suggested').first().waitFor();
    return opened;
  }

  async function question(page) {
    await page.locator('button.rank').first().waitFor();
    return {
      path: await page.locator('.caption').textContent(),
      ranked: await page.locator('.rank .clip').allTextContents(),
    };
  }

  test('whatever is typed is the label: on a selection, at the cursor, in an open mesh and in the review', async (t) => {
    const { page, tile, view, counts, saved } = await started(t);
    const expected = { ...STARTED };
    for (const [name, label] of Object.entries({ 'mug-2': 'cup', 'mug-3': 'helicopter', 'mug-4': '11/16 Äuas' })) {
      await tile(name).click();
      await page.keyboard.type(`${label}\n`);
      expected[`mug/${name}.stl`] = label;
    }
    await page.keyboard.press('End');
    await page.keyboard.type('lamp\n');
    await tile('chair-4').dblclick();
    await page.locator('dialog .rank').first().waitFor();
    await page.keyboard.type('armchair\n');
    await page.keyboard.press('Escape');
    await counts('dialog', 0);
    await view('Review');
    const { path } = await question(page);
    await page.keyboard.type('3d sausage\n');
    Object.assign(expected, { 'person/person-4.stl': 'lamp', 'chair/chair-4.stl': 'armchair', [path]: '3d sausage' });
    assert.deepEqual(await saved(), expected);
  });

  test('a typed label wins over the suggestion, by Accept or by Tab and Enter', async (t) => {
    const { page, tile, view, button, saved } = await started(t);
    await tile('chair-3').click();
    await page.keyboard.type('stool');
    await button(/^Accept/).click();
    await view('Review');
    const first = await question(page);
    await page.keyboard.type('bench');
    await button(/^Accept/).click();
    const second = await question(page);
    await page.keyboard.type('per');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    assert.deepEqual(await saved(), {
      ...STARTED,
      'chair/chair-3.stl': 'stool',
      [first.path]: 'bench',
      [second.path]: 'per',
    });
  });

  test('a double click answers one question, and a number means the choice that is shown', async (t) => {
    const { page, server, view, button, saved } = await started(t);
    await view('Review');
    const first = await question(page);
    await button(/^Accept/).click();
    const second = await question(page);
    // The second half of that click, as late as it can come.
    await button(/^Accept/).dispatchEvent('click', { detail: 2 });
    const others = (await server.settled()).filter(({ path, label }) => label === null && path !== second.path);
    await server.label(others.map(({ id }) => ({ id, label: 'thing' })));
    await page.getByText('14 of 15').waitFor();
    await saved();
    assert.deepEqual(await question(page), second);
    await page.keyboard.type('2\n');
    const labels = await saved();
    assert.deepEqual([labels[first.path], labels[second.path]], [first.ranked[0], second.ranked[1]]);
  });

  test('Enter in the review accepts nothing for a mesh that is unlike every label', async (t) => {
    const files = { ...shapes(2), 'meshes/stranger.stl': generated('bookcase', 0) };
    const { page, server, view, button, counts, saved } = await visit(t, files);
    const meshes = await server.settled();
    await server.label(meshes.flatMap(({ id, path }) => (STARTED[path] ? { id, label: STARTED[path] } : [])));
    await counts('.tag.labelled', 6);
    await view('Review');
    await page.getByText(/^Unknown: /).waitFor();
    await page.keyboard.press('Enter');
    assert.deepEqual(
      { labels: await saved(), offers: await button(/^Accept/).count() },
      { labels: STARTED, offers: 0 },
    );
  });

  test('a label is renamed, respelt, merged and deleted, keeps its colour, and takes no suggestion along', async (t) => {
    const { page, server, button, counts, saved } = await started(t);
    const colourOf = (name) =>
      button(new RegExp(`^${name} \\d`))
        .locator('.dot')
        .getAttribute('style');
    const tally = async () =>
      Object.values(await saved())
        .sort()
        .join(' ');
    const rename = async (from, to) => {
      await button(`Rename, merge or delete ${from}`).click();
      await page.keyboard.type(`${to}\n`);
    };
    const colour = await colourOf('mug');
    const isFilteredBy = (name) => page.locator('.kind [aria-pressed=true]', { hasText: new RegExp(name) }).waitFor();
    await button(/^mug \d/).click();
    // The second name is given before the server has the first.
    process.kill(server.pid, 'SIGSTOP');
    await rename('mug', 'beaker');
    await rename('beaker', 'Beaker');
    process.kill(server.pid, 'SIGCONT');
    assert.equal(await tally(), 'Beaker Beaker chair chair person person');
    await isFilteredBy('Beaker');
    await counts('.grid .tag.labelled', 2);
    await page.keyboard.press('Control+z');
    await isFilteredBy('beaker');
    await page.keyboard.press('Control+y');
    await isFilteredBy('Beaker');
    await saved();
    await page.reload();
    assert.equal(await colourOf('Beaker'), colour);
    await rename('person', 'CHAIR');
    assert.equal(await tally(), 'Beaker Beaker chair chair chair chair');
    await button('Rename, merge or delete chair').click();
    await button('Delete the label').click();
    assert.equal(await tally(), 'Beaker Beaker');
  });

  test("undo and redo take this tab's own steps, skips too, and the history takes back anyone's", async (t) => {
    const { page, server, view, button, saved } = await started(t);
    await view('Review');
    const first = await question(page);
    await page.keyboard.type('thing\n');
    const second = await question(page);
    await page.keyboard.press('ArrowRight');
    const { id } = (await server.settled()).find(({ path }) => path === 'mug/mug-0.stl');
    await server.label([{ id, label: 'cup' }]);
    const theirs = { ...STARTED, 'mug/mug-0.stl': 'cup' };

    await page.keyboard.press('Control+z');
    await page.locator('.caption', { hasText: second.path }).waitFor();
    await page.keyboard.press('Control+z');
    assert.deepEqual(await saved(), theirs);
    await page.keyboard.press('Control+z');
    await page.getByText('Nothing of yours').waitFor();
    await page.keyboard.press('Control+Shift+z');
    assert.deepEqual(await saved(), { ...theirs, [first.path]: 'thing' });

    await page.locator('header').getByRole('button', { name: 'History' }).click();
    await page.locator('.history li', { hasText: '“cup”' }).getByRole('button').click();
    await button('Undo').last().waitFor();
    assert.deepEqual(await saved(), { ...STARTED, [first.path]: 'thing' });
  });

  test('a half-typed label stays with its mesh', async (t) => {
    const { page, tile, button } = await started(t);
    const field = page.locator('dialog').getByRole('combobox', { name: 'Label' });
    await tile('mug-3').dblclick();
    await field.fill('tank');
    await button('Next mesh').click();
    assert.equal(await field.inputValue(), '');
    await button('Previous mesh').click();
    assert.equal(await field.inputValue(), 'tank');
  });

  test('a label given during an outage follows its file, or is named as lost', async (t) => {
    const { cwd, server, page, tile, counts } = await visit(t, shapes(1));
    await counts('.grid img', 3);
    await server.stop();
    for (const name of ['mug', 'chair']) {
      await tile(name).click();
      await page.keyboard.type(`my ${name}\n`);
    }
    await page.getByText('2 labels are waiting').waitFor();
    renameSync(join(cwd, 'meshes/mug/mug-0.stl'), join(cwd, 'meshes/cup.stl'));
    rmSync(join(cwd, 'meshes/chair'), { recursive: true });
    const again = await startServer(cwd, ['meshes', '--port', server.port]);
    t.after(again.stop);
    await page.getByText('“my chair” for chair/chair-0.stl was not saved').waitFor();
    assert.equal((await again.settled()).find(({ path }) => path === 'cup.stl').label, 'my mug');
    assert.equal(await page.getByText('Saved', { exact: true }).count(), 0);
  });

  test('a frozen server and a missing folder are named, and an open mesh recovers by itself', async (t) => {
    const { cwd, server, page, tile, counts } = await visit(t, shapes(1));
    await counts('.grid img', 3);
    process.kill(server.pid, 'SIGSTOP');
    await page.getByText('has stopped responding').waitFor();
    process.kill(server.pid, 'SIGCONT');
    await counts('.banner', 0);

    renameSync(join(cwd, 'meshes'), join(cwd, 'away'));
    await tile('mug').dblclick();
    await page.getByText('Cannot show what it holds').waitFor();
    await page
      .getByText(/The folder .* is missing/)
      .last()
      .waitFor();
    renameSync(join(cwd, 'away'), join(cwd, 'meshes'));
    await page.locator('dialog .facts').first().waitFor();
    await counts('dialog [role=alert]', 0);
  });

  test('labels from folders are listed when their folders change, to follow or to keep', async (t) => {
    const { cwd, page, button, counts, saved } = await visit(t, shapes(1));
    await button('Label by folder names').click();
    await counts('.tag.labelled', 3);
    await saved();
    const settle = async (from, to, answer) => {
      renameSync(join(cwd, 'meshes', from), join(cwd, 'meshes', to));
      await button('Read the folder again').click();
      await button('1 unlike its folder').click();
      await page.getByText(`Labelled “${from}”, but in “${to}”`).waitFor();
      await button(answer).click();
      await saved();
    };
    await settle('chair', 'old', 'Keep the labels');
    await settle('mug', 'cup', "Take the folders' names");
    assert.deepEqual(await saved(), {
      'old/chair-0.stl': 'chair',
      'cup/mug-0.stl': 'cup',
      'person/person-0.stl': 'person',
    });
  });

  test('a renamed folder and a misplaced file are each given their own answer', async (t) => {
    const { cwd, page, button, counts, saved } = await visit(t, shapes(2));
    await button('Label by folder names').click();
    await counts('.tag.labelled', 6);
    await saved();
    renameSync(join(cwd, 'meshes/mug'), join(cwd, 'meshes/cup'));
    renameSync(join(cwd, 'meshes/chair/chair-0.stl'), join(cwd, 'meshes/person/chair-0.stl'));
    await button('Read the folder again').click();
    await button('3 unlike their folders').click();
    // The list of labels, which holds this dialog, is hidden in a narrow window.
    await page.setViewportSize({ width: 420, height: 800 });
    await button('Change to “cup”').dblclick();
    await button('Keep “chair”').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    const labels = await saved();
    assert.deepEqual([labels['cup/mug-0.stl'], labels['person/chair-0.stl']], ['cup', 'chair']);
  });
});
