// Which pairs of described meshes are worth aligning.

import { mayBeClose, mayBeCopies, type SurfaceIntegrals } from '../align/integrals.js';
import { pick, range } from '../base/arrays.js';
import { nextTurn } from '../base/async.js';
import { isSkipped } from '../base/errors.js';
import { CandidateFinder } from './candidates.js';
import type { CandidateBatch, CopyCandidate } from './groups.js';
import type { Fingerprinted, LookAlikeIndex, Prover } from './prover.js';

const PROPOSED_AT_ONCE = 8;
const LOOK_ALIKES = 8;
/** This many look-alikes are aligned whatever their integrals, which faces hidden in a copy can move. */
const UNSCREENED = 2;

function isCrowded(candidates: CopyCandidate[]): boolean {
  return candidates.filter(({ hasSameProportions }) => !hasSameProportions).length > UNSCREENED;
}

export class CandidateScreen<Mesh extends Fingerprinted> {
  private readonly finder: CandidateFinder;
  private readonly integrals = new Map<number, SurfaceIntegrals>();

  constructor(
    private readonly meshes: Mesh[],
    private readonly prover: Prover<Mesh>,
    private readonly index?: LookAlikeIndex,
  ) {
    this.finder = new CandidateFinder(meshes);
  }

  /** For a span of the meshes; spans come in order. It pauses often, so that workers can be fed meanwhile. */
  async propose([start, end]: number[]): Promise<CandidateBatch> {
    const rows = range(end - start).map((place) => start + place);
    const nearestTo = await this.index?.add(rows);
    const batch: CandidateBatch = [];
    for (const mesh of rows) {
      if (mesh % PROPOSED_AT_ONCE === 0) await nextTurn();
      const lookAlikes = () => nearestTo?.(mesh, LOOK_ALIKES) ?? [];
      batch.push({ mesh, candidates: this.finder.candidatesFor(mesh, lookAlikes) });
    }
    return batch;
  }

  /** Among many look-alikes, drops those whose integrals differ. */
  async screen(batch: CandidateBatch): Promise<CandidateBatch> {
    const { integrals } = this;
    const doubted = batch.flatMap(({ mesh, candidates }) =>
      isCrowded(candidates) ? [mesh, ...candidates.map(({ other }) => other)] : [],
    );
    const unread = [...new Set(doubted)].filter((mesh) => !integrals.has(mesh));
    const results = await this.prover.integrate(pick(this.meshes, unread));
    for (const [place, found] of results.entries()) if (!isSkipped(found)) integrals.set(unread[place], found);
    return batch.map(({ mesh, candidates }) => ({
      mesh,
      candidates: isCrowded(candidates) ? this.likely(mesh, candidates) : candidates,
    }));
  }

  /**
   * All that may be copies, and the likeliest that is close: the close ones grow with the size of a family, and aligning
   * them all would not be linear. One that cannot be read stays, to fail when aligned.
   */
  private likely(mesh: number, candidates: CopyCandidate[]): CopyCandidate[] {
    const passes = ({ other }: CopyCandidate, test: typeof mayBeCopies) => {
      const [a, b] = [this.integrals.get(mesh), this.integrals.get(other)];
      return !a || !b || test(a, b);
    };
    return candidates
      .filter((candidate) => passes(candidate, mayBeClose))
      .filter((candidate, rank) => rank === 0 || passes(candidate, mayBeCopies));
  }

  forget(mesh: number): void {
    this.finder.forget(mesh);
  }
}
