// A trained network's scores from the matrix kernel alone, so that using a model needs no runtime.
import { product as productOf, range, spans, sum } from '../../base/arrays.js';
import { createMatrix, type Matrix, product, rowOf, transposed } from '../matrix.js';
import { type ConvolutionPlan, type NetworkSpec, planOf, type Weights } from './architecture.js';
import { NORM_EPSILON } from './inference.js';

const SIDE = 3;
/** The dense layers' weights are passed over once for this many histograms. */
const BATCH = 64;

/** The multiplications that one histogram costs. */
export function forwardCost(spec: NetworkSpec): number {
  const { convolutions, dense } = planOf(spec);
  return sum([
    ...convolutions.map(({ inputs, outputs, height, width }) => SIDE * SIDE * inputs * outputs * height * width),
    ...dense.map(({ inputs, outputs }) => inputs * outputs),
  ]);
}

/** An image here has a row for each pixel and a column for each channel. */
function inputImage(histogram: Float32Array, spec: NetworkSpec, sides: number[], weights: Weights): Matrix {
  const image = createMatrix(productOf(sides), 1);
  const [means, scales, columns] = [weights['input.mean'], weights['input.scale'], spec.bins[1]];
  for (let bin = 0; bin < histogram.length; bin++) {
    const value = spec.roots ? Math.sqrt(histogram[bin]) : histogram[bin];
    image.data[Math.floor(bin / columns) * sides[1] + (bin % columns)] = (value - means[bin]) * scales[bin];
  }
  return image;
}

/** Each pixel's 3 × 3 surroundings as one row, in the order of the weights, which makes convolution a product. */
function surroundings({ data }: Matrix, { inputs, height, width }: ConvolutionPlan, scratch: Float32Array): Matrix {
  const columns = SIDE * SIDE * inputs;
  const result = scratch.subarray(0, height * width * columns).fill(0);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let nearY = Math.max(0, y - 1); nearY < Math.min(height, y + 2); nearY++) {
        for (let nearX = Math.max(0, x - 1); nearX < Math.min(width, x + 2); nearX++) {
          const from = (nearY * width + nearX) * inputs;
          const to = (y * width + x) * columns + SIDE * (nearY - y + 1) + nearX - x + 1;
          for (let channel = 0; channel < inputs; channel++) result[to + SIDE * SIDE * channel] = data[from + channel];
        }
      }
    }
  }
  return createMatrix(height * width, columns, result);
}

/** Convolves, normalises and pools. Pooling from zero is the ReLU. */
function convolve(patches: Matrix, { name, outputs, height, width, pool }: ConvolutionPlan, weights: Weights): Matrix {
  const { data } = product(patches, createMatrix(outputs, patches.columns, weights[`${name}.weight`]));
  const [gains, biases, means, variances] = ['gain', 'bias', 'mean', 'variance'].map(
    (part) => weights[`${name}.${part}`],
  );
  const scales = gains.map((gain, channel) => gain / Math.sqrt(variances[channel] + NORM_EPSILON));
  const pooled = new Float32Array(data.length / productOf(pool));
  for (let pixel = 0; pixel < height * width; pixel++) {
    const to =
      outputs * (Math.floor(pixel / width / pool[0]) * (width / pool[1]) + Math.floor((pixel % width) / pool[1]));
    for (let channel = 0; channel < outputs; channel++) {
      const value = (data[pixel * outputs + channel] - means[channel]) * scales[channel] + biases[channel];
      pooled[to + channel] = Math.max(pooled[to + channel], value);
    }
  }
  return createMatrix(pooled.length / outputs, outputs, pooled);
}

export interface ForwardTask {
  spec: NetworkSpec;
  weights: Weights;
  histograms: Float32Array[];
}

function scoreBatch({ spec, weights, histograms }: ForwardTask): number[][] {
  const { sides, convolutions, dense } = planOf(spec);
  const scratch = new Float32Array(
    SIDE * SIDE * Math.max(...convolutions.map(({ inputs, height, width }) => inputs * height * width)),
  );
  const features = createMatrix(histograms.length, dense[0].inputs);
  for (const [row, histogram] of histograms.entries()) {
    const image = convolutions.reduce(
      (input, layer) => convolve(surroundings(input, layer, scratch), layer, weights),
      inputImage(histogram, spec, sides, weights),
    );
    rowOf(features, row).set(transposed(image).data);
  }
  const scores = dense.reduce((input, { name, inputs, outputs }, layer) => {
    const sums = product(input, createMatrix(outputs, inputs, weights[`${name}.weight`]));
    const [biases, floor] = [weights[`${name}.bias`], layer < dense.length - 1 ? 0 : -Infinity];
    return { ...sums, data: sums.data.map((value, at) => Math.max(floor, value + biases[at % outputs])) };
  }, features);
  return range(scores.rows).map((row) => [...rowOf(scores, row)]);
}

/** For each histogram, a score for each class. It computes what `inferenceGraph` describes. */
export function forward(task: ForwardTask): number[][] {
  return spans(task.histograms.length, BATCH).flatMap((span) =>
    scoreBatch({ ...task, histograms: task.histograms.slice(...span) }),
  );
}
