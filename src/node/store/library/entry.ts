// Apart from the queries, so that users' type checks do not pull in the database driver's types.
import type { Vector } from '../../../mesh/mesh.js';

/** Where a label came from: a person, a suggestion, a folder's name, a label table or an identical file. */
export const LABEL_ORIGINS = ['typed', 'accepted', 'folder', 'table', 'copy'] as const;
export type LabelOrigin = (typeof LABEL_ORIGINS)[number];

export interface Entry {
  path: string;
  /** What its file calls it, if it is a part. */
  name?: string;
  label: string | null;
  /** Null if it never had a label, or got it from a release that kept no history. */
  origin: LabelOrigin | null;
  /** Whether its file was absent when it was last indexed. */
  missing: boolean;
}

/** The labels that one action set or cleared. */
export interface LabelEvent {
  /** Its number in the library, from 1. */
  change: number;
  /** In ISO 8601. */
  time: string;
  /** The change that this one took back. */
  undoes: number | null;
  labels: {
    /** Where the mesh is now, or was last seen. */
    path: string;
    label: string | null;
    origin: LabelOrigin | null;
    replaced: string | null;
    /** Whether it has since been taken back. */
    undone: boolean;
  }[];
}

/** What became of a mesh between two readings of its folder. */
export interface MeshChange {
  kind: 'added' | 'moved' | 'changed' | 'removed';
  path: string;
  /** Where a moved mesh was. */
  from?: string;
}

export interface FolderReport {
  /** Meshes that are new or back, that were found at a new path, whose files hold other bytes, and that are gone. */
  added: number;
  moved: number;
  changed: number;
  removed: number;
  /** Those meshes: at most 1,000 of each kind. */
  changes: MeshChange[];
  /** The labels of missing meshes in the folders that were read. They are kept in case the meshes come back. */
  unplaced: { path: string; label: string }[];
}

export interface Details {
  /** What its file calls it, if it is a part. */
  name?: string;
  /** Its three sides in millimetres, the longest first. Null until a library of an earlier release is indexed again. */
  dimensions: Vector | null;
}
