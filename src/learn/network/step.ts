// ONNX Runtime has no autodiff on npm, so a whole training step (forwards, backwards, Adam) is written as one graph.
import { type DensePlan, type NetworkSpec, planOf, weightShapes } from './architecture.js';
import { features } from './features.js';
import type { Graph, Value } from './graph.js';
import { denseLayer, startGraph } from './inference.js';
import { chain, type Layer, type Tape } from './tape.js';

export interface StepSettings {
  batchSize: number;
  /** The loss gains this times the sum of the dense layers' squared weights, as in Keras. */
  l2: number;
  beta1: number;
  beta2: number;
}

/** An output named so replaces the input of the name without it. */
export const NEXT = 'next.';

function linearLayer({ graph, gradients }: Tape, { name }: DensePlan, l2: number): Layer {
  return (input) => ({
    output: denseLayer(graph, input, name),
    backward(gradient) {
      gradients.set(
        `${name}.weight`,
        graph.op('Gemm', [gradient, input, `${name}.weight`], { transA: 1, beta: { float: 2 * l2 } }),
      );
      gradients.set(`${name}.bias`, graph.reduce('ReduceSum', gradient, [0]));
      return graph.op('Gemm', [gradient, `${name}.weight`]);
    },
  });
}

/** ReLU and dropout. The mask is an input, so that the seed decides it on any device. */
function gateLayer({ graph, batch }: Tape, { name, outputs }: DensePlan): Layer {
  return (input) => {
    const gate = graph.mul(graph.step(input), graph.input(`${name}.mask`, [batch, outputs]));
    return { output: graph.mul(input, gate), backward: (gradient) => graph.mul(gradient, gate) };
  };
}

/** Takes `histograms`, `targets` that sum to 1, and the masks; gives `scores`. The tape has the mean loss's gradients. */
export function traceNetwork(spec: NetworkSpec, { batchSize: batch, l2 }: StepSettings): Tape {
  const { graph, image } = startGraph(spec, batch);
  const tape: Tape = { graph, batch, gradients: new Map(), statistics: new Map() };
  const { convolutions, dense } = planOf(spec);
  const denseLayers = dense.flatMap((plan) => [linearLayer(tape, plan, l2), gateLayer(tape, plan)]).slice(0, -1);
  const { output, backward } = chain([features(tape, convolutions), ...denseLayers])(image);
  graph.output('scores', output, [batch, spec.classCount]);
  const errors = graph.sub(graph.op('Softmax', [output]), graph.input('targets', [batch, spec.classCount]));
  backward(graph.div(errors, batch));
  return tape;
}

/** The scalars of step number `step`, from 1. The moments are kept as plain decayed sums, and these correct for it. */
export function adamScalars({ beta1, beta2 }: StepSettings, step: number, rate: number, epsilon: number) {
  const toDeviation = Math.sqrt((1 - beta2) / (1 - beta2 ** step));
  return { stepSize: (rate * (1 - beta1)) / (1 - beta1 ** step) / toDeviation, stepFloor: epsilon / toDeviation };
}

/**
 * ONNX Runtime works towards the last output first, and puts off whatever that does not need. In this order each
 * convolution's gradient is taken as soon as it can be, which frees its large factors, and the dense layers' updates
 * come once the activations are gone. `gradients` are in the order of the backward pass.
 */
function inThriftyOrder(gradients: Tape['gradients']): [string, Value][] {
  const isDense = ([name]: [string, Value]) => name.startsWith('dense');
  return [...[...gradients].filter(isDense), ...[...gradients].filter((entry) => !isDense(entry)).reverse()];
}

/** Further inputs are `adamScalars`, the running statistics' `momentum`, and two moments for each weight. */
export function stepGraph(spec: NetworkSpec, settings: StepSettings): Graph {
  const { graph, gradients, statistics } = traceNetwork(spec, settings);
  const { add, sub, mul, div } = graph;
  const shapes = weightShapes(spec);
  const [stepSize, stepFloor, momentum] = ['stepSize', 'stepFloor', 'momentum'].map((name) => graph.input(name, [1]));
  for (const [name, gradient] of inThriftyOrder(gradients)) {
    const decayed = (moment: string, decay: number, added: Value) => {
      const next = add(mul(graph.input(`${name}.${moment}`, shapes[name]), decay), added);
      graph.output(`${NEXT}${name}.${moment}`, next, shapes[name]);
      return next;
    };
    const first = decayed('first', settings.beta1, gradient);
    const second = decayed('second', settings.beta2, mul(gradient, gradient));
    const moved = sub(name, mul(div(first, add(graph.op('Sqrt', [second]), stepFloor)), stepSize));
    // A negative gain is a positive one with its filter negated, so reflecting it at 0 loses no function.
    graph.output(NEXT + name, name.endsWith('.gain') ? graph.op('Abs', [moved]) : moved, shapes[name]);
  }
  for (const [name, value] of statistics)
    graph.output(NEXT + name, add(name, mul(sub(value, name), momentum)), shapes[name]);
  return graph;
}
