#!/usr/bin/env node
import { warmUp } from './node/workers/batches.js';
import { optimiseLess } from './node/workers/compiler.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure.
  if (error.code === 'EPIPE') process.exit(0);
  process.stderr.write(`meshkind: cannot write the results: ${error.message}\n`);
  process.exit(1);
});

const args = process.argv.slice(2);
// A worker takes as long to start as the commands take to load, so the two overlap.
if (args.length > 1 && !args.includes('--queue')) warmUp();
// No top-level await: once bundled, the commands import this file, and would wait for it.
import('./cli/main.js').then(async ({ main }) => {
  optimiseLess();
  process.exitCode = await main(args);
});
