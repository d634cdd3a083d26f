import { product, spans } from '../../base/arrays.js';
import { type NetworkSpec, type Weights, weightShapes } from './architecture.js';
import { inferenceGraph } from './inference.js';
import type { Held, NetworkRuntime, Session } from './runtime.js';

/** Enough to keep the cores busy, and small beside a training batch in memory. */
const BATCH = 32;

export function holdWeights(runtime: NetworkRuntime, spec: NetworkSpec, weights: Weights): Record<string, Held> {
  return Object.fromEntries(
    Object.entries(weightShapes(spec)).map(([name, shape]) => [name, runtime.hold(weights[name], shape)]),
  );
}

export function holdHistograms(runtime: NetworkRuntime, { bins }: NetworkSpec, histograms: Float32Array[]): Held {
  const data = new Float32Array(histograms.length * product(bins));
  for (const [row, histogram] of histograms.entries()) data.set(histogram, row * histogram.length);
  return runtime.hold(data, [histograms.length, ...bins]);
}

export async function readRows(runtime: NetworkRuntime, matrix: Held): Promise<number[][]> {
  const data = await runtime.read(matrix);
  return spans(data.length, matrix.dims[1]).map((span) => [...data.subarray(...span)]);
}

/** Scores histograms with any weights of one network. */
export class Scorer {
  private constructor(
    private readonly runtime: NetworkRuntime,
    private readonly spec: NetworkSpec,
    readonly session: Session,
  ) {}

  static async open(runtime: NetworkRuntime, spec: NetworkSpec): Promise<Scorer> {
    return new Scorer(runtime, spec, await runtime.open(inferenceGraph(spec).graph));
  }

  async score(weights: Record<string, Held>, histograms: Float32Array[]): Promise<number[][]> {
    const rows: number[][] = [];
    for (const span of spans(histograms.length, BATCH)) {
      const { scores } = await this.session.run({
        ...weights,
        histograms: holdHistograms(this.runtime, this.spec, histograms.slice(...span)),
      });
      rows.push(...(await readRows(this.runtime, scores)));
    }
    return rows;
  }
}
