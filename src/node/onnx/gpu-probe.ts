// A program that prints how many times faster the GPU multiplies matrices than the given number of cores.
import { Graph } from '../../learn/network/graph.js';
import type { NetworkRuntime } from '../../learn/network/runtime.js';
import { runtimeFor } from './runtime.js';

/** Large enough that the products outweigh the copies to and from a GPU. */
const SIDE = 1024;

async function timeOn(device: NetworkRuntime['device']): Promise<number> {
  const runtime = await runtimeFor(device, Number(process.argv[2]));
  const shape = [SIDE, SIDE];
  const graph = new Graph();
  const square = (value: string) => graph.op('MatMul', [value, value]);
  graph.output('power', square(square(square(graph.input('matrix', shape)))), shape);
  const inputs = { matrix: runtime.hold(new Float32Array(SIDE ** 2), shape) };
  const session = await runtime.open(graph);
  // The first run compiles.
  await session.run(inputs);
  const start = performance.now();
  await session.run(inputs);
  const time = performance.now() - start;
  await session.close();
  return time;
}

const gpuTime = await timeOn('gpu');
console.log(`${(await timeOn('cpu')) / gpuTime}`);
