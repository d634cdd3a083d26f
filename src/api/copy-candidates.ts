// Which pairs of described meshes are worth aligning.
import { setImmediate } from 'node:timers/promises';
import { evenlyAmong, range } from '../base/arrays.js';
import { isSkipped } from '../base/errors.js';
import type { MeshItem } from '../node/inputs.js';
import { LEAST_GRAPH_SHAPES, NeighbourGraph } from '../node/neighbour-graph.js';
import { CandidateFinder } from '../search/candidates.js';
import { AXES_SAMPLE, fitAxes } from '../search/compact.js';
import type { Batch, Candidate } from '../search/groups.js';
import { mayBeCopies, type Outline } from '../search/outline.js';
import { collect, type Described, hostFor, processFiles, type RunOptions } from './run.js';

type Readable = Described & { item: MeshItem };

const PROPOSED_AT_ONCE = 8;
const LOOK_ALIKES = 8;
/** This many look-alikes are aligned whatever their outlines, which faces hidden in a copy can move. */
const UNSCREENED = 2;

function isCrowded(candidates: Candidate[]): boolean {
  return candidates.filter(({ hasSameProportions }) => !hasSameProportions).length > UNSCREENED;
}

export class CopyCandidates {
  private readonly finder: CandidateFinder;
  private readonly outlines = new Map<number, Outline>();
  /** A small set needs none. */
  private graph: Promise<NeighbourGraph | undefined> | undefined;

  constructor(
    private readonly meshes: Readable[],
    private readonly options: RunOptions,
  ) {
    this.finder = new CandidateFinder(meshes);
  }

  /** For a span of the meshes; spans come in order. It pauses often, so that workers can be fed meanwhile. */
  async propose([start, end]: number[]): Promise<Batch> {
    const rows = range(end - start).map((place) => start + place);
    if (this.meshes.length >= LEAST_GRAPH_SHAPES)
      this.graph ??= NeighbourGraph.create(() =>
        fitAxes(this.fingerprintsOf(evenlyAmong(this.meshes.length, AXES_SAMPLE))),
      );
    const graph = await this.graph;
    const codes = (await graph?.encode(this.fingerprintsOf(rows), hostFor(this.options))) ?? [];
    await graph?.add(rows, codes);
    const batch: Batch = [];
    for (const mesh of rows) {
      if (mesh % PROPOSED_AT_ONCE === 0) await setImmediate();
      const lookAlikes = () => graph?.nearest(codes[mesh - start], LOOK_ALIKES) ?? [];
      batch.push({ mesh, candidates: this.finder.candidatesFor(mesh, lookAlikes) });
    }
    return batch;
  }

  /** Among many look-alikes, drops those whose outlines differ. One that cannot be read stays, to fail when aligned. */
  async screen(batch: Batch): Promise<Batch> {
    const { outlines } = this;
    const doubted = batch.flatMap(({ mesh, candidates }) =>
      isCrowded(candidates) ? [mesh, ...candidates.map(({ other }) => other)] : [],
    );
    const unread = [...new Set(doubted)].filter((mesh) => !outlines.has(mesh));
    const items = unread.map((mesh) => this.meshes[mesh].item);
    const results = await collect(
      processFiles<Outline>(items, { kind: 'outline' }, { ...this.options, onProgress: undefined }),
    );
    for (const [place, [outline]] of results.entries()) if (!isSkipped(outline)) outlines.set(unread[place], outline);
    const isPossible = (a?: Outline, b?: Outline) => !a || !b || mayBeCopies(a, b);
    return batch.map(({ mesh, candidates }) => ({
      mesh,
      candidates: isCrowded(candidates)
        ? candidates.filter(({ other }) => isPossible(outlines.get(mesh), outlines.get(other)))
        : candidates,
    }));
  }

  forget(mesh: number): void {
    this.finder.forget(mesh);
  }

  private fingerprintsOf(rows: number[]): Int8Array[] {
    return rows.map((row) => this.meshes[row].values as Int8Array);
  }
}
