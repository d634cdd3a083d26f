// What the routes serve.
import { MeshkindError } from '../../base/errors.js';
import type { Model } from '../../methods/model.js';
import type { TaskOptions } from '../background/tasks.js';
import type { Indexer } from './indexer.js';
import type { ServedMeshes } from './served-meshes.js';
import type { Suggester } from './suggester.js';

export interface Folder {
  collection: ServedMeshes;
  indexer: Indexer;
  suggester: Suggester;
}

export interface Site {
  folder?: Folder;
  given?: { file: string; model: Model };
  maxUploadBytes: number;
  options: TaskOptions;
}

export function folderOf({ folder }: Site): Folder {
  if (!folder) throw new MeshkindError('BAD_DATASET', 'this server has only a model; start it with a folder as well');
  return folder;
}

/** The given model, or else one that knows every label saved so far. */
export async function modelOf(site: Site): Promise<Model> {
  if (site.given) return site.given.model;
  const { suggester } = folderOf(site);
  await suggester.refresh();
  if (suggester.model) return suggester.model;
  throw new MeshkindError('BAD_DATASET', suggester.problem ?? 'there is no model yet; label meshes of two kinds first');
}
