#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { usableCores } from './node/machine.js';
import { warmUp } from './node/workers/batches.js';

/** Starting more would hold up the command itself, and its folder may be small. */
const MOST_EARLY_WORKERS = 4;

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure.
  if (error.code === 'EPIPE') process.exit(0);
  process.stderr.write(`meshkind: cannot write the results: ${error.message}\n`);
  process.exit(1);
});

const args = process.argv.slice(2);
const hasOption = (name: string) => args.some((arg) => arg.split('=')[0] === name);
// A worker takes as long to start as a command takes to load, so the two overlap. A folder has work for several.
if (args.length > 1 && !hasOption('--queue')) {
  const hasFolder = args.slice(1).some((path) => existsSync(`${path}/.`));
  const count = hasFolder && !hasOption('--jobs') ? Math.min(usableCores(), MOST_EARLY_WORKERS) : 1;
  for (let started = 0; started < count; started++) warmUp();
}
// No top-level await: once bundled, the commands import this file, and would wait for it.
import('./cli/main.js').then(async ({ main }) => {
  process.exitCode = await main(args);
});
