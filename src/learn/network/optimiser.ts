import { product } from '../../base/arrays.js';
import type { Random } from '../../base/random.js';
import { type NetworkSpec, planOf, type Weights, weightShapes } from './architecture.js';
import type { Held, NetworkRuntime, Session } from './runtime.js';
import { holdHistograms, readRows } from './scorer.js';
import { adamScalars, NEXT, type StepSettings, stepGraph } from './step.js';

export interface OptimiserSettings extends StepSettings {
  dropout: number;
  smoothing: number;
  adamEpsilon: number;
  /** The share of each batch in the running statistics. */
  momentum: number;
}

export interface TrainingBatch {
  histograms: Float32Array[];
  labels: number[];
}

/** A network in training. Its weights and Adam's moments stay on the runtime's device between steps. */
export class Optimiser {
  private constructor(
    private readonly runtime: NetworkRuntime,
    private readonly spec: NetworkSpec,
    private readonly settings: OptimiserSettings,
    private readonly session: Session,
    private readonly state: Record<string, Held>,
  ) {}

  /** Takes over the arrays in `given`. Moments that it lacks start at 0. */
  static async open(
    runtime: NetworkRuntime,
    spec: NetworkSpec,
    settings: OptimiserSettings,
    given: Weights,
  ): Promise<Optimiser> {
    const graph = stepGraph(spec, settings);
    const resident = [...graph.outputs.keys()].filter((name) => name.startsWith(NEXT));
    const names = new Set([...Object.keys(weightShapes(spec)), ...resident.map((name) => name.slice(NEXT.length))]);
    const state = [...names].map((name) => {
      const shape = graph.inputs.get(name) as number[];
      return [name, runtime.hold(given[name] ?? new Float32Array(product(shape)), shape)];
    });
    return new Optimiser(runtime, spec, settings, await runtime.open(graph, resident), Object.fromEntries(state));
  }

  /** Takes step number `step`, from 1, and gives the batch's scores from before it. */
  async step({ histograms, labels }: TrainingBatch, step: number, rate: number, random: Random): Promise<number[][]> {
    const { runtime, spec, settings, state } = this;
    const { batchSize, dropout, smoothing } = settings;
    const targets = new Float32Array(batchSize * spec.classCount).fill(smoothing / spec.classCount);
    for (const [row, label] of labels.entries()) targets[row * spec.classCount + label] += 1 - smoothing;
    const masks = planOf(spec)
      .dense.slice(0, -1)
      .map(({ name, outputs }) => {
        const mask = new Float32Array(batchSize * outputs).map(() => (random() < dropout ? 0 : 1 / (1 - dropout)));
        return [`${name}.mask`, runtime.hold(mask, [batchSize, outputs])];
      });
    // The first batches are averaged evenly, so that the statistics' starting values leave no trace.
    const scalars = {
      ...adamScalars(settings, step, rate, settings.adamEpsilon),
      momentum: Math.max(settings.momentum, 1 / step),
    };
    const { scores, ...next } = await this.session.run({
      ...state,
      ...Object.fromEntries([
        ...masks,
        ...Object.entries(scalars).map(([name, value]) => [name, runtime.hold(Float32Array.of(value), [1])]),
      ]),
      histograms: holdHistograms(runtime, spec, histograms),
      targets: runtime.hold(targets, [batchSize, spec.classCount]),
    });
    for (const [output, tensor] of Object.entries(next)) {
      runtime.free(state[output.slice(NEXT.length)]);
      state[output.slice(NEXT.length)] = tensor;
    }
    return readRows(runtime, scores);
  }

  /** The weights as they are now, without the moments. They last until the next step. */
  weights(): Record<string, Held> {
    return Object.fromEntries(Object.keys(weightShapes(this.spec)).map((name) => [name, this.state[name]]));
  }

  /** Arrays that last until the next step. */
  async read(tensors = this.state): Promise<Weights> {
    const arrays: Weights = {};
    for (const [name, tensor] of Object.entries(tensors)) arrays[name] = await this.runtime.read(tensor);
    return arrays;
  }

  async close(): Promise<void> {
    for (const tensor of Object.values(this.state)) this.runtime.free(tensor);
    await this.session.close();
  }
}
