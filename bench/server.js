import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { range } from '../dist/base/arrays.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { SHAPES } from '../dist/demo/shapes.js';
import { WRITERS } from '../dist/demo/writers.js';
import { generated, sphere } from '../test/support/meshes.js';
import { findProgram } from '../test/support/programs.js';
import { startServer } from '../test/support/server.js';
import { inTurn, meanOf, percent, printTable, SEEDS, scratch, seconds } from './measure.js';

const LABELS = 200;
/** Longer than idle workers are kept. */
const PAUSE_MILLISECONDS = 12_000;

const truthOf = ({ path }) => path.split('/')[0];
const truly = (meshes) => meshes.map((mesh) => ({ id: mesh.id, label: truthOf(mesh) }));
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const milliseconds = (value) => `${value.toFixed(0)} ms`;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Serves a folder from an empty cache and library. */
async function withServer(folder, work) {
  const server = await startServer(mkdtempSync(join(scratch, 'serve-')), [resolve(folder)]);
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}

async function withPage(server, work) {
  // The tests' emulated GPU takes several frames to draw any page.
  const browser = await chromium.launch({ executablePath: findProgram('chromium'), args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(0);
    await page.goto(server.url);
    return await work(page);
  } finally {
    await browser.close();
  }
}

function generatedFolder(count) {
  const [folder, kinds] = [mkdtempSync(join(scratch, 'shapes-')), Object.keys(SHAPES)];
  for (const kind of kinds) mkdirSync(join(folder, kind));
  for (const number of range(count)) {
    const kind = kinds[number % kinds.length];
    writeFileSync(join(folder, kind, `${number}.ply`), WRITERS.ply(generated(kind, number)));
  }
  return folder;
}

/** Classifying and searching over HTTP, with ModelNet10 as the collection. */
export async function httpLatency({ data }) {
  const chairs = join(data, 'modelnet10/chair/test');
  const bySize = readdirSync(chairs)
    .map((name) => readFileSync(join(chairs, name)))
    .sort((a, b) => a.length - b.length);
  const uploads = { 'a chair, OFF': bySize[bySize.length >> 1], '1 million triangles, STL': WRITERS.stl(sphere(289)) };
  await withServer(join(data, 'modelnet10'), async (server) => {
    await server.label(truly(await server.settled()));
    await server.settled();
    const rows = await inTurn(Object.entries(uploads), async ([name, body]) => {
      const send = (route) => timed(() => server.json(route, { method: 'POST', body }));
      await setTimeout(PAUSE_MILLISECONDS);
      const first = await send('classify');
      const usual = await inTurn(['classify', 'search'], async (route) =>
        quantile(await inTurn(range(15), () => send(route)), 0.5),
      );
      return [name, `${(body.length / 1e6).toFixed(2)} MB`, ...[...usual, first].map(milliseconds)];
    });
    printTable(['Mesh', 'Size', '`classify`', '`search`', '`classify` after a pause'], rows);
  });
}

/** From the key that gives a label until the page has drawn the new suggestions. */
export async function suggestions() {
  await withServer(generatedFolder(5000), async (server) => {
    await server.label(truly(shuffled(await server.settled(), seededRandom(0)).slice(0, LABELS)));
    await server.settled();
    await withPage(server, async (page) => {
      let count = LABELS;
      const labelOne = async (pause) => {
        await page.locator('.grid .tile:has(.suggested)').first().click();
        await setTimeout(pause);
        const learnt = `Learned from ${++count} meshes`;
        return timed(async () => {
          await page.keyboard.press('Control+Enter');
          await page.waitForFunction((text) => document.querySelector('.kinds').textContent.includes(text), learnt);
        });
      };
      const times = await inTurn([500, PAUSE_MILLISECONDS], async (pause) =>
        quantile(await inTurn(range(3), () => labelOne(pause)), 0.5),
      );
      printTable(
        ['Suggestions, 5,000 meshes and 200 labels', 'After a pause'],
        [times.map((time) => seconds(time / 1000))],
      );
    });
  });
}

/** Runs in the page: the time between frames, while the gallery scrolls by `step` pixels in each. */
async function frameTimes(step) {
  const grid = document.querySelector('.grid');
  const times = [await new Promise(requestAnimationFrame)];
  while (times.length <= 300) {
    grid.scrollTop += step;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}

export async function gallery() {
  const folder = generatedFolder(10_000);
  const start = performance.now();
  await withServer(folder, (server) =>
    withPage(server, async (page) => {
      const sinceStart = () => seconds((performance.now() - start) / 1000);
      await page.locator('.grid img').first().waitFor();
      const rows = [['First picture', sinceStart()]];
      await server.settled();
      rows.push(['All read', sinceStart()]);
      await page.getByText('10,000 meshes').waitFor();
      for (const [name, step] of Object.entries({ Scrolling: 30, 'Dragging the scroll bar': 1000 })) {
        const times = await page.evaluate(frameTimes, step);
        rows.push([
          `${name}: a frame, median and 95th percentile`,
          [0.5, 0.95].map((share) => milliseconds(quantile(times, share))).join(', '),
        ]);
      }
      const map = await timed(async () => {
        await page.getByRole('link', { name: 'Map' }).click();
        await page.locator('.pin').first().waitFor();
      });
      printTable(['10,000 meshes', 'Time'], [...rows, ['Making the map', seconds(map / 1000)]]);
    }),
  );
}

/** The share of a collection that is right, labelled or suggested, after answering the queue five meshes at a time. */
export async function review({ data }) {
  const [stops, batch] = [[20, 50, 100, 200], 5];
  const rows = await inTurn(['shrec07', 'modelnet10'], (set) =>
    withServer(join(data, set), async (server) => {
      const meshes = new Map((await server.settled()).map((mesh) => [mesh.id, mesh]));
      const answer = async (ids) => {
        await server.label(truly(ids.map((id) => meshes.get(id))));
        await server.settled();
        return (await server.json('suggestions')).suggestions;
      };
      const clear = () => server.label([...meshes.keys()].map((id) => ({ id, label: null })));
      const rightAmong = (open) =>
        1 - open.filter(({ id, label }) => label !== truthOf(meshes.get(id))).length / meshes.size;

      let open = await answer((await server.json('typical')).ids);
      const queued = await inTurn(stops, async (stop) => {
        while (meshes.size - open.length < stop) open = await answer(open.slice(0, batch).map(({ id }) => id));
        return rightAmong(open);
      });
      const random = await inTurn(SEEDS, async (seed) => {
        await clear();
        const order = shuffled([...meshes.keys()], seededRandom(seed));
        return inTurn(stops, async (stop) => rightAmong(await answer(order.slice(0, stop))));
      });
      return [
        [set, 'the queue', ...queued.map((rate) => percent(rate, 1))],
        [
          set,
          'at random',
          ...stops.map((_, at) =>
            percent(
              meanOf(random, (rates) => rates[at]),
              1,
            ),
          ),
        ],
      ];
    }),
  );
  printTable(['Set', 'Chosen by', ...stops.map((stop) => `${stop} labels`)], rows.flat());
}
