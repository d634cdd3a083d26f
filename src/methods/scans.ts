// Simulated scans as further training examples.
import type { StoredDescription } from '../descriptors/descriptors.js';

/** More recognise a little better, and each costs about as much as its mesh. */
export const SCANS_A_MESH = 4;

/**
 * Each example with its scans, which join its group of copies, so that they are held out together. A fit is tuned on
 * the first of each group, and that is a scan for every second mesh.
 */
export function withScans<Example extends StoredDescription & { copyGroup?: number }>(examples: Example[]): Example[] {
  if (!examples.some(({ scans }) => scans)) return examples;
  return examples.flatMap((example, row) => {
    const own = { ...example, scans: undefined, copyGroup: example.copyGroup ?? -1 - row };
    const scans = (example.scans ?? []).map((scan): Example => ({ ...own, ...scan, oneSided: true }));
    return row % 2 ? [...scans, own] : [own, ...scans];
  });
}

/** Fewer are closed clouds that were taken for scans. */
const LEAST_SHARE = 0.2;

/** What a model's summary says of the scans among its examples. */
export function scanCount(examples: StoredDescription[]): { scans?: number } {
  const scans = examples.filter(({ oneSided }) => oneSided).length;
  return scans > LEAST_SHARE * examples.length ? { scans } : {};
}
