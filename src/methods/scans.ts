// Simulated scans as further training examples.
import type { Recipe, StoredDescription } from '../descriptors/descriptors.js';

/** More scans recognise a little better, and each costs most of what its mesh does. */
export const SCANS_A_MESH = { most: 8, least: 3 };
/** With about this many in all, training takes under five times as long as without. */
const SCAN_BUDGET = 2400;

/** A large data set has many shapes to learn from, and gets fewer views of each. */
export function withinScanBudget(recipe: Recipe, meshes: number): Recipe {
  if (!recipe.scans) return recipe;
  return { ...recipe, scans: Math.min(recipe.scans, Math.max(SCANS_A_MESH.least, Math.round(SCAN_BUDGET / meshes))) };
}

/**
 * Each example with its scans, which join its group of copies, so that they are held out together. A fit is tuned on
 * the first of each group, and that is a scan for every second mesh.
 */
export function withScans<Example extends StoredDescription & { copyGroup?: number }>(examples: Example[]): Example[] {
  if (!examples.some(({ scans }) => scans)) return examples;
  return examples.flatMap((example, row) => {
    const own = { ...example, scans: undefined, copyGroup: example.copyGroup ?? -1 - row };
    const scans = (example.scans ?? []).map((scan): Example => ({ ...own, ...scan, oneSided: true, simulated: true }));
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
