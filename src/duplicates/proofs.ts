// Aligns pairs of described meshes, and keeps what else that shows: near pairs, and pairs that could not be compared.
import type { Match } from '../align/relation.js';
import { isSkipped, type Skipped } from '../base/errors.js';
import { IDENTITY } from '../mesh/scene.js';
import type { Fingerprinted, Prover } from './prover.js';

/** How a mesh stands to the first of its group. */
export interface Copy extends Match {
  /** Whether the two files have the same bytes. */
  identical: boolean;
  /** After cleaning. Absent where a group has only identical files, which are not read again. */
  triangles?: number;
}

export const IDENTICAL: Copy = {
  relation: 'copy',
  identical: true,
  scale: 1,
  mirrored: false,
  remeshed: false,
  transform: [...IDENTITY],
  distance: 0,
  deviation: 0,
};

/** Meshes go by their place in `meshes`, among which no two have the same bytes. */
export class Proofs<Mesh extends Fingerprinted> {
  readonly near: { pair: [number, number]; match: Match }[] = [];
  readonly triangles = new Map<number, number>();
  private readonly tried = new Set<number>();
  private readonly failed = new Set<number>();

  constructor(
    readonly meshes: Mesh[],
    private readonly prover: Prover<Mesh>,
    private readonly measuredUpTo: number,
    private readonly onFailed: (failure: Skipped) => void,
  ) {}

  wasTried(first: number, second: number): boolean {
    return this.tried.has(first * this.meshes.length + second);
  }

  /** How the second of each pair stands to the first; undefined for another shape, or if they could not be compared. */
  async prove(pairs: [number, number][]): Promise<(Match | undefined)[]> {
    const { meshes } = this;
    const results = await this.prover.align(
      pairs.map(([first, second]) => [meshes[first], meshes[second]]),
      this.measuredUpTo,
    );
    return results.map((result, index) => {
      const pair = pairs[index];
      const isNew = !this.wasTried(...pair);
      this.tried.add(pair[0] * meshes.length + pair[1]);
      if (isSkipped(result)) {
        this.report(pair, result);
        return undefined;
      }
      for (const side of [0, 1]) this.triangles.set(pair[side], result.triangles[side]);
      if (isNew && result.match?.relation === 'near') this.near.push({ pair, match: result.match });
      return result.match;
    });
  }

  /** A mesh is tried against many groups and may fail each time, but is reported once. */
  private report([first, second]: [number, number], { error }: Skipped): void {
    if (this.failed.has(second)) return;
    this.failed.add(second);
    const message = `it could not be compared with ${this.meshes[first].path}: ${error.message}`;
    this.onFailed({ path: this.meshes[second].path, error: { ...error, message } });
  }
}
