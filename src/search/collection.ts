// The space of meshes that are in no library. It is the one that a library of them would learn.
import { spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { readValues, type StoredDescription } from '../descriptors/descriptors.js';
import type { Codes } from '../learn/codes.js';
import { fitMetric } from '../learn/fit-metric.js';
import { EMBEDDING_LENGTH, embed, embeddedCodes, type Metric } from '../learn/metric.js';

/** A metric's sample is drawn from this many contents, the first by hash, so the order of the files does not matter. */
export const METRIC_CANDIDATES = 1800;
/** This many fingerprints are in memory at once. */
export const EMBEDDED_A_PAGE = 6144;

export type Fingerprinted = Pick<StoredDescription, 'values'> & { hash?: string };

export function fingerprintsOf(meshes: Fingerprinted[]): Int8Array[] {
  return meshes.map((mesh) => readValues(mesh) as Int8Array);
}

export function metricOf(meshes: Fingerprinted[], executor: Executor): Promise<Metric> {
  const byHash = new Map(meshes.map((mesh, row) => [mesh.hash ?? `${row}`, mesh]));
  const hashes = [...byHash.keys()].sort().slice(0, METRIC_CANDIDATES);
  return fitMetric(fingerprintsOf(hashes.map((hash) => byHash.get(hash) as Fingerprinted)), executor);
}

export async function codesOf(metric: Metric, meshes: Fingerprinted[], executor: Executor): Promise<Codes> {
  const data = new Int8Array(executor.allocate(meshes.length * EMBEDDING_LENGTH));
  for (const span of spans(meshes.length, EMBEDDED_A_PAGE))
    data.set((await embed(metric, fingerprintsOf(meshes.slice(...span)), executor)).data, span[0] * EMBEDDING_LENGTH);
  return embeddedCodes(data);
}
