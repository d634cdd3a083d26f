// A 3 × 3 convolution in training, forwards and backwards, as matrix products alone. An image is stored as
// [width, height, batch, channels], so that each product runs along long rows, with each side in winograd.ts's order.
import { range } from '../../base/arrays.js';
import type { ConvolutionPlan } from './architecture.js';
import type { Graph, Value } from './graph.js';
import { chain, type Layer, type Tape } from './tape.js';
import { type Rows, storedOrder, TAPS, tileOf, winogradMatrices } from './winograd.js';

/** Multiplies by `matrix` along one axis. `outer` is the product of the sides before that axis. */
function times(graph: Graph, matrix: Rows, outer: number, value: Value): Value {
  const shape = [matrix.length, matrix[0].length];
  const constant = graph.constant(shape, Float32Array.from(matrix.flat()));
  return graph.op('MatMul', [constant, graph.reshape(value, [outer, shape[1], -1])]);
}

function linear(graph: Graph, matrix: Rows, outer = 1): Layer {
  const transposed = matrix[0].map((_, column) => matrix.map((row) => row[column]));
  return (input) => ({
    output: times(graph, matrix, outer, input),
    backward: (gradient) => times(graph, transposed, outer, gradient),
  });
}

/** The weights as [across, down, inputs, outputs]. */
function filtersOf({ graph, gradients }: Tape, { name, inputs, outputs }: ConvolutionPlan) {
  const reversed = (value: Value) => graph.transpose(value, [3, 2, 1, 0]);
  return {
    filters: reversed(`${name}.weight`),
    record(gradient: Value): void {
      gradients.set(`${name}.weight`, reversed(graph.reshape(gradient, [TAPS, TAPS, inputs, outputs])));
    },
  };
}

/** With one input channel there are no products to save, so each pixel's surroundings are laid out. */
export function firstConvolution(tape: Tape, plan: ConvolutionPlan): Layer {
  const { graph, batch } = tape;
  const { height, width, outputs } = plan;
  const neighbours = (side: number) =>
    [-1, 0, 1].flatMap((offset) =>
      storedOrder(side, tileOf(side)).map((pixel) => range(side).map((other) => Number(other === pixel + offset))),
    );
  return (histograms) => {
    const image = graph.transpose(graph.reshape(histograms, [batch, height, width]), [2, 1, 0]);
    const shifted = times(graph, neighbours(width), 1, times(graph, neighbours(height), width, image));
    const byTap = graph.transpose(graph.reshape(shifted, [TAPS, width, TAPS, -1]), [0, 2, 1, 3]);
    const patches = graph.reshape(byTap, [TAPS * TAPS, -1]);
    const { filters, record } = filtersOf(tape, plan);
    return {
      output: graph.op('Gemm', [patches, graph.reshape(filters, [-1, outputs])], { transA: 1 }),
      backward(gradient) {
        record(graph.op('MatMul', [patches, graph.reshape(gradient, [-1, outputs])]));
        // The histograms need no gradient, and nothing reads this one.
        return gradient;
      },
    };
  };
}

/** `orders` are those in which the input's height and width are stored. */
export function convolution(tape: Tape, plan: ConvolutionPlan, orders: number[][]): Layer {
  const { graph } = tape;
  const { inputs, outputs, width } = plan;
  const [down, across] = orders.map(winogradMatrices);
  const [downPoints, acrossPoints] = [down.taps.length, across.taps.length];
  const points = [acrossPoints, width / tileOf(width), downPoints];
  const swapped = (matrices: Value) => graph.transpose(matrices, [0, 1, 2, 4, 3]);
  const byPoint = (value: Value, channels: number) => graph.reshape(value, [...points, -1, channels]);

  const mixChannels: Layer = (input) => {
    const { filters, record } = filtersOf(tape, plan);
    const taps = chain([linear(graph, down.taps, TAPS), linear(graph, across.taps)])(filters);
    const factors = graph.reshape(taps.output, [acrossPoints, 1, downPoints, inputs, outputs]);
    const pixels = byPoint(input, inputs);
    return {
      output: graph.op('MatMul', [pixels, factors]),
      backward(flat) {
        const gradient = byPoint(flat, outputs);
        record(taps.backward(graph.reduce('ReduceSum', graph.op('MatMul', [swapped(pixels), gradient]), [1])));
        return graph.op('MatMul', [gradient, swapped(factors)]);
      },
    };
  };
  return chain([
    linear(graph, down.pixels, width),
    linear(graph, across.pixels),
    mixChannels,
    linear(graph, across.products),
    linear(graph, down.products, width),
  ]);
}
