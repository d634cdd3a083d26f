// All that would hold up requests. Each job runs on a thread of its own, and spreads over the cores from there.
import { resolve } from 'node:path';
import { updateLibrary } from '../api/collection.js';
import { findCopies, type Readable } from '../api/copies.js';
import { describeItems, hostFor, type RunOptions } from '../api/run.js';
import { isSkipped, type Skipped } from '../base/errors.js';
import type { Description } from '../descriptors/descriptors.js';
import { doubtOf } from '../learn/review.js';
import { type Example, fitModel } from '../methods/fit.js';
import type { Model } from '../methods/model.js';
import { predict } from '../methods/predict.js';
import { listDataset } from '../node/dataset.js';
import { distinctFiles, expandInputs, type MeshItem } from '../node/inputs.js';
import { neighbourGraph } from '../search/map.js';
import { typicalFirst } from '../search/typical.js';

export type JobOptions = RunOptions & { seed?: number };

export const JOBS = {
  listFiles: async (root: string) =>
    distinctFiles(await expandInputs(root)).filter((item): item is MeshItem => !isSkipped(item)),

  index: async ({ root, library }: { root: string; library: string }, options: JobOptions) =>
    (await updateLibrary(root, library, options, { links: false })).skipped,

  folderLabels: async (root: string) =>
    (await listDataset(root, {})).items.map(({ path, label }) => ({ file: resolve(path), label })),

  fit: (examples: Example[], options: JobOptions) => fitModel(examples, { seed: options.seed }, hostFor(options)),

  /** Undefined for an item that cannot be read. */
  async describe({ model, items }: { model: Pick<Model, 'recipe'>; items: MeshItem[] }, options: JobOptions) {
    const { meshes } = await describeItems(items, model.recipe, options);
    const byPath = new Map(meshes.map(({ path, values, extents }) => [path, { values, extents }]));
    return items.map(({ path }) => byPath.get(path));
  },

  async suggest({ model, descriptions }: { model: Model; descriptions: Description[] }, options: JobOptions) {
    const verdicts = await predict(model, descriptions, hostFor(options));
    return verdicts.map(({ probabilities, unknown, nearest }) => ({
      ...doubtOf(probabilities, nearest[0].similarity),
      unknown,
    }));
  },

  typical: (fingerprints: Int8Array[], options: JobOptions) => typicalFirst(fingerprints, hostFor(options)),

  map: (fingerprints: Int8Array[], options: JobOptions) => neighbourGraph(fingerprints, hostFor(options)),

  async copies(meshes: (Readable & { id: string })[], options: JobOptions) {
    const skipped: Skipped[] = [];
    const groups = await findCopies(meshes, options, (failure) => skipped.push(failure));
    return {
      groups: groups.map((members) => ({
        members: members.map(({ mesh: { id, path }, copy }) => ({ id, path, ...copy })),
      })),
      skipped,
    };
  },
};
