import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { decode } from 'fast-png';
import { firefox } from 'playwright-firefox-esr';
import { range } from '../../src/base/arrays.js';
import { launchBrowser } from './browser.js';
import { exampleFiles, folderWith } from './files.js';
import { findProgram } from './programs.js';
import { startServer } from './server.js';

export const KINDS = ['chair', 'mug', 'person'];
export const shapes = (count) => exampleFiles(KINDS, count, (label, name) => `meshes/${label}/${name}`);
const PATIENCE_MILLISECONDS = 90_000;
/** Starts the system's Firefox through WebDriver BiDi, for which today's Playwright needs a newer Firefox. */
export function launchFirefox(downloadsPath) {
  return firefox.launch({ channel: 'moz-firefox', executablePath: findProgram('firefox-esr'), downloadsPath });
}

/** Holds a request back for a random time, which brings out what works only while the server answers at once. */
async function lag(route) {
  await setTimeout(Math.random() * Number(process.env.MESHKIND_TEST_LAG));
  await route.continue().catch(() => {});
}

/** Call it inside a `describe`, whose tests then share a browser. It gives `visit`. */
export function pageVisitor(launch = launchBrowser) {
  let browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());

  /** Every test also checks that no script failed, and that nothing came from another host. */
  async function visit(t, files, { args = ['meshes'], prepare, ...options } = {}) {
    const cwd = folderWith(files);
    await prepare?.(cwd);
    const server = await startServer(cwd, args);
    t.after(server.stop);
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    if (process.env.MESHKIND_TEST_LAG) await page.route('**/api/**', lag);
    const faults = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => request.url().includes(server.url) || faults.push(request.url()));
    t.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    if (args[0] !== '--model') await server.settled();
    await page.goto(server.url);
    const tiles = page.locator('.grid .tile');
    return {
      ...{ cwd, server, page, tiles },
      tile: (name) => tiles.filter({ hasText: name }),
      button: (name) => page.getByRole('button', { name }),
      view: (name) => page.getByRole('link', { name, exact: true }).click(),
      /** Waits until there are exactly `count`. */
      counts: (selector, count) =>
        page.waitForFunction(([all, wanted]) => document.querySelectorAll(all).length === wanted, [selector, count]),
      /** The labels in the library, once the page has nothing left to send. */
      async saved() {
        await page.getByText('Saving…').waitFor({ state: 'detached' });
        return Object.fromEntries(
          (await server.settled()).flatMap(({ path, label }) => (label ? [[path, label]] : [])),
        );
      },
    };
  }

  return visit;
}

/** How many colours an element shows, which tells a drawing from a blank. */
export async function coloursIn(locator) {
  const { data, channels } = decode(await locator.screenshot());
  return new Set(range(data.length / channels).map((at) => data.subarray(channels * at, channels * at + 3).join()));
}
