// usage: node bench/steps.js NETWORK STEPS BATCH DEVICE
// Trains on one fixed batch, as peer.py does, and prints the speed and the losses.
import { availableParallelism } from 'node:os';
import { mean, range } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { softmax } from '../dist/learn/calibration.js';
import { initialWeights, NETWORKS } from '../dist/learn/network/architecture.js';
import { Optimiser } from '../dist/learn/network/optimiser.js';
import { openRuntime } from '../dist/node/onnx/runtime.js';

const [network, steps, batchSize, device] = process.argv.slice(2).map((word) => Number(word) || word);
const random = seededRandom(0);
const spec = { ...NETWORKS[network], bins: [128, 16], classCount: 10, roots: false };
const settings = {
  batchSize,
  l2: 0.005,
  beta1: 0.9,
  beta2: 0.999,
  adamEpsilon: 1e-8,
  dropout: 0.5,
  smoothing: 0,
  momentum: 0.1,
};
const labels = range(batchSize).map((row) => row % 10);
const histograms = labels.map((label) =>
  Float32Array.from({ length: 2048 }, (_, bin) => random() - 0.5 + Math.sin((bin * (label + 1)) / 100)),
);
const optimiser = await Optimiser.open(
  await openRuntime(device, availableParallelism()),
  spec,
  settings,
  initialWeights(spec, random),
);
const [times, losses] = [[], []];
for (const step of range(steps)) {
  const start = performance.now();
  const scores = await optimiser.step({ histograms, labels }, step + 1, 1e-4, random);
  times.push((performance.now() - start) / 1000);
  losses.push(-mean(scores.map((row, index) => Math.log(softmax(row)[labels[index]]))));
}
await optimiser.close();
const median = times.slice(1).sort((a, b) => a - b)[(steps - 1) >> 1];
console.log(
  JSON.stringify({ samplesPerSecond: batchSize / median, losses, peakBytes: 1024 * process.resourceUsage().maxRSS }),
);
