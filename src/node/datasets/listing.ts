import type { Skipped } from '../../base/errors.js';
import type { Labelled, SplitName } from '../../evaluate/splits.js';
import type { FoundFiles, MeshItem } from '../inputs/items.js';

export type LabelledItem = (MeshItem | Skipped) & Labelled;

export interface Listing {
  items: LabelledItem[];
  /** Meshes that belong to no class, and rows that name no mesh. */
  strays: Skipped[];
  /** What the user should know of how the labels were taken. */
  notes: string[];
}

/** A folder or archive that the user named, and what it holds. */
export interface DatasetFolder extends FoundFiles {
  root: string;
}

export interface LabelRow {
  /** What the mesh may be called, in the order to try. */
  names: string[];
  /** Empty where the row gives none. */
  label: string;
  split?: SplitName;
  /** For messages, such as "row 7 of labels.csv". */
  where: string;
}

export interface LabelRows {
  rows: LabelRow[];
  notes: string[];
}

export function joinListings(listings: Listing[]): Listing {
  return {
    items: listings.flatMap(({ items }) => items),
    strays: listings.flatMap(({ strays }) => strays),
    notes: listings.flatMap(({ notes }) => notes),
  };
}
