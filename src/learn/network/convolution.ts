// A convolution with batch normalisation, ReLU and pooling, forwards and backwards. ONNX Runtime fuses none of it, so
// each pass over a batch costs memory traffic, and the algebra here is arranged to need few.
import type { ConvolutionPlan } from './architecture.js';
import type { Graph, Value } from './graph.js';
import { maxPool, NORM_EPSILON, SAME_PADDING } from './inference.js';

/** What a layer adds to a training step, besides its output. */
export interface Tape {
  graph: Graph;
  batch: number;
  gradients: Map<string, Value>;
  /** This batch's statistics, by the name of their running average. */
  statistics: Map<string, Value>;
}

export interface Traced {
  output: Value;
  /** Records the layer's own gradients, and gives that of its input. */
  backward(gradient: Value): Value;
}

function matrix(
  graph: Graph,
  rows: number,
  columns: number,
  entry: (row: number, column: number) => number | boolean,
): Value {
  const data = new Float32Array(rows * columns).map((_, at) => Number(entry(Math.floor(at / columns), at % columns)));
  return graph.constant([rows, columns], data);
}

/**
 * Undoes a pooling of pairs that lie `gap` apart in rows of `length`: gives `base` plus the gradient, placed where the
 * larger of each pair in `source` was. Empty bins make ties common, and the first wins them. Small matrix products do
 * the moving, since they run on every core and slices of short rows are slow.
 */
function unpool(graph: Graph, gradient: Value, source: Value, length: number, gap: number, base?: Value): Value {
  const half = length / 2;
  const first = (pair: number) => 2 * pair - (pair % gap);
  const secondLessFirst = matrix(
    graph,
    length,
    half,
    (place, pair) => Number(place === first(pair) + gap) - Number(place === first(pair)),
  );
  const secondWins = graph.step(graph.op('MatMul', [graph.reshape(source, [-1, length]), secondLessFirst]));
  const pairs = graph.reshape(gradient, [-1, half]);
  const toFirst = matrix(graph, half, length, (pair, place) => place === first(pair));
  const atFirst = graph.op('Gemm', [pairs, toFirst, ...(base ? [graph.reshape(base, [-1, length])] : [])]);
  return graph.op('Gemm', [graph.mul(pairs, secondWins), secondLessFirst, atFirst], { transB: 1 });
}

/** Each of the nine taps is a product of the gradient, moved up or down, and the input, moved left or right. */
function weightGradient(
  { graph, batch }: Tape,
  { inputs, outputs, height, width }: ConvolutionPlan,
  input: Value,
  gradient: Value,
): Value {
  const area = height * width;
  const flat = graph.reshape(gradient, [batch, outputs, area]);
  const sideways = (offset: number) =>
    offset === 0
      ? input
      : graph.op('MatMul', [
          graph.reshape(input, [-1, width]),
          matrix(graph, width, width, (from, to) => from === to + offset),
        ]);
  const columns = graph.op(
    'Concat',
    [-1, 0, 1].map((offset) => graph.reshape(sideways(offset), [batch, inputs, area])),
    { axis: 1 },
  );
  const transposed = graph.op('Transpose', [columns], { perm: [0, 2, 1] });
  const taps = [-1, 0, 1].map((offset) => {
    const moved =
      offset === 0 ? flat : graph.op('Pad', [flat, graph.integers([0, 0, offset * width, 0, 0, -offset * width])]);
    return graph.reduce('ReduceSum', graph.op('MatMul', [moved, transposed]), [0]);
  });
  return graph.op('Transpose', [graph.reshape(graph.op('Concat', taps, { axis: 0 }), [3, outputs, 3, inputs])], {
    perm: [1, 3, 0, 2],
  });
}

/** The same convolution, with its channels swapped and its taps reversed. */
function inputGradient(graph: Graph, { name, inputs, outputs }: ConvolutionPlan, gradient: Value): Value {
  const swapped = graph.reshape(graph.op('Transpose', [`${name}.weight`], { perm: [1, 0, 2, 3] }), [-1, 9]);
  const reversed = graph.op('MatMul', [swapped, matrix(graph, 9, 9, (from, to) => from + to === 8)]);
  return graph.op('Conv', [gradient, graph.reshape(reversed, [inputs, outputs, 3, 3])], SAME_PADDING);
}

/** Gains are kept positive, so pooling can come first and all the rest works on the smaller tensor. */
export function traceConvolution(tape: Tape, plan: ConvolutionPlan, input: Value): Traced {
  const { graph, batch } = tape;
  const { add, sub, mul, div } = graph;
  const { name, outputs, height, width, pool } = plan;
  const count = batch * height * width;
  const total = (value: Value, op = 'ReduceSum') =>
    graph.reduce('ReduceSum', graph.reduce(op, graph.reshape(value, [batch, outputs, -1]), [2]), [0]);
  const [zeros, ones] = [0, 1].map((value) => graph.constant([outputs], new Float32Array(outputs).fill(value)));
  const affine = (value: Value, scale: Value, shift: Value) =>
    graph.op('BatchNormalization', [value, scale, shift, zeros, ones], { epsilon: { float: 0 } });

  const convolved = graph.op('Conv', [input, `${name}.weight`], SAME_PADDING);
  const mean = div(total(convolved), count);
  const variance = graph.op('Relu', [sub(div(total(convolved, 'ReduceSumSquare'), count), mul(mean, mean))]);
  tape.statistics.set(`${name}.mean`, mean).set(`${name}.variance`, mul(variance, count / Math.max(1, count - 1)));
  const deviation = graph.op('Sqrt', [add(variance, NORM_EPSILON)]);
  const scale = div(`${name}.gain`, deviation);
  const rowsPooled = maxPool(graph, convolved, [pool[0], 1]);
  const pooled = maxPool(graph, rowsPooled, [1, pool[1]]);
  const output = graph.op('Relu', [affine(pooled, scale, sub(`${name}.bias`, mul(mean, scale)))]);

  const backward = (outputGradient: Value) => {
    const passed = mul(
      graph.reshape(outputGradient, [batch, outputs, height / pool[0], width / pool[1]]),
      graph.step(output),
    );
    const biasGradient = total(passed);
    const gainGradient = div(sub(total(mul(passed, pooled)), mul(mean, biasGradient)), deviation);
    // Through the batch's mean and variance, every place gets a share that is linear in its own value.
    const slope = div(mul(scale, gainGradient), mul(deviation, -count));
    const shared = affine(convolved, slope, sub(div(mul(scale, biasGradient), -count), mul(slope, mean)));
    let direct = affine(passed, scale, zeros);
    if (pool[1] > 1) direct = unpool(graph, direct, rowsPooled, width, 1);
    const gradient = graph.reshape(
      pool[0] > 1 ? unpool(graph, direct, convolved, 2 * width, width, shared) : add(direct, shared),
      [batch, outputs, height, width],
    );
    tape.gradients
      .set(`${name}.bias`, biasGradient)
      .set(`${name}.gain`, gainGradient)
      .set(`${name}.weight`, weightGradient(tape, plan, input, gradient));
    return inputGradient(graph, plan, gradient);
  };
  return { output, backward };
}
