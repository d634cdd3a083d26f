import { argMax, mean, membersByClass, pick } from '../base/arrays.js';
import { checkChoice, checkInteger, checkOptionsApply, MeshkindError } from '../base/errors.js';

import { type Recipe, readValues, type StoredDescription } from '../descriptors/descriptors.js';
import { fitSharpness, softmax } from '../learn/calibration.js';

import { confusedPairs, groupPairs } from './confusion.js';
import type { Host, MethodOptions } from './method.js';
import { DEFAULT_METHOD, METHOD_NAMES, METHOD_OPTIONS, type MethodName, methodNamed } from './methods.js';
import type { Model } from './model.js';
import { fitSize, SIZE_MODES, type SizeMode, weighBySize } from './size.js';

export interface Example extends StoredDescription {
  path: string;
  label: string;
}

export interface FitOptions extends MethodOptions {
  /** Default: `fingerprint`. */
  method?: MethodName;
  /** `auto`, the default, uses size only between classes that shape cannot tell apart and size can. */
  size?: SizeMode;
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

export function singleMeshClasses(examples: { label: string }[]): string[] {
  const classes = sortedClasses(examples);
  const members = membersByClass(classNumbers(examples, classes), classes.length);
  return classes.filter((_, label) => members[label].length === 1);
}

/** Checks the options, and gives the recipe by which the training meshes must be described. */
export function trainingRecipe(options: FitOptions): Recipe {
  const { method = DEFAULT_METHOD, size, seed } = options;
  checkChoice('method', method, METHOD_NAMES);
  checkChoice('size', size, SIZE_MODES);
  checkInteger('seed', seed, 0);
  checkOptionsApply(options, METHOD_OPTIONS, method);
  return methodNamed(method).recipe(options);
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
  const { trainingLimit, prepare } = methodNamed(options.method);
  if (examples.length > trainingLimit || classes.length > CLASS_LIMIT) {
    const limits = `${trainingLimit} meshes and ${CLASS_LIMIT} classes`;
    throw new MeshkindError(
      'TOO_LARGE',
      `training takes at most ${limits}, not ${examples.length} and ${classes.length}; train on a part`,
    );
  }
  await prepare?.(options, classes.length, host);
}

/** A copy left out would be recognised by its twin, and make the model too sure of itself. */
function withoutCopies(examples: Example[]): Example[] {
  const firsts = new Map<string, Example>();
  return examples.filter((example) => {
    const key = `${example.extents} ${example.label}`;
    const first = firsts.get(key);
    if (!first) return firsts.set(key, example);
    const values = readValues(example);
    return readValues(first).some((value, index) => value !== values[index]);
  });
}

/** Fits a model to examples that were described by `trainingRecipe(options)`. */
export async function fitModel(given: Example[], options: FitOptions, host: Host): Promise<Model> {
  const { method = DEFAULT_METHOD, size = options.preset === 'paper' ? 'ignore' : 'auto', seed = 0 } = options;
  await checkTrainingSet(given, options, host);
  const recipe = trainingRecipe(options);
  const examples = withoutCopies(given);
  const classes = sortedClasses(examples);
  const classCount = classes.length;
  const labels = classNumbers(examples, classes);
  const members = membersByClass(labels, classCount);

  const fitted = await methodNamed(method).fit(
    { options, recipe, described: examples, labels, classCount, seed },
    host,
  );

  // A class's only mesh cannot be recognised once it is left out, which says nothing about the model.
  const heldOut = fitted.heldOut.filter(({ row }) => members[labels[row]].length > 1);
  const truths = heldOut.map(({ row }) => labels[row]);
  const sharpness = fitSharpness(
    heldOut.map(({ scores }) => scores),
    truths,
  );
  const probabilities = heldOut.map(({ scores }) => softmax(scores, sharpness));
  const extents = members.map((rows) => rows.map((row) => examples[row].extents));
  const { groups, unresolved } = fitSize(size, extents, confusedPairs(probabilities, truths, classCount));
  const hits = heldOut.map(({ row }, index) =>
    Number(argMax(weighBySize(probabilities[index], groups, examples[row].extents)) === labels[row]),
  );

  return {
    method,
    classes,
    summary: {
      meshes: given.length,
      copies: given.length - examples.length,
      heldOutAccuracy: hits.length > 0 ? mean(hits) : null,
      sizeDecides: groups.map((group) => group.map(({ label }) => classes[label])),
      indistinguishable: groupPairs(unresolved).map((group) => pick(classes, group)),
      singleMeshClasses: singleMeshClasses(examples),
      ...fitted.findings,
    },
    options: { seed, size },
    recipe: fitted.recipe ?? recipe,
    learned: fitted.learned,
    references: fitted.references.map((row) => ({ path: examples[row].path, label: labels[row] })),
    sharpness,

    sizeGroups: groups,
  };
}

/** The fitting options alone: plain data, which can cross to another thread. */
export function fitOptionsOf(options: FitOptions): FitOptions {
  const names = ['method', 'size', 'seed', ...Object.values(METHOD_OPTIONS).flat()];
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => names.includes(name) && value !== undefined),
  );
}
