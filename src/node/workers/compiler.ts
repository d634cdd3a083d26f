import { setFlagsFromString } from 'node:v8';

/**
 * For meshkind's own processes only, since the flags hold for all threads. Most of our JavaScript is glue around the
 * kernels and lives for a second or two, and Node 20 spends longer optimising it, in every thread, than running it.
 * It also starts with too little room for that glue's garbage.
 * Later versions have a cheaper compiler for such code, and other flags.
 *
 * Node's own modules load more slowly after this, so call it once they are imported.
 */
export function optimiseLess(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--interrupt-budget=500000');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--semi-space-growth-factor=16');
}
