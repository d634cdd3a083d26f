import { checkChoice, MeshkindError } from '../../base/errors.js';
import { type Labelled, SPLIT_NAMES } from '../../evaluate/splits.js';
import { FORMAT_NAMES } from '../../formats/read.js';
import { fileError } from '../file-error.js';
import { expandInput } from '../inputs/expand.js';
import { findMeshes } from '../inputs/find-meshes.js';
import type { MeshInput } from '../inputs/items.js';
import { labelByFiles } from './files.js';
import { labelByFolders } from './folders.js';
import type { Listing } from './listing.js';
import { nameSynsets } from './shapenet.js';
import { unifySpelling } from './spelling.js';

/** A folder or zip archive of meshes, or a list of labelled ones. */
export type Dataset = string | (Labelled & { mesh: MeshInput })[];

export interface DatasetOptions {
  /** CSV, TSV or .cla files that label the meshes in place of their folders. */
  labels?: string | string[];
}

async function listFolder(root: string, labelFiles: string[]): Promise<Listing> {
  const findings = await findMeshes(root).catch((error) => {
    throw fileError(error, 'read', `the data set ${root}`);
  });
  if (findings.meshes.length === 0)
    throw new MeshkindError('BAD_DATASET', `${root} holds no mesh files (${FORMAT_NAMES}); check the path`);
  const listing =
    labelFiles.length > 0 ? await labelByFiles(root, findings.meshes, labelFiles) : labelByFolders(root, findings);
  return { ...listing, items: nameSynsets(root, listing.items) };
}

async function listExamples(examples: Exclude<Dataset, string>): Promise<Listing> {
  const items = [];
  for (const [position, { mesh, label, split }] of examples.entries()) {
    if (typeof label !== 'string' || label.trim() === '')
      throw new MeshkindError('BAD_DATASET', `example ${position} needs a label that is text`);
    checkChoice('split', split, SPLIT_NAMES);
    items.push((await expandInput(mesh, position)).map((item) => ({ ...item, label, split })));
  }
  return { items: items.flat(), strays: [], notes: [] };
}

/** `known` are class names whose spelling wins over the data set's. */
export async function listDataset(
  dataset: Dataset,
  { labels = [] }: DatasetOptions,
  known: string[] = [],
): Promise<Listing> {
  const labelFiles = [labels].flat();
  if (typeof dataset === 'string') return unifySpelling(await listFolder(dataset, labelFiles), known);
  if (!Array.isArray(dataset) || labelFiles.length > 0) {
    throw new MeshkindError(
      'BAD_OPTION',
      'a data set must be a path, or an array of {mesh, label} with no label files',
    );
  }
  return unifySpelling(await listExamples(dataset), known);
}
