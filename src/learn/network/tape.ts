import type { Graph, Value } from './graph.js';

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

export type Layer = (input: Value) => Traced;

/** One layer after another. */
export function chain(layers: Layer[]): Layer {
  return (input) => {
    const traced: Traced[] = [];
    for (const layer of layers) traced.push(layer(traced.at(-1)?.output ?? input));
    return {
      output: traced.at(-1)?.output ?? input,
      backward: (gradient) => traced.reduceRight((later, { backward }) => backward(later), gradient),
    };
  };
}
