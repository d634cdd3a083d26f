import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { WRITERS } from '../src/demo/writers.js';
import { decodeModel } from '../src/methods/model-file.js';
import { needsBrowser } from './support/browser.js';
import { folderWith, meshkind } from './support/files.js';
import * as formats from './support/formats.js';
import { generated, mirrored } from './support/meshes.js';
import { pageVisitor, shapes } from './support/page.js';

const byFolder = (meshes) => meshes.map(({ id, path }) => ({ id, label: path.split('/')[0] }));

/** Waits until the list of answers reads so, without its percentages. */
function answered(page, expected) {
  return page.waitForFunction(
    (wanted) =>
      [...document.querySelectorAll('.answers .entry')]
        .map((entry) =>
          [...entry.querySelectorAll(':scope > .clip, .tag > .clip, .none')].map((part) => part.textContent).join(' '),
        )
        .join() === wanted,
    expected.join(),
  );
}

describe('the answers on the page', needsBrowser, () => {
  const visit = pageVisitor();

  test('a mesh in the wrong folder is found, though it has a copy there, and is not vouched for', async (t) => {
    const stray = generated('mug', 50);
    const files = { ...shapes(8), 'meshes/chair/stray.stl': stray, 'meshes/chair/stray-copy.obj': mirrored(stray) };
    const { page, server, view, button, counts, saved } = await visit(t, files);
    await view('Check');
    await page.getByText('No label can be checked yet').waitFor();
    await server.label(byFolder(await server.settled()));
    await button('check again').click();
    await page.getByRole('heading', { name: '2 of 26 labels look wrong' }).waitFor();

    const card = (name) => page.locator('.doubt', { hasText: name });
    await card('stray.stl').locator('.tile').click();
    await page.getByText('From a model that has not seen this mesh').waitFor();
    assert.equal(await page.locator('dialog .rank .clip').first().textContent(), 'mug');
    await page.keyboard.press('Escape');

    await card('stray.stl').getByRole('button', { name: 'Change to “mug”' }).dblclick();
    await card('stray-copy').getByRole('button', { name: 'Keep “chair”' }).click();
    const labels = await saved();
    assert.deepEqual([labels['chair/stray.stl'], labels['chair/stray-copy.obj']], ['mug', 'chair']);
    await page.reload();
    await page.getByText('No label looks wrong').waitFor();
    await button('Show the 1 that you kept').click();
    await counts('.doubt', 1);
  });

  test('several files, a zip and a mesh with its buffer each get an answer, which follows the model', async (t) => {
    const { page, server, view } = await visit(t, shapes(4));
    const chair = generated('chair', 40);
    const given = {
      'a.stl': generated('mug', 40),
      'b.gltf': formats.gltfAt('b data.bin', chair),
      'b data.bin': formats.gltfParts(chair).binary,
      'broken.stl': 'solid',
      'c.zip': formats.zip({
        'x/p.obj': WRITERS.obj(generated('person', 40)),
        'x/notes.md': 'x',
        '__MACOSX/x/p.obj': 'x',
      }),
    };
    const folder = folderWith(given);
    await view('Identify');
    await page
      .locator('input[type=file]')
      .first()
      .setInputFiles(Object.keys(given).map((name) => join(folder, name)));
    await answered(page, ['a.stl', 'b.gltf', 'broken.stl', 'p.obj']);

    const labels = byFolder(await server.settled());
    await server.label(labels);
    await answered(page, ['a.stl mug', 'b.gltf chair', 'broken.stl Cannot read', 'p.obj person']);
    await page.locator('.answers .entry', { hasText: 'b.gltf' }).click();
    await page.locator('.hits .name', { hasText: 'chair' }).first().waitFor();
    await server.label(labels.map(({ id, label }) => ({ id, label: label === 'mug' ? 'cup' : label })));
    await answered(page, ['a.stl cup', 'b.gltf chair', 'broken.stl Cannot read', 'p.obj person']);
  });

  test('a folder is read, chosen or dropped, and one without meshes is named as such', async (t) => {
    const { page, server, view } = await visit(t, shapes(4));
    await server.label(byFolder(await server.settled()));
    const folder = folderWith({
      'in/deep/m.ply': generated('mug', 41),
      'in/c.off': generated('chair', 41),
      'in/readme.md': 'x',
      'in/.hidden.stl': 'x',
      'empty/a.md': 'x',
    });
    await view('Identify');
    await page.locator('input[webkitdirectory]').setInputFiles(join(folder, 'in'));
    await answered(page, ['c.off chair', 'm.ply mug']);

    const session = await page.context().newCDPSession(page);
    const dropFolder = async (name) => {
      const data = { items: [], files: [join(folder, name)], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', { type, x: 600, y: 60, data });
    };
    await dropFolder('empty');
    await page.getByText('holds no mesh files').waitFor();
    writeFileSync(join(folder, 'in/deep/p.stl'), WRITERS.stl(generated('person', 41)));
    await dropFolder('in');
    await answered(page, ['c.off chair', 'm.ply mug', 'p.stl person']);
  });

  test('with a given model, the exported one is of the labels', async (t) => {
    const prepare = (cwd) => meshkind(cwd, 'train meshes -o given.meshkind');
    const { server } = await visit(t, shapes(3), { args: ['meshes', '--model', 'given.meshkind'], prepare });
    const exported = async () =>
      (await decodeModel(new Uint8Array(await (await server.call('model')).arrayBuffer()))).classes;
    assert.deepEqual(await exported(), ['chair', 'mug', 'person']);
    const meshes = await server.settled();
    await server.label([{ id: meshes[0].id, label: 'mine' }]);
    assert.equal((await server.call('model')).status, 409);
    await server.label([{ id: meshes.at(-1).id, label: 'yours' }]);
    assert.deepEqual(await exported(), ['mine', 'yours']);
  });
});
