import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { folderWith } from './support/files.js';

const SCRIPT = fileURLToPath(new URL('../scripts/run-samples.js', import.meta.url));
const block = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

function runSamples(...blocks) {
  const repository = folderWith({
    'README.md': block('sh', 'mkdir demo\ntouch shapes.meshkind litter'),
    'docs/guides/a.md': blocks.join(''),
  });
  return spawnSync(process.execPath, [SCRIPT, repository], { cwd: folderWith({}), encoding: 'utf8' });
}

test("a page's samples start from the README's demo alone, and a comment above one exempts it", () => {
  const { status, stdout } = runSamples(
    block('sh', 'test -d demo\ntest ! -e litter'),
    `<!-- not run: it needs data -->\n${block('sh', 'false')}`,
    block('text', 'false'),
  );
  assert.equal(status, 0, stdout);
  assert.match(stdout, /a.md:1 ran .*\n.*a.md:5 not run: it needs data/);
});

test('a sample fails by any of its commands, by throwing, or by never serving', () => {
  const { status, stdout } = runSamples(
    block('sh', 'false | cat\ntrue'),
    block('js', 'throw new Error()'),
    `<!-- any other comment -->\n${block('sh', 'false')}`,
    block('sh', 'echo meshkind serve demo'),
  );
  assert.deepEqual([status, stdout.match(/FAILED/g).length], [1, 4]);
});
