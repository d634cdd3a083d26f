import assert from 'node:assert/strict';
import { mock, test } from 'node:test';
import { product, range, sum } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { seededRandom } from '../src/base/random.js';
import { logLoss } from '../src/learn/calibration.js';
import { initialWeights, NETWORKS, planOf, weightShapes } from '../src/learn/network/architecture.js';
import { forward } from '../src/learn/network/forward.js';
import { checkMemory } from '../src/learn/network/memory.js';
import { Optimiser } from '../src/learn/network/optimiser.js';
import { planAfter } from '../src/learn/network/schedule.js';
import { holdWeights, readRows, Scorer } from '../src/learn/network/scorer.js';
import { traceNetwork } from '../src/learn/network/step.js';
import { networkScores } from '../src/methods/aad-cnn/scores.js';
import { openRuntime } from '../src/node/onnx/runtime.js';
import { fixture, near } from './support/check.js';

const cpu = await openRuntime('cpu', 1);
const gpu = await openRuntime('gpu', 1).catch(() => undefined);
assert.ok(gpu || !process.env.MESHKIND_EXPECT_GPU, 'a Vulkan driver was set up, but WebGPU found none');
const ADAM = { l2: 0.005, beta1: 0.9, beta2: 0.999, adamEpsilon: 1e-8, momentum: 0.3, dropout: 0, smoothing: 0 };

test("every layer's gradient matches finite differences", async () => {
  const random = seededRandom(11);
  const spec = { convolutions: [3, 4, 'p', 4, 'P', 3], dense: [7, 6], bins: [7, 5], classCount: 3, roots: true };
  const labels = [0, 1, 2, 1];
  const l2 = 0.05;
  const shapes = weightShapes(spec);
  const { graph, gradients } = traceNetwork(spec, { batchSize: 4, l2 });
  for (const [name, gradient] of gradients) graph.output(`gradient.${name}`, gradient, shapes[name]);
  const session = await cpu.open(graph);
  const filled = (shape, draw) => cpu.hold(Float32Array.from({ length: product(shape) }, draw), shape);
  const inputs = {
    histograms: filled([4, 7, 5], random),
    targets: filled([4, 3], (_, at) => Number(at % 3 === labels[Math.floor(at / 3)])),
    'dense0.mask': filled([4, 7], () => (random() < 0.2 ? 0 : 1.25)),
    'dense1.mask': filled([4, 6], () => (random() < 0.2 ? 0 : 1.25)),
  };
  const weights = initialWeights(spec, random);
  for (const name of gradients.keys()) weights[name] = weights[name].map((value) => value + 0.4 * random() - 0.15);
  const run = (changed = {}) => session.run({ ...inputs, ...holdWeights(cpu, spec, { ...weights, ...changed }) });
  const found = await run();

  assert.equal(gradients.size, 4 * 3 + 3 * 2);
  const step = 2e-4;
  for (const name of gradients.keys()) {
    const gradient = await cpu.read(found[`gradient.${name}`]);
    const lossAt = async (index, shift) => {
      const moved = weights[name].with(index, weights[name][index] + shift);
      const penalty = /^dense.*weight/.test(name) ? l2 * sum([...moved].map((value) => value * value)) : 0;
      return logLoss(await readRows(cpu, (await run({ [name]: moved })).scores), labels) + penalty;
    };
    assert.ok(Math.max(...gradient.map(Math.abs)) > 0.01, `${name} has no gradient to check`);
    for (const index of range(gradient.length))
      near(gradient[index], ((await lossAt(index, step)) - (await lossAt(index, -step))) / (2 * step), 2e-3);
  }
});

for (const [device, runtime] of Object.entries({ cpu, gpu })) {
  test(`five Adam steps on the ${device} match PyTorch`, {
    skip: !runtime && 'WebGPU found no GPU or software driver',
  }, async () => {
    const { inputs, labels, before, losses, after, scores } = JSON.parse(fixture('torch.json'));
    const spec = { convolutions: [3, 'p', 4, 2, 'P'], dense: [6], bins: [12, 4], classCount: 3, roots: false };
    const start = {
      ...initialWeights(spec, Math.random),
      ...Object.fromEntries(Object.entries(before).map(([name, values]) => [name, Float32Array.from(values)])),
    };
    const optimiser = await Optimiser.open(runtime, spec, { ...ADAM, batchSize: 6 }, start);
    const histograms = inputs.map((row) => Float32Array.from(row));
    for (const [index, loss] of losses.entries())
      near(logLoss(await optimiser.step({ histograms, labels }, index + 1, 0.01, Math.random), labels), loss, 1e-5);
    assert.equal(optimiser.weights()['dense0.weight'].location, device === 'gpu' ? 'gpu-buffer' : 'cpu');
    const trained = await optimiser.read();
    for (const [name, values] of Object.entries(after)) near(trained[name], values, 1e-4);
    const scorer = await Scorer.open(runtime, spec);
    near(await scorer.score(optimiser.weights(), histograms), scores, 1e-4);
    near(forward({ spec, weights: trained, histograms }), scores, 1e-4);
    await Promise.all([optimiser.close(), scorer.session.close()]);
  });
}

