import type { Skipped } from '../../base/errors.js';
import type { Labelled, SplitName } from '../../evaluate/splits.js';
import type { MeshItem } from '../inputs/items.js';

export type LabelledItem = (MeshItem | Skipped) & Labelled;

export interface Listing {
  items: LabelledItem[];
  /** Meshes that belong to no class, and rows that name no mesh. */
  strays: Skipped[];
  /** What the user should know of how the labels were taken. */
  notes: string[];
}

export interface LabelRow {
  /** What the mesh may be called, in the order to try. */
  names: string[];
  label: string;
  split?: SplitName;
  line: number;
}
