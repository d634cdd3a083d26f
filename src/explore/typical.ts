import { pick, range } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { seededRandom, shuffled } from '../base/random.js';
import { fitMetric } from '../learn/fit-metric.js';
import { embed } from '../learn/metric.js';
import { findClusters } from './clusters.js';

/** Enough to meet any kind that makes up a hundredth of a collection. */
const SAMPLE = 1000;
/** After about this many labels, a model's doubts choose better. */
const GROUPS = 20;

/** What to label before there is a model: each cluster's most typical mesh, the largest cluster's first. */
export async function typicalFirst(fingerprints: Int8Array[], executor: Executor): Promise<number[]> {
  if (fingerprints.length === 0) return [];
  const sample = shuffled(range(fingerprints.length), seededRandom(0)).slice(0, SAMPLE);
  const sampled = pick(fingerprints, sample);
  const codes = await embed(await fitMetric(sampled, executor), sampled, executor);
  return (await findClusters(codes, GROUPS, executor)).map(({ typical }) => sample[typical]);
}
