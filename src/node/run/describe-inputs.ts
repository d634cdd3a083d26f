// Describes what `describe` is given: meshes, and libraries that hold their fingerprints already.
import { isSkipped, MeshkindError, type Skipped } from '../../base/errors.js';
import { FINGERPRINT_RECIPE, type Recipe, type StoredDescription } from '../../descriptors/descriptors.js';
import { type DatasetOptions, listDataset } from '../datasets/dataset.js';
import { expandInput } from '../inputs/expand.js';
import { type MeshInput, type MeshItem, splitPartName } from '../inputs/items.js';
import { isLibrary, itemOf, type LibraryMesh, libraryMeshes } from '../store/library/contents.js';
import { withLibrary } from '../store/library/database.js';
import { Spool } from '../store/spool.js';
import type { Described } from '../workers/tasks/describe.js';
import { describeTask } from './describe-items.js';
import type { RunOptions } from './options.js';
import { processFiles } from './process-files.js';

export interface LabellingOptions extends DatasetOptions {
  /** Label the meshes by their class folders, as `train` would. */
  folderLabels?: boolean;
}

/** `label` is there for a library's meshes, and where the options ask for labels. */
export type DescribedRow = Omit<Described, 'values'> & StoredDescription & { label?: string | null };

/** A mesh that is described already, or a file to read. */
type Step = { row: DescribedRow } | { item: MeshItem | Skipped; stored?: LibraryMesh };

async function librarySteps(library: string, recipe: Recipe): Promise<Step[]> {
  const meshes = await libraryMeshes(library);
  if (meshes.length === 0) throw new MeshkindError('NOT_FOUND', `${library} holds no meshes; index a folder into it`);
  if (recipe.descriptor === 'fingerprint')
    return meshes.map(({ path, values, extents, hash, label }) => ({
      row: { path, values, extents, hash, cached: true, label },
    }));
  const steps = [];
  for (const mesh of meshes) steps.push({ item: await itemOf(mesh), stored: mesh });
  return steps;
}

async function labelsByPath(folders: MeshInput[], options: LabellingOptions & RunOptions) {
  if (!options.labels?.length && !options.folderLabels) return undefined;
  if (folders.length === 0 || !folders.every((folder) => typeof folder === 'string'))
    throw new MeshkindError('BAD_OPTION', 'labels are for folders and archives; a library has its own');
  const { items, strays, notes } = await listDataset(folders, options);
  const unplaced = options.labels?.length ? strays.map(({ path, error }) => `${path}: ${error.message}`) : [];
  for (const note of [...notes, ...unplaced]) options.onWarning?.(note);
  return new Map(items.map(({ path, label }) => [path, label]));
}

/** In the order of the inputs. Most of a large run's values wait on disk. */
export async function describeInputs(
  inputs: MeshInput | MeshInput[],
  recipe: Recipe,
  options: LabellingOptions & RunOptions,
): Promise<(DescribedRow | Skipped)[]> {
  const folders: MeshInput[] = [];
  const stepsByInput: Step[][] = [];
  for (const [position, input] of (Array.isArray(inputs) ? inputs : [inputs]).entries()) {
    if (await isLibrary(input)) {
      stepsByInput.push(await librarySteps(input as string, recipe));
    } else {
      folders.push(input);
      stepsByInput.push((await expandInput(input, position)).map((item) => ({ item })));
    }
  }
  const labels = await labelsByPath(folders, options);
  const steps = stepsByInput.flat();
  const reads = steps.filter((step) => 'item' in step);
  const rows = new Map<Step, (DescribedRow | Skipped)[]>();
  const spool = new Spool();
  const items = reads.map(({ item }) => item);
  for await (const results of processFiles(items, describeTask(recipe, options), options)) {
    const step = reads[rows.size];
    const labelOf = (path: string) =>
      step.stored ? step.stored.label : labels && (labels.get(path) ?? labels.get(splitPartName(path).file) ?? null);
    const rowOf = (mesh: Described): DescribedRow => {
      const label = labelOf(mesh.path);
      // The library knows the units that its files were indexed in.
      const { extents } = step.stored?.hash === mesh.hash ? step.stored : mesh;
      return { ...mesh, extents, values: spool.keep(mesh.values), ...(label !== undefined && { label }) };
    };
    rows.set(
      step,
      results.map((result) => (isSkipped(result) ? result : rowOf(result))),
    );
  }
  return steps.flatMap((step) => ('row' in step ? step.row : (rows.get(step) ?? [])));
}

/** As `describeInputs`, with each fingerprint turned into an embedding. A library among the inputs gives the space. */
export async function embedInputs(
  inputs: MeshInput | MeshInput[],
  options: LabellingOptions & RunOptions & { library?: string },
): Promise<(DescribedRow | Skipped)[]> {
  let { library } = options;
  for (const input of Array.isArray(inputs) ? inputs : [inputs])
    if (library === undefined && (await isLibrary(input))) library = input as string;
  // A library that cannot be opened is refused before the meshes are read.
  if (library !== undefined) await withLibrary(library, false, () => {});
  const results = await describeInputs(inputs, FINGERPRINT_RECIPE, options);
  const meshes = results.filter((result): result is DescribedRow => !isSkipped(result));
  const embeddings = (await (await import('./embed-meshes.js')).embedMeshes(meshes, { ...options, library })).values();
  return results.map((result) =>
    isSkipped(result) ? result : { ...result, values: embeddings.next().value as Float32Array },
  );
}
