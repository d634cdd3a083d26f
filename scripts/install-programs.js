// Installs the programs that some tests run, where that needs no password, and names those that stay missing.
import { spawnSync } from 'node:child_process';
import { CONDA_PREFIX, findProgram } from '../test/support/programs.js';

/** Each has the same name as its Debian package. */
const TESTS_OF = {
  'firefox-esr': 'the page in Firefox',
  chromium: 'the page, the report and the browser build',
  'redis-server': 'the queue',
};

const missing = () => Object.keys(TESTS_OF).filter((name) => !findProgram(name));

function run(command, ...args) {
  console.log(`> ${command} ${args.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  spawnSync(command, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

if (missing().length > 0 && process.getuid?.() === 0 && findProgram('apt-get')) {
  run('apt-get', 'update');
  for (const name of missing()) run('apt-get', 'install', '--yes', '--no-install-recommends', name);
}
if (missing().includes('redis-server') && findProgram('micromamba'))
  run('micromamba', 'create', '--yes', '--prefix', CONDA_PREFIX, '--channel', 'conda-forge', 'redis-server');

for (const name of missing())
  console.warn(`${name} is not on PATH and could not be installed, so the tests of ${TESTS_OF[name]} cannot run.`);
