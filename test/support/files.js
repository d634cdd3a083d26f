import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WRITERS } from '../../src/demo/writers.js';
import { examples } from './meshes.js';
import { compiled } from './source-hooks.js';

export const CLI = fileURLToPath(compiled('cli.js'));

const root = mkdtempSync(join(tmpdir(), 'meshkind-test-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A fresh folder with these files. A mesh is written in the format of its name. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content.positions ? WRITERS[name.slice(-3).toLowerCase()](content) : content);
  }
  return folder;
}

/** Files for `folderWith`, named by `place(label, name)`. */
export function exampleFiles(kinds, count, place, firstSeed = 0) {
  return Object.fromEntries(
    examples(kinds, count, firstSeed).map(({ label, mesh }) => [place(label, `${mesh.name}.stl`), mesh]),
  );
}

/** Runs the command line in `cwd`, with its cache there. `lines` is its output as JSON Lines. */
export function meshkind(cwd, args, env = {}) {
  const options = { cwd, env: { ...process.env, MESHKIND_CACHE: join(cwd, '.cache'), ...env } };
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [CLI, ...(Array.isArray(args) ? args : args.split(' '))],
      options,
      (error, stdout, stderr) =>
        resolve({
          status: error ? error.code : 0,
          stdout,
          stderr,
          get lines() {
            return stdout
              .trimEnd()
              .split('\n')
              .map((line) => JSON.parse(line));
          },
        }),
    );
  });
}
