// What `inspect` says of meshkind's own files.
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { TrainingSummary } from '../../methods/model.js';
import { decodeModel } from '../../methods/model-file.js';
import { signatureOf } from '../../methods/tensor-file.js';
import { readModelFile } from '../inputs/model-file.js';
import { summariseLibrary } from '../store/library/contents.js';

export interface ModelInspection extends Pick<TrainingSummary, 'meshes' | 'heldOutAccuracy' | 'sizeDecides'> {
  path: string;
  kind: 'model';
  /** Of the model format. */
  version: number;
  method: string;
  descriptor: string;
  descriptorVersion: number;
  /** `meshes` is null where the file does not record it. */
  classes: { label: string; meshes: number | null }[];
}

export interface LibraryInspection {
  path: string;
  kind: 'library';
  /** Of the library's schema. */
  version: number;
  /** Meshes that are present, how many of those have a label, and how many labelled ones are missing. */
  meshes: number;
  labelled: number;
  missing: number;
  /** Whether it holds the parts of files. */
  parts: boolean;
  classes: { label: string; meshes: number }[];
}

async function inspectModel(path: string): Promise<ModelInspection> {
  const bytes = await readModelFile(path);
  const { method, recipe, classes, references, summary } = await decodeModel(bytes, path);
  const { meshes, copies, heldOutAccuracy, sizeDecides } = summary;
  const kept = classes.map(() => 0);
  for (const { label } of references) kept[label]++;
  // An earlier release's model has no counts, but mostly names every distinct mesh.
  const counts = summary.classCounts ?? (references.length === meshes - copies ? kept : []);
  return {
    path,
    kind: 'model',
    version: signatureOf(bytes)?.version as number,
    method,
    descriptor: recipe.descriptor,
    descriptorVersion: recipe.version,
    meshes,
    heldOutAccuracy,
    sizeDecides,
    classes: classes.map((label, index) => ({ label, meshes: counts[index] ?? null })),
  };
}

async function inspectLibrary(path: string): Promise<LibraryInspection> {
  const { schema, meshes, labelled, missing, parts, classes } = await summariseLibrary(path);
  return { path, kind: 'library', version: schema, meshes, labelled, missing, parts, classes };
}

export function inspectStored(
  path: string,
  kind: 'model' | 'library',
): Promise<ModelInspection | LibraryInspection | Skipped> {
  return (kind === 'model' ? inspectModel(path) : inspectLibrary(path)).catch((error) =>
    error instanceof MeshkindError ? skipped(path, error) : Promise.reject(error),
  );
}
