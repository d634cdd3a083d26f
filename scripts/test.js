// Runs the given test files, or all, against the source. Node's options, such as --test-name-pattern=…, pass through.
//
// Node 20 cannot run TypeScript, and a loader that compiles on demand would slow each of the hundreds of workers that
// the tests start. So the source is stripped of its types once, into .build/, and test/support/source.js looks there.
import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isBehind(output, sources) {
  const files = sources.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
  return files.some((file) => changedAt(file) > changedAt(output));
}

if (isBehind('src/kernels/binary.ts', ['src/kernels/assembly'])) await import('./build-kernels.js');
if (isBehind('.build/package.json', ['src'])) {
  // A module that was moved must not be found in its old place.
  rmSync('.build', { recursive: true, force: true });
  execSync('tsc --noCheck --declaration false --sourceMap --outDir .build', { stdio: 'inherit' });
  await (await import('./build-page.js')).buildPage('.build/page');
  writeFileSync(
    '.build/package.json',
    JSON.stringify({ type: 'module', imports: { '#decoders': './formats/decoders.js' } }),
  );
}

const given = process.argv.slice(2);
const options = given.filter((argument) => argument.startsWith('-'));
const named = given.filter((argument) => !argument.startsWith('-'));
const all = readdirSync('test')
  .filter((name) => name.endsWith('.test.js'))
  .map((name) => join('test', name));
const node = ['--enable-source-maps', '--import', './test/support/source.js', '--test', ...options];
const { status } = spawnSync(process.execPath, [...node, ...(named.length > 0 ? named : all)], { stdio: 'inherit' });
process.exit(status ?? 1);
