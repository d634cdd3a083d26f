import { pick, range, spans, sum } from '../base/arrays.js';
import type { Description } from '../descriptors/descriptors.js';
import { sliceCodes, TILE_ROWS } from '../learn/codes.js';
import { searchCodes, shapeSimilarities } from './similarity.js';

/** A copy's shares of variance along its axes differ by this much at most, even when it is remeshed. */
const PROPORTION_SLACK = 0.006;
/** And by this much when it is only moved and rounded. */
const SAME_PROPORTIONS = 3e-6;
/** Sampling alone leaves two copies this similar. */
const LEAST_SIMILARITY = 0.55;
/** Thin and many-layered shapes sample worse, and with the very same proportions this is enough. */
const LEAST_SIMILARITY_IN_PROPORTION = 0.3;
/** In a family of look-alikes, a mesh is tried against this many, besides those with the very same proportions. */
const LOOK_ALIKES = 6;

function sharesOf({ extents }: Description): number[] {
  const variances = extents.map((extent) => extent ** 2);
  return variances.map((variance) => variance / sum(variances));
}

/** For each fingerprint, the others that may be copies of it. It holds both ways. */
export function copyCandidates(descriptions: Description[]): Set<number>[] {
  const shares = descriptions.map(sharesOf);
  const order = range(descriptions.length).sort((a, b) => shares[a][0] - shares[b][0]);
  const codes = searchCodes(pick(descriptions, order).map(({ values }) => values as Int8Array));
  const found = descriptions.map((): { other: number; gap: number }[] => []);
  let first = 0;
  for (const [start, end] of spans(order.length, TILE_ROWS)) {
    while (shares[order[first]][0] < shares[order[start]][0] - PROPORTION_SLACK) first++;
    const { data, columns } = shapeSimilarities(sliceCodes(codes, [start, end]), sliceCodes(codes, [first, end]));
    for (let row = start; row < end; row++) {
      for (let column = first; column < row; column++) {
        const similarity = data[(row - start) * columns + column - first];
        if (similarity < LEAST_SIMILARITY_IN_PROPORTION) continue;
        const [a, b] = [order[row], order[column]];
        const gap = Math.max(Math.abs(shares[a][0] - shares[b][0]), Math.abs(shares[a][2] - shares[b][2]));
        if (gap > (similarity < LEAST_SIMILARITY ? SAME_PROPORTIONS : PROPORTION_SLACK)) continue;
        found[a].push({ other: b, gap });
        found[b].push({ other: a, gap });
      }
    }
  }
  const candidates = descriptions.map(() => new Set<number>());
  for (const [mesh, others] of found.entries()) {
    let lookAlikes = 0;
    for (const { other, gap } of others.sort((a, b) => a.gap - b.gap)) {
      if (gap > SAME_PROPORTIONS && ++lookAlikes > LOOK_ALIKES) break;
      candidates[mesh].add(other);
      candidates[other].add(mesh);
    }
  }
  return candidates;
}
