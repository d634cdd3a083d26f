// An approximate index of fingerprints that needs no learned metric: a graph of their compact codes.
import type { Index } from 'usearch';
import { spans } from '../../base/arrays.js';
import type { Executor } from '../../base/executor.js';
import { COMPACT_LENGTH, compactCodes } from '../../search/compact.js';
import { indexMaker, VectorGraph } from './vector-graph.js';

/** Below this many shapes, comparing them all is quick enough. */
export const LEAST_GRAPH_SHAPES = 5000;
const ROWS_A_TASK = 384;

export class NeighbourGraph extends VectorGraph {
  private constructor(
    makeIndex: () => Index,
    readonly axes: Int8Array,
  ) {
    super(makeIndex);
  }

  /** An empty graph, or none without `usearch`. */
  static async create(axes: () => Int8Array): Promise<NeighbourGraph | undefined> {
    const makeIndex = await indexMaker(COMPACT_LENGTH);
    return makeIndex && new NeighbourGraph(makeIndex, axes());
  }

  /** Each fingerprint's compact code. */
  async encode(fingerprints: Int8Array[], executor: Executor): Promise<Float32Array[]> {
    const axes = new Int8Array(executor.allocate(this.axes.length));
    axes.set(this.axes);
    const tasks = spans(fingerprints.length, ROWS_A_TASK).map((span) => ({
      fingerprints: fingerprints.slice(...span),
      axes,
    }));
    return (await executor.map(compactCodes, tasks)).flatMap((codes) =>
      spans(codes.length, COMPACT_LENGTH).map((span) => codes.subarray(...span)),
    );
  }
}
