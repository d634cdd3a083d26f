import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, createLogger, preview } from 'vite';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** It only keeps a broken test from hanging. */
const PATIENCE_MILLISECONDS = 300_000;

/** Makes `root` a user's project: the example, a page that exposes the library, and meshkind as npm installs it. */
export function createApp(root) {
  cpSync(join(REPOSITORY, 'examples/browser'), root, { recursive: true });
  for (const name of ['package.json', 'dist'])
    cpSync(join(REPOSITORY, name), join(root, 'node_modules/meshkind', name), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(REPOSITORY, 'package.json'))).dependencies)) {
    const link = join(root, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(REPOSITORY, 'node_modules', name), link, 'junction');
  }
  writeFileSync(join(root, 'package.json'), '{"type": "module"}');
  writeFileSync(
    join(root, 'bare.html'),
    `<link rel="icon" href="data:,"><input type="file" multiple>
     <script type="module">import * as meshkind from 'meshkind/browser'; window.meshkind = meshkind;</script>`,
  );
}

/** Builds a project with Vite's defaults and `settings`, and serves it. */
export async function serveBuild(root, settings = {}) {
  const warnings = [];
  const config = {
    root,
    logLevel: 'warn',
    customLogger: { ...createLogger('silent'), warn: (message) => warnings.push(message) },
    build: {
      outDir: `built-${Object.keys(settings)}`,
      reportCompressedSize: false,
      rolldownOptions: { input: ['index.html', 'bare.html'], checks: { pluginTimings: false } },
    },
    preview: { host: '127.0.0.1', port: 0 },
    ...settings,
  };
  await build(config);
  const server = await preview(config);
  /** The gzipped size of what is served at a path. */
  const gzipped = (path) => gzipSync(readFileSync(join(root, config.build.outDir, path))).length;
  return { url: server.resolvedUrls.local[0], warnings, gzipped, close: () => server.close() };
}

/** Opens a page in a fresh profile. `assets` gathers the paths of the code that it and its workers fetch. */
export async function visit(browser, url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const assets = new Set();
  page.on('request', (request) => {
    const { pathname } = new URL(request.url());
    if (pathname.startsWith('/assets/')) assets.add(pathname);
  });
  await page.goto(url);
  return { page, assets };
}