test('the kernels score as ONNX Runtime does, whatever the layers, padding and batch', async () => {
  const random = seededRandom(5);
  for (const [layers, bins, roots, count] of [
    [{ convolutions: [3, 4, 'p', 5, 'P', 3], dense: [7, 6] }, [7, 5], true, 70],
    [NETWORKS.compact, [30, 6], false, 3],
    [NETWORKS.c, [16, 4], true, 1],
  ]) {
    const spec = { ...layers, bins, classCount: 3, roots };
    const weights = initialWeights(spec, random);
    for (const [name, values] of Object.entries(weights))
      weights[name] = values.map((value) => (name.endsWith('.weight') ? 3 * value : value + random() - 0.5));
    const histograms = range(count).map(() => Float32Array.from({ length: product(bins) }, random));
    const scorer = await Scorer.open(cpu, spec);
    const expected = await scorer.score(holdWeights(cpu, spec, weights), histograms).finally(scorer.session.close);
    assert.ok(Math.max(...expected.flat().map(Math.abs)) > 0.3);
    near(forward({ spec, weights, histograms }), expected, 1e-4);
  }
});

test('only a large network asks for the runtime, and it scores alike where there is none', async () => {
  const random = seededRandom(6);
  for (const [name, bins, asks] of [
    ['compact', [128, 16], 0],
    ['c', [40, 8], 1],
  ]) {
    const spec = { ...NETWORKS[name], bins, classCount: 3, roots: true };
    const job = {
      spec,
      weights: initialWeights(spec, random),
      histograms: [Float32Array.from({ length: product(bins) }, random)],
    };
    const openRuntime = mock.fn(async () => cpu);
    near(await networkScores(job, { ...inlineExecutor, openRuntime }), await networkScores(job, inlineExecutor), 1e-7);
    assert.equal(openRuntime.mock.callCount(), asks);
  }
});

test("the paper's networks have its layers", () => {
  const plans = ['a', 'b', 'c'].map((name) => planOf({ ...NETWORKS[name], bins: [128, 16], classCount: 55 }));
  assert.deepEqual(
    plans.map(({ convolutions, dense }) => convolutions.length + dense.length),
    [16, 19, 7],
  );
  assert.deepEqual(
    plans.map(({ dense }) => dense[0].inputs),
    [32768, 32768, 32768],
  );
});

test('the rate is cut at each of two plateaus, and the third ends training', () => {
  const settings = { learningRate: 1, patience: 2, rateCuts: 2, cutFactor: 0.1, epochs: 100 };
  const history = [3, 2, 2.5, 2, 1, 1, 1, 1, 1].map((validationLoss) => ({ validationLoss, loss: 0 }));
  const plans = range(10).map((epochs) => planAfter(history.slice(0, epochs), settings));
  near(
    plans.slice(0, 9).map(({ rate }) => rate),
    [1, 1, 1, 1, 0.1, 0.1, 0.1, 0.01, 0.01],
  );
  assert.deepEqual(
    plans.map(({ epochsLeft }) => epochsLeft),
    [7, 6, 6, 5, 4, 4, 3, 2, 1, 0],
  );
  assert.equal(planAfter(history.slice(0, 2), { ...settings, epochs: 3 }).epochsLeft, 1);
});

test('a network that will not fit is refused, with a batch size that would', () => {
  const spec = { ...NETWORKS.c, bins: [128, 16], classCount: 10 };
  assert.throws(() => checkMemory(spec, 1024, 7e9), { code: 'TOO_LARGE', message: /batch size of 128 would fit/ });
  checkMemory(spec, 128, 7e9);
  assert.throws(() => checkMemory(spec, 128, 1e9), /no batch size would fit/);
});
