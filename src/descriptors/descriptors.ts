import { sum } from '../base/arrays.js';
import type { CleanMesh } from '../mesh/clean.js';
import type { Vector } from '../mesh/mesh.js';
import { blockLengths, FINGERPRINT_DEFAULTS, fingerprint, hasKnownBlocks } from './fingerprint.js';

export type Values = Int8Array | Float32Array;

/** A descriptor's numbers for one mesh, and beside them its size. */
export interface Description {
  values: Values;
  /** The standard deviations of the surface along its principal axes, largest first, in the file's units. */
  extents: Vector;
}

interface Descriptor<Settings> {
  /** Raise this when the same mesh would give other values: it is part of the cache key. */
  version: number;
  defaults: Settings;
  /** The shape of one mesh's values. */
  shape(settings: Settings): number[];
  /** Whether this release can compute what a model's settings ask for. */
  supports(settings: Settings): boolean;
  compute(mesh: CleanMesh, settings: Settings): Values;
}

const descriptor = <Settings>(entry: Descriptor<Settings>) => entry;

const DESCRIPTORS = {
  fingerprint: descriptor({
    version: 1,
    defaults: FINGERPRINT_DEFAULTS,
    shape: (settings) => [sum(blockLengths(settings))],
    supports: hasKnownBlocks,
    compute: (mesh, settings) => fingerprint(mesh, settings),
  }),
};

export type DescriptorName = keyof typeof DESCRIPTORS;
export const DESCRIPTOR_NAMES = Object.keys(DESCRIPTORS) as DescriptorName[];

/** All that decides a mesh's values. A model stores its recipe. */
export interface Recipe<Settings = object> {
  descriptor: DescriptorName;
  version: number;
  settings: Settings;
}

function entryOf(recipe: Recipe): Descriptor<object> {
  return DESCRIPTORS[recipe.descriptor];
}

export function defaultRecipe<Name extends DescriptorName>(name: Name): Recipe<(typeof DESCRIPTORS)[Name]['defaults']> {
  return { descriptor: name, version: DESCRIPTORS[name].version, settings: DESCRIPTORS[name].defaults };
}

export function supportsRecipe(recipe: Recipe): boolean {
  return (
    DESCRIPTOR_NAMES.includes(recipe.descriptor) &&
    entryOf(recipe).version === recipe.version &&
    entryOf(recipe).supports(recipe.settings)
  );
}

export function shapeOf(recipe: Recipe): number[] {
  return entryOf(recipe).shape(recipe.settings);
}

export function describeMesh(mesh: CleanMesh, recipe: Recipe): Description {
  return { values: entryOf(recipe).compute(mesh, recipe.settings), extents: mesh.moments.extents };
}
