// The convolutional layers in training. ONNX Runtime fuses none of the elementwise work, so each pass over a batch costs
// memory traffic, and the algebra here is arranged to need few.
import { product } from '../../base/arrays.js';
import type { ConvolutionPlan } from './architecture.js';
import { convolution, firstConvolution } from './convolution.js';
import type { Graph, Value } from './graph.js';
import { NORM_EPSILON } from './inference.js';
import { chain, type Layer, type Tape } from './tape.js';
import { storedOrder, tileOf } from './winograd.js';

/** The length and the tile of the height and of the width, after pooling. */
function pooledSides({ height, width, pool }: ConvolutionPlan): { length: number; tile: number }[] {
  return [height, width].map((side, axis) => ({ length: side / pool[axis], tile: tileOf(side) / pool[axis] }));
}

/** The larger of each pair of the `2 × pairs` blocks in a value. Empty bins make ties common, and they share evenly. */
function maxOfPairs(graph: Graph, pairs: number): Layer {
  return (input) => {
    const blocks = graph.reshape(input, [pairs, 2, -1]);
    return {
      output: graph.reduce('ReduceMax', blocks, [1]),
      backward(gradient) {
        const leads = graph.op('MatMul', [graph.constant([2, 2], Float32Array.of(1, -1, -1, 1)), blocks]);
        return graph.mul(graph.step(leads, 0.5), graph.reshape(gradient, [pairs, 1, -1]));
      },
    };
  };
}

function pooling(graph: Graph, plan: ConvolutionPlan): Layer {
  const [down, across] = pooledSides(plan);
  const pairs = [plan.width * down.tile, across.tile];
  return chain(pairs.flatMap((count, axis) => (plan.pool[axis] > 1 ? maxOfPairs(graph, count) : [])));
}

/** Batch normalisation, ReLU and pooling. Gains are kept positive, so pooling can come first, which halves the rest. */
function activation(tape: Tape, plan: ConvolutionPlan): Layer {
  const { graph, batch } = tape;
  const { add, sub, mul, div } = graph;
  const { name, outputs, height, width } = plan;
  const count = batch * height * width;
  // A row is one pixel of the whole batch. The runtime is slow on rows as short as the channels.
  const rowsOf = (value: Value) => graph.reshape(value, [-1, batch * outputs]);
  const repeated = (channels: Value) => graph.op('Tile', [channels, graph.integers([batch])]);
  const total = (rows: Value) =>
    graph.reduce('ReduceSum', graph.reshape(graph.reduce('ReduceSum', rows, [0]), [batch, outputs]), [0]);
  const affine = (rows: Value, scale: Value, shift: Value) => add(mul(rows, repeated(scale)), repeated(shift));

  return (input) => {
    const convolved = rowsOf(input);
    const mean = div(total(convolved), count);
    const variance = graph.op('Relu', [sub(div(total(mul(convolved, convolved)), count), mul(mean, mean))]);
    tape.statistics.set(`${name}.mean`, mean).set(`${name}.variance`, mul(variance, count / Math.max(1, count - 1)));
    const deviation = graph.op('Sqrt', [add(variance, NORM_EPSILON)]);
    const scale = div(`${name}.gain`, deviation);
    const pool = pooling(graph, plan)(convolved);
    const pooled = rowsOf(pool.output);
    const output = graph.op('Relu', [affine(pooled, scale, sub(`${name}.bias`, mul(mean, scale)))]);

    const backward = (gradient: Value) => {
      const passed = mul(rowsOf(gradient), graph.step(output));
      const biasGradient = total(passed);
      const gainGradient = div(sub(total(mul(passed, pooled)), mul(mean, biasGradient)), deviation);
      tape.gradients.set(`${name}.bias`, biasGradient).set(`${name}.gain`, gainGradient);
      // Through the batch's mean and variance, every place gets a share that is linear in its own value.
      const slope = div(mul(scale, gainGradient), mul(deviation, -count));
      const shared = affine(convolved, slope, sub(div(mul(scale, biasGradient), -count), mul(slope, mean)));
      return add(shared, rowsOf(pool.backward(mul(passed, repeated(scale)))));
    };
    return { output, backward };
  };
}

/** To a row for each histogram, by channel, height and width, as the dense weights are stored. */
function flatten({ graph, batch }: Tape, last: ConvolutionPlan): Layer {
  const [down, across] = pooledSides(last).map(({ length, tile }) => [tile, length / tile]);
  const stored = [...across, ...down, batch, last.outputs];
  const axes = [4, 5, 3, 2, 1, 0];
  return (input) => ({
    output: graph.reshape(graph.transpose(graph.reshape(input, stored), axes), [batch, product(stored) / batch]),
    backward: (gradient) =>
      graph.transpose(
        graph.reshape(
          gradient,
          axes.map((axis) => stored[axis]),
        ),
        stored.map((_, axis) => axes.indexOf(axis)),
      ),
  });
}

/** From the standardised histograms to the first dense layer's input. */
export function features(tape: Tape, plans: ConvolutionPlan[]): Layer {
  const ordersAfter = (plan: ConvolutionPlan) => pooledSides(plan).map(({ length, tile }) => storedOrder(length, tile));
  const layers = plans.flatMap((plan, index) => [
    index === 0 ? firstConvolution(tape, plan) : convolution(tape, plan, ordersAfter(plans[index - 1])),
    activation(tape, plan),
  ]);
  return chain([...layers, flatten(tape, plans[plans.length - 1])]);
}
