// What the server and the page say to each other about searching and sorting. docs/http-api.md describes it.
import type { Containment } from '../align/containment/containment.js';
import type { Listed, Skipped } from './wire.js';

/** Each is a list of ids. */
export interface SearchMatches {
  /** The meshes whose names hold the words, and then the unnamed ones that look like those; each best first. */
  named: string[];
  alike: string[];
  /** Every mesh of the size, or null if none was asked for. */
  sized: string[] | null;
}

export interface ContainedHit extends Listed, Pick<Containment, 'relation' | 'occurrences' | 'share' | 'scale'> {}

export interface ListedFamily {
  name: string;
  /** The most typical first. */
  ids: string[];
}

export interface SortRequest {
  /** `folder` is a name, such as a label. */
  meshes: { id: string; folder: string }[];
  copy?: boolean;
  dryRun?: boolean;
}

export interface SortReport {
  /** The folder that holds the others. */
  into: string;
  /** `added` leaves out the meshes that were there already. */
  folders: { name: string; meshes: number; added: number }[];
  skipped: Skipped[];
}
