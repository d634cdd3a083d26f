import { argMax, mean, membersByClass, pick, sum } from '../base/arrays.js';
import { checkChoice, checkInteger, checkOptionsApply, MeshkindError } from '../base/errors.js';
import { type Recipe, readValues } from '../descriptors/descriptors.js';
import { fitSharpness, softmax, steadiedSharpness } from '../learn/calibration.js';
import type { CollectionSpace } from '../learn/collection-space.js';
import { distinctCounts, type GroupedLabels } from '../learn/sampling.js';
import type { MeshName } from '../mesh/names.js';
import { confusedPairs, groupPairs, pairsOfOneShape } from './confusion.js';
import type { Host, MethodOptions, Placed } from './method.js';
import { DEFAULT_METHOD, METHOD_NAMES, type MethodName, methodNamed, methodOptions } from './methods.js';
import type { Model } from './model.js';
import { SCANS_A_MESH, scanCount, withScans } from './scans.js';
import { DEFAULT_SIZE_MODE, fitSize, groupsWithout, SIZE_MODES, type SizeMode, weighBySize } from './size.js';
import { inUsualUnit, mixedUnitsOf } from './units.js';

export interface Example extends Placed, MeshName {
  label: string;
  /** From `groupCopies`. Meshes with one number are held out together. Without it, a mesh counts as unlike all others. */
  copyGroup?: number;
  /** Whether it is a simulated scan of the mesh that it is named for. */
  simulated?: true;
}

export interface FitOptions extends MethodOptions {
  /** Default: `fingerprint`. */
  method?: MethodName;
  /** `auto`, the default, uses size only between classes that shape cannot tell apart and size can. */
  size?: SizeMode;
  /** Also learn from simulated one-sided, noisy depth scans of each mesh. */
  scans?: boolean;
}

/** Scores, weights and the confusion matrix all grow with the number of classes. */
const CLASS_LIMIT = 2000;

export function sortedClasses(examples: { label: string }[]): string[] {
  return [...new Set(examples.map(({ label }) => label))].sort();
}

export function classNumbers(examples: { label: string }[], classes: string[]): number[] {
  const numbers = new Map(classes.map((name, label) => [name, label]));
  return examples.map(({ label }) => numbers.get(label) ?? -1);
}

type Classed = Pick<Example, 'label' | 'copyGroup'>;

export function groupedLabels(examples: Classed[], classes = sortedClasses(examples)): GroupedLabels {
  return {
    labels: classNumbers(examples, classes),
    classCount: classes.length,
    groups: examples.map(({ copyGroup }, row) => copyGroup ?? -1 - row),
  };
}

/** The classes that have one mesh, or only copies of one. */
export function singleMeshClasses(examples: Classed[]): string[] {
  const classes = sortedClasses(examples);
  const counts = distinctCounts(groupedLabels(examples, classes));
  return classes.filter((_, label) => counts[label] === 1);
}

/** Checks the options, and gives the recipe by which the training meshes must be described. */
export async function trainingRecipe(options: FitOptions): Promise<Recipe> {
  const { method = DEFAULT_METHOD, size, seed } = options;
  checkChoice('method', method, METHOD_NAMES);
  checkChoice('size', size, SIZE_MODES);
  checkInteger('seed', seed, 0);
  checkOptionsApply(options, await methodOptions(), method);
  const recipe = (await methodNamed(method)).recipe(options);
  if (!options.scans) return recipe;
  if (recipe.descriptor === 'patches')
    throw new MeshkindError(
      'BAD_OPTION',
      `${method} needs faces, and a scan has none; leave out scans, or use another method`,
    );
  return { ...recipe, scans: SCANS_A_MESH.most, expectsScans: true };
}

/** Refuses a training set that cannot work. It needs only labels, so it can run before any mesh is read. */
export async function checkTrainingSet(examples: { label: string }[], options: FitOptions, host: Host): Promise<void> {
  const classes = sortedClasses(examples);
  if (classes.length < 2) {
    const found = classes.length === 0 ? 'none has' : `only "${classes[0]}" has`;
    throw new MeshkindError(
      'BAD_DATASET',
      `training needs two classes with readable meshes, and ${found} any; give each class a folder`,
    );
  }
  const { trainingLimit, prepare } = await methodNamed(options.method);
  if (examples.length > trainingLimit || classes.length > CLASS_LIMIT) {
    const limits = `${trainingLimit} meshes and ${CLASS_LIMIT} classes`;
    throw new MeshkindError(
      'TOO_LARGE',
      `training takes at most ${limits}, not ${examples.length} and ${classes.length}; train on a part`,
    );
  }
  await prepare?.(options, classes.length, host);
}

