// What the server and the page say to each other. docs/http-api.md describes it.
import type { Classification } from '../api/classify.js';
import type { Hit } from '../api/open-library.js';
import type { Skipped } from '../base/errors.js';
import type { AnchorGraph } from '../explore/map.js';
import type { FolderReport, LabelEvent, LabelOrigin } from '../node/store/library/entry.js';

export type { Inspection } from '../api/inspect.js';
export type { ShownMesh, Views } from '../node/workers/tasks/view.js';
export type { Classification, FolderReport, LabelOrigin, Skipped };

export interface Count {
  done: number;
  total: number;
}

export interface Status {
  /** Null when only a model is served. */
  collection: {
    name: string;
    library: string;
    meshes: number;
    skipped: number;
    /** What the last reading of the folder found, or null until it is done. */
    report: Record<Exclude<keyof FolderReport, 'changes'>, number> | null;
    /** Files read so far, or null once all are. */
    indexing: Count | null;
    /** Whether the suggestions lag behind the labels. */
    learning: boolean;
    /** Whether the folder is gone from its path. */
    isMissing: boolean;
    problem: string | null;
    /** Each grows whenever its list changes. `shapes` ignores labels. */
    revisions: { meshes: number; shapes: number; suggestions: number };
  } | null;
  /** `file` is null for the model that the labels train. */
  model: {
    file: string | null;
    method: string;
    classes: string[];
    meshes: number;
    heldOutAccuracy: number | null;
  } | null;
  maxUploadBytes: number;
}

export interface Listed {
  id: string;
  /** Its path in the folder. */
  path: string;
  /** What its file calls it, if it is a part. */
  name?: string;
  /** Changes with its content. */
  version: string;
  label: string | null;
  origin: LabelOrigin | null;
}

export interface MeshList {
  revision: number;
  /** False if these are only the meshes that changed. */
  complete: boolean;
  meshes: Listed[];
}

export interface LabelChange {
  id: string;
  label: string | null;
  /** Default: `typed`. */
  origin?: LabelOrigin;
}

export interface ListedEvent extends LabelEvent {
  labels: (LabelEvent['labels'][number] & { id: string })[];
}

export interface Suggestion {
  id: string;
  label: string;
  probability: number;
  unknown: boolean;
}

export interface ServedHit
  extends Listed,
    Pick<Hit, 'score' | 'relation' | 'similarity' | 'relativeSize' | 'dimensions'> {}

export interface MeshDetail extends Listed {
  classification: Classification | null;
  similar: ServedHit[];
}

export interface MapGraph extends Omit<AnchorGraph, 'order'> {
  ids: string[];
}

export interface Histogram {
  /** For distance and for angle. */
  bins: number[];
  values: Float32Array;
}
