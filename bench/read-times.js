// Prints the median milliseconds in which each given file is read. It is a process of its own, because the benchmarks'
// import hook would delay each reader that loads a decoder.
import { sum } from '../dist/base/arrays.js';
import { readSource } from '../dist/formats/read.js';
import { expandInput } from '../dist/node/inputs/expand.js';
import { openSource } from '../dist/node/inputs/sources.js';

async function medianRead(path) {
  const [item] = await expandInput(path, 0);
  const taken = [];
  while (taken.length < 3 || sum(taken) < 500) {
    const start = performance.now();
    await readSource(await openSource(item));
    taken.push(performance.now() - start);
  }
  return taken.sort((a, b) => a - b)[taken.length >> 1];
}

const medians = {};
for (const path of process.argv.slice(2)) medians[path] = await medianRead(path);
console.log(JSON.stringify(medians));
