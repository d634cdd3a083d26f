// What the server and the page say to each other about duplicates. docs/http-api.md describes it.
import type { Skipped } from '../base/errors.js';
import type { Copy } from '../duplicates/find-copies.js';

export interface ServedFile {
  id: string;
  path: string;
  bytes: number;
  /** When its file last changed, in ISO 8601; null if it is gone. */
  modified: string | null;
  /** Absent if it could not be read again. */
  triangles?: number;
}

export interface ServedCopy extends ServedFile, Copy {
  /** The ids of the earliest member with the same bytes, and of the earliest that it is a `copy` of. */
  identicalTo?: string;
  copyOf?: string;
}

export interface FoundDuplicates {
  groups: { members: ServedCopy[] }[];
  /** Pairs that align but differ, the most alike first. */
  near: [ServedFile, ServedFile][];
  /** Meshes that could not be compared. */
  skipped: Skipped[];
  /** When the search ended, in ISO 8601. */
  checked: string;
}

export interface DuplicateList extends FoundDuplicates {
  /** Whether files have been added, changed or removed since, and the ids of the listed ones that have. */
  isStale: boolean;
  outdated: string[];
}

export interface TidyRequest {
  /** The ids of files that must stay. */
  keep?: string[];
  /** To apply a plan: the ids of the spares that were agreed to. No other file moves. */
  spares?: string[];
}

export interface ServedPlan {
  /** The largest first. `keeps` is the path of the file that stays in its place. */
  spares: { id: string; path: string; keeps: string; bytes: number }[];
  /** Copies that must stay beside another, and why. */
  kept: { id: string; reason: string }[];
  /** What earlier runs have set aside. */
  held: { files: number; bytes: number };
  skipped: Skipped[];
}

/** What applying or undoing moved. */
export interface TidyMoves {
  files: number;
  bytes: number;
  skipped: Skipped[];
}