/** The host for fits to training sets of these sizes. */
export async function hostForSizes(sizes: number[], { method }: FitOptions, host: Host): Promise<Host> {
  const { quickPairs = 0 } = await methodNamed(method);
  return sum(sizes.map((size) => size ** 2)) <= quickPairs ? { ...host, ...host.ownThread } : host;
}

/** The very same description under one label adds nothing. */
function withoutRepeats(examples: Example[]): Example[] {
  const firsts = new Map<string, Example>();
  return examples.filter((example) => {
    const key = `${example.extents} ${example.label}`;
    const first = firsts.get(key);
    if (!first) {
      firsts.set(key, example);
      return true;
    }
    const values = readValues(example);
    return readValues(first).some((value, index) => value !== values[index]);
  });
}

/** Fits a model to examples that were described by `trainingRecipe(options)`, and to the `space` of their collection. */
export async function fitModel(
  given: Example[],
  options: FitOptions,
  host: Host,
  space?: CollectionSpace,
): Promise<Model> {
  const {
    method = DEFAULT_METHOD,
    size = options.preset === 'paper' ? 'ignore' : DEFAULT_SIZE_MODE,
    seed = 0,
  } = options;
  await checkTrainingSet(given, options, host);
  const recipe = await trainingRecipe({ ...options, scans: false });
  const distinct = withoutRepeats(given);
  const examples = withScans(distinct);
  const classes = sortedClasses(examples);
  const set = groupedLabels(examples, classes);
  const { labels, classCount } = set;
  const members = membersByClass(labels, classCount);

  const fitted = await (await methodNamed(method)).fit(
    { ...set, options, recipe, described: examples, seed, space },
    await hostForSizes([examples.length], options, host),
  );

  // A class's only shape cannot be recognised once it is left out, which says nothing about the model.
  const shapeCounts = distinctCounts(set);
  const heldOut = fitted.heldOut.filter(({ row }) => shapeCounts[labels[row]] > 1);
  const truths = heldOut.map(({ row }) => labels[row]);
  const scores = heldOut.map((entry) => entry.scores);
  const sharpness = steadiedSharpness(fitSharpness(scores, truths), truths.length, fitted.usualSharpness);
  const probabilities = scores.map((row) => softmax(row, sharpness));
  const sizes = members.map((rows) =>
    inUsualUnit(rows.map((row) => ({ extents: examples[row].extents, group: set.groups[row] }))),
  );
  const confused = [...confusedPairs(probabilities, truths, classCount), ...pairsOfOneShape(set)];
  const { groups, unresolved } = fitSize(size, sizes, confused);
  const hits = heldOut.map(({ row }, index) => {
    const unaided = groupsWithout(groups, sizes, set.groups[row]);
    return Number(argMax(weighBySize(probabilities[index], unaided, examples[row].extents)) === labels[row]);
  });

  return {
    method,
    classes,
    summary: {
      meshes: given.length,
      classCounts: membersByClass(classNumbers(given, classes), classCount).map(({ length }) => length),
      copies: given.length - distinct.length,
      ...scanCount(examples),
      heldOutAccuracy: hits.length > 0 ? mean(hits) : null,
      sizeDecides: groups.map((group) => group.map(({ label }) => classes[label])),
      mixedUnits:
        size === 'ignore'
          ? []
          : members.flatMap((rows) => mixedUnitsOf(pick(examples, rows).filter(({ simulated }) => !simulated)) ?? []),
      indistinguishable: groupPairs(unresolved).map((group) => pick(classes, group)),
      singleMeshClasses: classes.filter((_, label) => shapeCounts[label] === 1),
      ...fitted.findings,
    },
    options: { seed, size },
    recipe: { ...(fitted.recipe ?? recipe), ...(options.scans && { expectsScans: true }) },
    learned: fitted.learned,
    references: fitted.references.map((row) => ({ path: examples[row].path, label: labels[row] })),
    sharpness,
    sizeGroups: groups,
  };
}

/** The fitting options alone: plain data, which can cross to another thread. */
export async function fitOptionsOf(options: FitOptions): Promise<FitOptions> {
  const names = ['method', 'size', 'seed', 'scans', ...Object.values(await methodOptions()).flat()];
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => names.includes(name) && value !== undefined),
  );
}
