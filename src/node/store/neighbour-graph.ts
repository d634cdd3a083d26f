// An approximate index of fingerprints: their compact codes in a USearch graph (HNSW; Malkov and Yashunin 2018).

import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { Index } from 'usearch';
import { spans } from '../../base/arrays.js';
import type { Executor } from '../../base/executor.js';
import { seededRandom } from '../../base/random.js';
import { COMPACT_LENGTH, compactCodes } from '../../search/compact.js';

/** Below this many shapes, comparing them all is quick enough. */
export const LEAST_GRAPH_SHAPES = 5000;

/** With half the links, or less breadth when a shape is added, a search now and then never reaches a whole family. */
const LINKS = 32;
const BREADTH = 160;
const ROWS_A_TASK = 384;
/** With more, the graph and so the results would depend on the threads' timing. */
const THREADS = 1;
/** The width of the noise that is added to a code which repeats an earlier one. */
const DITHER = 0.024;
/** Codes count as equal if this many leading values agree to a step of `DITHER` over this. */
const COMPARED = 48;
const STEPS = 4;

/** Equal codes link only to each other, and a search that enters thousands of them never finds its way out. */
function dither(code: Float32Array, key: number): Float32Array {
  const random = seededRandom(key);
  const moved = new Float32Array(code.length);
  for (let at = 0; at < code.length; at++) moved[at] = code[at] + DITHER * (random() - 0.5);
  return moved;
}

function roughly(code: Float32Array): number {
  return crc32(new Int16Array(code.subarray(0, COMPARED).map((value) => (value * STEPS) / DITHER)));
}

export class NeighbourGraph {
  private readonly seen = new Set<number>();

  private constructor(
    readonly index: Index,
    readonly axes: Int8Array,
  ) {}

  /** An empty graph; or none where the optional `usearch` has no build, as on Windows. */
  static async create(axes: () => Int8Array): Promise<NeighbourGraph | undefined> {
    const usearch = await import('usearch').catch(() => undefined);
    if (!usearch) return undefined;
    const index = new usearch.Index({
      dimensions: COMPACT_LENGTH,
      metric: usearch.MetricKind.L2sq,
      quantization: usearch.ScalarKind.F16,
      connectivity: LINKS,
      expansion_add: BREADTH,
      expansion_search: 2 * LINKS,
      multi: false,
    });
    return new NeighbourGraph(index, axes());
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

  /** It pauses now and then, so that other work can be handed out. */
  async add(keys: number[], codes: Float32Array[]): Promise<void> {
    for (const span of spans(keys.length, ROWS_A_TASK)) {
      await setImmediate();
      const dithered = codes.slice(...span).map((code, place) => {
        const rough = roughly(code);
        const isRepeat = this.seen.has(rough);
        this.seen.add(rough);
        return isRepeat ? dither(code, keys[span[0] + place]) : code;
      });
      this.index.add(keys.slice(...span).map(BigInt), dithered, THREADS);
    }
  }

  /** Opens a sound file for searching only. */
  view(path: string): void {
    if (!this.map(path)) this.index.load(path);
  }

  /** USearch misses a disk that fills at the file's last block, so a second index maps it. Loading it would crash. */
  async save(path: string): Promise<void> {
    this.index.save(path);
    (await NeighbourGraph.create(() => this.axes))?.map(path);
  }

  /** USearch opens the file with O_NOATIME, which Linux allows only its owner. */
  private map(path: string): boolean {
    try {
      this.index.view(path);
      return true;
    } catch (error) {
      if ((error as Error).message === 'Operation not permitted') return false;
      throw error;
    }
  }

  /** The keys of about the `count` nearest. */
  nearest(code: Float32Array, count: number): number[] {
    return Array.from(this.index.search(code, count, THREADS).keys, Number);
  }
}
