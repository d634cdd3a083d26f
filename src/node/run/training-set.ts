// Gathers training meshes from folders, and from libraries, whose fingerprints need no mesh file.
import { MeshkindError } from '../../base/errors.js';
import { keyOf } from '../../base/spelling.js';
import { FINGERPRINT_RECIPE, type Recipe } from '../../descriptors/descriptors.js';
import type { Example } from '../../methods/fit.js';
import { type Dataset, type DatasetOptions, listDataset } from '../datasets/dataset.js';
import type { Listing } from '../datasets/listing.js';
import { isLibrary, libraryMeshes } from '../store/library/contents.js';

/** Sets the libraries among some inputs apart from the rest. */
export async function splitLibraries<Input>(inputs: Input[]): Promise<{ libraries: string[]; others: Input[] }> {
  const found = await Promise.all(inputs.map(isLibrary));
  const libraries = inputs.filter((_, place) => found[place]) as string[];
  return { libraries: [...new Set(libraries)], others: inputs.filter((_, place) => !found[place]) };
}

async function labelledIn(library: string, recipe: Recipe): Promise<Example[]> {
  if (recipe.scans)
    throw new MeshkindError(
      'BAD_OPTION',
      `scans are made from meshes, and ${library} holds only fingerprints; train on its folders with --labels`,
    );
  if (recipe.descriptor !== FINGERPRINT_RECIPE.descriptor)
    throw new MeshkindError(
      'BAD_OPTION',
      `the library ${library} holds only fingerprints; use the default method, or train on its folders with --labels`,
    );
  const meshes = await libraryMeshes(library, { labelledOnly: true });
  if (meshes.length === 0)
    throw new MeshkindError(
      'BAD_DATASET',
      `the library ${library} has no labelled mesh; label some with serve or index`,
    );
  return meshes.map(({ path, label, values, extents }) => ({ path, label: label as string, values, extents }));
}

/** The meshes that must still be read, and the examples that libraries hold ready, with one spelling for each class. */
export async function listTrainingSet(
  dataset: Dataset,
  recipe: Recipe,
  options: DatasetOptions,
): Promise<Listing & { stored: Example[] }> {
  const { libraries, others } = await splitLibraries<unknown>([dataset].flat());
  if (libraries.length === 0) return { ...(await listDataset(dataset, options)), stored: [] };
  if (others.length === 0 && ([options.labels ?? []].flat().length > 0 || options.depth !== undefined))
    throw new MeshkindError('BAD_OPTION', 'a library brings its own labels; leave out labels and depth');
  const held = (await Promise.all(libraries.map((library) => labelledIn(library, recipe)))).flat();
  const spellings = new Map(held.toReversed().map(({ label }) => [keyOf(label), label]));
  const stored = held.map((example) => ({ ...example, label: spellings.get(keyOf(example.label)) as string }));
  const known = [...spellings.values()];
  const listing =
    others.length > 0 ? await listDataset(others as Dataset, options, known) : { items: [], strays: [], notes: [] };
  return { ...listing, stored };
}
