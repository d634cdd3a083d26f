// An approximate index of unit vectors: a USearch graph (HNSW; Malkov and Yashunin 2018).

import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { Index } from 'usearch';
import { spans } from '../../base/arrays.js';
import { seededRandom } from '../../base/random.js';

/** With half the links, or less breadth when a shape is added, a search now and then never reaches a whole family. */
const LINKS = 32;
const BREADTH = 160;
const ROWS_A_TURN = 384;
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
  for (let at = 0; at < code.length; at++) moved[at] = Math.max(-1, Math.min(1, code[at] + DITHER * (random() - 0.5)));
  return moved;
}

function roughly(code: Float32Array): number {
  return crc32(new Int16Array(code.subarray(0, COMPARED).map((value) => (value * STEPS) / DITHER)));
}

/** What makes empty indexes; or nothing where the optional `usearch` has no build, as on Windows. */
export async function indexMaker(dimensions: number): Promise<(() => Index) | undefined> {
  const usearch = await import('usearch').catch(() => undefined);
  if (!usearch) return undefined;
  return () =>
    new usearch.Index({
      dimensions,
      metric: usearch.MetricKind.L2sq,
      // USearch rescales and truncates whatever it keeps as bytes, even bytes, which changes who is near.
      quantization: usearch.ScalarKind.F16,
      connectivity: LINKS,
      expansion_add: BREADTH,
      expansion_search: 2 * LINKS,
      multi: false,
    });
}

/** USearch opens the file with O_NOATIME, which Linux allows only its owner. */
function map(index: Index, path: string): boolean {
  try {
    index.view(path);
    return true;
  } catch (error) {
    if ((error as Error).message === 'Operation not permitted') return false;
    throw error;
  }
}

export class VectorGraph {
  readonly index: Index;
  private readonly seen = new Set<number>();

  protected constructor(private readonly makeIndex: () => Index) {
    this.index = makeIndex();
  }

  /** An empty graph, or none without `usearch`. */
  static async empty(dimensions: number): Promise<VectorGraph | undefined> {
    const makeIndex = await indexMaker(dimensions);
    return makeIndex && new VectorGraph(makeIndex);
  }

  /** It pauses now and then, so that other work can be handed out. */
  async add(keys: number[], codes: Float32Array[]): Promise<void> {
    for (const span of spans(keys.length, ROWS_A_TURN)) {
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
    if (!map(this.index, path)) this.index.load(path);
  }

  /** USearch misses a disk that fills at the file's last block, so a second index maps it. Loading it would crash. */
  save(path: string): void {
    this.index.save(path);
    map(this.makeIndex(), path);
  }

  /** The keys of about the `count` nearest. */
  nearest(code: Float32Array, count: number): number[] {
    return Array.from(this.index.search(code, count, THREADS).keys, Number);
  }
}
