// All that would hold up requests. Each task runs on a thread of its own, and spreads over the cores from there.

import { resolve } from 'node:path';
import { spans } from '../../base/arrays.js';
import { collect } from '../../base/async.js';
import { isSkipped } from '../../base/errors.js';
import { inlineExecutor } from '../../base/executor.js';
import { FINGERPRINT_RECIPE, readValues } from '../../descriptors/descriptors.js';
import { AUDIT_FOLDS } from '../../evaluate/audit.js';
import { fitAndTest } from '../../evaluate/evaluation.js';
import { leavesTwoClasses, makeSplits } from '../../evaluate/splits.js';
import { findFamilies } from '../../explore/families.js';
import { anchorGraph } from '../../explore/map.js';
import { typicalFirst } from '../../explore/typical.js';
import { TILE_ROWS } from '../../learn/codes.js';
import {
  type CollectionSpace,
  diffusionsOf,
  learnSpace,
  placeShapes,
  type SpacePosition,
} from '../../learn/collection-space.js';
import { rowOf } from '../../learn/matrix.js';
import { doubtOf } from '../../learn/review.js';
import { type Example, fitModel } from '../../methods/fit.js';
import type { Placed } from '../../methods/method.js';
import type { Model } from '../../methods/model.js';
import { predict } from '../../methods/predict.js';
import { listDataset } from '../../node/datasets/dataset.js';
import { distinctFiles, expandInputs } from '../../node/inputs/expand.js';
import type { MeshItem } from '../../node/inputs/items.js';
import { type SortOptions, sortByLabel } from '../../node/outputs/sorting.js';
import { withCopyGroups } from '../../node/run/copy-groups.js';
import { describeItems } from '../../node/run/describe-items.js';
import { hostFor } from '../../node/run/host.js';
import type { RunOptions } from '../../node/run/options.js';
import { updateLibrary } from '../../node/run/update-library.js';
import { applyPlan, servedDuplicates, servedPlan, undoPlans } from './duplicate-tasks.js';

/** The copies that are made of so few fingerprints stay in the cache, and are cheap to collect. */
const SUGGESTED_A_PAGE = 2 * TILE_ROWS;

export type TaskOptions = RunOptions & { seed?: number };

/** What comes with every task: plain data, and shared memory in which it keeps its `done` and `total`. */
export interface Call<Input> {
  input: Input;
  options: TaskOptions;
  counts?: Int32Array;
}

function task<Input, Result>(work: (input: Input, options: TaskOptions) => Result) {
  return ({ input, options, counts }: Call<Input>) =>
    work(input, { ...options, onProgress: ({ done, total }) => counts?.set([done, total]) });
}

export const BACKGROUND_TASKS = {
  listFiles: task(async (root: string) =>
    distinctFiles(await expandInputs(root)).filter((item): item is MeshItem => !isSkipped(item)),
  ),

  index: task(({ root, library }: { root: string; library: string }, options) => updateLibrary(root, library, options)),

  folderLabels: task(async (root: string) =>
    (await listDataset(root, {})).items.map(({ path, label }) => ({ file: resolve(path), label })),
  ),

  space: task((fingerprints: Int8Array[], options) =>
    learnSpace(fingerprints.length, (row) => fingerprints[row], hostFor(options)),
  ),

  place: task(({ space, fingerprints }: { space: CollectionSpace; fingerprints: Int8Array[] }, options) =>
    placeShapes(space, fingerprints, hostFor(options)),
  ),

  diffuse: task(({ space, placements }: { space: CollectionSpace; placements: SpacePosition[] }) => {
    const diffusions = diffusionsOf(space, placements);
    return placements.map((placement, row) => ({ ...placement, diffusion: rowOf(diffusions, row).slice() }));
  }),

  fit: task(async ({ examples, space }: { examples: Example[]; space?: CollectionSpace }, options) =>
    fitModel(
      await withCopyGroups(examples, FINGERPRINT_RECIPE, options),
      { seed: options.seed },
      hostFor(options),
      space,
    ),
  ),

  folds: task(async (examples: Example[], options) => {
    const grouped = await withCopyGroups(examples, FINGERPRINT_RECIPE, options);
    const splits = makeSplits(grouped, AUDIT_FOLDS, options.seed).filter((split) => leavesTwoClasses(grouped, split));
    return { groups: grouped.map(({ copyGroup }) => copyGroup), splits };
  }),

  trial: task((input: { train: Example[]; test: Example[]; space?: CollectionSpace }, options) =>
    fitAndTest({ ...input, options: { seed: options.seed } }, hostFor(options)),
  ),

  /** Undefined for an item that cannot be read. */
  describe: task(async ({ model, items }: { model: Pick<Model, 'recipe'>; items: MeshItem[] }, options) => {
    const { meshes } = await describeItems(items, model.recipe, options);
    const byPath = new Map(meshes.map((mesh) => [mesh.path, { values: readValues(mesh), extents: mesh.extents }]));
    return items.map(({ path }) => byPath.get(path));
  }),

  /** It stays on its thread, since `suggestFor` starts one for each core. */
  suggest: task(async ({ model, descriptions }: { model: Model; descriptions: Placed[] }, options) => {
    const host = { ...hostFor(options), ...inlineExecutor };
    const verdicts = [];
    for (const page of spans(descriptions.length, SUGGESTED_A_PAGE))
      verdicts.push(...(await predict(model, descriptions.slice(...page), host)));
    return verdicts.map(({ probabilities, unknown, nearest }) => ({
      ...doubtOf(probabilities, nearest[0].similarity),
      unknown,
    }));
  }),

  typical: task((fingerprints: Int8Array[], options) => typicalFirst(fingerprints, hostFor(options))),

  families: task(({ meshes, count }: { meshes: Parameters<typeof findFamilies>[0]; count?: number }, options) =>
    findFamilies(meshes, count, hostFor(options)),
  ),

  sort: task(
    ({ meshes, folder, ...how }: { meshes: { path: string; label: string }[]; folder: string } & SortOptions) =>
      collect(sortByLabel(meshes, folder, how)),
  ),

  map: task((fingerprints: Int8Array[], options) => anchorGraph(fingerprints, hostFor(options))),

  copies: task(servedDuplicates),
  tidyPlan: task(servedPlan),
  tidyApply: task(applyPlan),
  tidyUndo: task(undoPlans),
};
