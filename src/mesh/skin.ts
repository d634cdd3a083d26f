import type { Placement } from './scene.js';

/** Linear blend skinning: each vertex goes to the weighted mean of where its joints put it. */
export class SkinnedVertices {
  private readonly sums: Float64Array;
  private readonly totals: Float64Array;

  constructor(private readonly rest: ArrayLike<number>) {
    this.sums = new Float64Array(rest.length);
    this.totals = new Float64Array(Math.floor(rest.length / 3));
  }

  /** `joint` takes the mesh's space to the scene's. Exporters leave weights of deleted vertices, which are passed over. */
  add(vertex: number, joint: Placement, weight: number): void {
    const { rest, sums, totals } = this;
    if (!(weight > 0 && totals[vertex] >= 0)) return;
    const at = 3 * vertex;
    for (let k = 0; k < 3; k++)
      sums[at + k] +=
        weight * (joint[k] * rest[at] + joint[k + 4] * rest[at + 1] + joint[k + 8] * rest[at + 2] + joint[k + 12]);
    totals[vertex] += weight;
  }

  /** The positions in the scene. A vertex that has no weight is placed by `unweighted`. */
  finish(unweighted: Placement): Float64Array {
    const { sums, totals } = this;
    for (let vertex = 0; vertex < totals.length; vertex++) {
      if (totals[vertex] === 0) this.add(vertex, unweighted, 1);
      for (let at = 3 * vertex; at < 3 * vertex + 3; at++) sums[at] /= totals[vertex];
    }
    return sums;
  }
}
