// The fit that learns from every training mesh, and keeps a fixed number of them.
import { membersByClass, pick, rankDescending } from '../../base/arrays.js';
import type { Executor } from '../../base/executor.js';
import { seededRandom, shuffled } from '../../base/random.js';
import { stackCodes } from '../../learn/codes.js';
import { solveLowRank } from '../../learn/low-rank.js';
import { balancedOrder, sharedGroups } from '../../learn/sampling.js';
import type { Fitted, TrainingSet } from '../method.js';
import { mapQueries, sampleSize } from '../references.js';

import { fingerprintsOf, fitExactly } from './exact.js';
import { type State, scoreFingerprints } from './scores.js';

export const LEAST_RANK_A_CLASS = 2;
/** This share of the landmarks is an even draw from the classes. The others are the meshes that those fit worst. */
const EVEN_SHARE = 1 / 3;
/** The worst fits are sought among this many meshes a landmark. Among more, they would be the wrong labels. */
const CANDIDATES_A_LANDMARK = 4;

/** The candidates, from the one whose class trails the most to the one whose class leads the most. */
async function worstFirst(state: State, set: TrainingSet, candidates: number[], executor: Executor): Promise<number[]> {
  const scores = await mapQueries(scoreFingerprints, state, fingerprintsOf(set, candidates), executor);
  const deficits = scores.map((row, place) => {
    const own = set.labels[candidates[place]];
    return Math.max(...row.toSpliced(own, 1)) - row[own];
  });
  return pick(candidates, rankDescending(deficits));
}

export async function fitAtRank(set: TrainingSet, rank: number, executor: Executor): Promise<Fitted<State>> {
  const { labels, classCount } = set;
  const random = seededRandom(set.seed);
  const { order } = balancedOrder(set, random);
  const even = order.slice(0, Math.max(Math.ceil(EVEN_SHARE * rank), LEAST_RANK_A_CLASS * classCount));
  const draft = await fitExactly(
    { ...set, described: pick(set.described, even), labels: pick(labels, even), groups: pick(set.groups, even) },
    executor,
  );
  const candidates = shuffled(order.slice(even.length), random).slice(0, CANDIDATES_A_LANDMARK * rank);
  const hard = (await worstFirst(draft.learned, set, candidates, executor)).slice(0, rank - even.length);

  // The draft's references stay last, where its reference set looks for its sample.
  const references = [...hard, ...pick(even, draft.references)];
  // The draft may be small enough to guard against strangers as a small model does, but this fit is not.
  const { contexts, proportions, widths, ...tensors } = draft.learned.tensors;
  const { settings } = draft.learned;
  const codesOf = (rows: number[]) => stackCodes(fingerprintsOf(set, rows), settings.blocks, executor.allocate);
  const landmarks = codesOf(references);
  // The solve leaves out one row at a time, and a row's copies would give it away, so such a row is not scored.
  // A class that is mostly copies takes the draft's scores for those: that fit is weaker, but held them out together.
  const copied = new Set(sharedGroups(set.groups).flat());
  const sample = order.slice(0, sampleSize(classCount));
  const heldOut = sample.filter((row) => !copied.has(row));
  const [sampled, scored] = [sample, heldOut].map((rows) => membersByClass(pick(labels, rows), classCount));
  const drafted = draft.heldOut
    .map(({ row, scores }) => ({ row: even[row], scores }))
    .filter(({ row }) => copied.has(row) && 2 * scored[labels[row]].length < sampled[labels[row]].length);
  const { weights, heldOutScores } = await solveLowRank(
    { landmarks, scales: settings.scales, ridge: settings.ridge, labels, classCount, codesOf, heldOut },
    executor,
  );
  return {
    learned: { settings, tensors: { ...tensors, references: landmarks.data, weights: weights.data } },
    references,
    heldOut: [...heldOut.map((row, index) => ({ row, scores: heldOutScores[index] })), ...drafted],
  };
}
