import { type NetworkSpec, planOf, type Weights, weightShapes } from './architecture.js';
import { Graph, type Value } from './graph.js';

export const NORM_EPSILON = 1e-5;
const SAME_PADDING = { kernel_shape: [3, 3], pads: [1, 1, 1, 1] };

/** Starts a graph whose weights are inputs, or constants if they are given. Gives the standardised histograms. */
export function startGraph(
  spec: NetworkSpec,
  batch: number | string,
  weights?: Weights,
): { graph: Graph; image: Value } {
  const graph = new Graph();
  const histograms = graph.input('histograms', [batch, ...spec.bins]);
  for (const [name, shape] of Object.entries(weightShapes(spec))) {
    if (weights) graph.constant(shape, weights[name], name);
    else graph.input(name, shape);
  }
  const standard = graph.mul(
    graph.sub(spec.roots ? graph.op('Sqrt', [histograms]) : histograms, 'input.mean'),
    'input.scale',
  );
  const image = graph.reshape(standard, [-1, 1, ...spec.bins]);
  const padding = planOf(spec).sides.map((side, axis) => side - spec.bins[axis]);
  return {
    graph,
    image: padding.some(Boolean) ? graph.op('Pad', [image, graph.integers([0, 0, 0, 0, 0, 0, ...padding])]) : image,
  };
}

function maxPool(graph: Graph, image: Value, pool: number[]): Value {
  return pool[0] * pool[1] === 1 ? image : graph.op('MaxPool', [image], { kernel_shape: pool, strides: pool });
}

export function denseLayer(graph: Graph, input: Value, name: string): Value {
  return graph.op('Gemm', [input, `${name}.weight`, `${name}.bias`], { transB: 1 });
}

/** From `histograms` to `scores`, with running statistics and no dropout. Also gives the scores' value. */
export function inferenceGraph(spec: NetworkSpec, weights?: Weights): { graph: Graph; scores: Value } {
  const { graph, image } = startGraph(spec, 'meshes', weights);
  const { convolutions, dense } = planOf(spec);
  const features = convolutions.reduce((input, { name, pool }) => {
    const convolved = graph.op('Conv', [input, `${name}.weight`], SAME_PADDING);
    const statistics = ['gain', 'bias', 'mean', 'variance'].map((part) => `${name}.${part}`);
    const normalised = graph.op('BatchNormalization', [convolved, ...statistics], { epsilon: { float: NORM_EPSILON } });
    return maxPool(graph, graph.op('Relu', [normalised]), pool);
  }, image);
  const scores = dense.reduce(
    (input, { name }, index) => denseLayer(graph, index > 0 ? graph.op('Relu', [input]) : input, name),
    graph.op('Flatten', [features]),
  );
  graph.output('scores', scores, ['meshes', spec.classCount]);
  return { graph, scores };
}
