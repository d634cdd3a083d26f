import { sum } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import type { CleanMesh } from '../mesh/clean.js';
import type { Vector } from '../mesh/mesh.js';
import { scaled } from '../mesh/vector.js';
import type { CleanCloud } from '../points/clean-cloud.js';
import { AAD_OPTIONS, aad, aadSettings, cloudAad, d2Settings } from './aad.js';
import { blockLengths, cloudFingerprint, FINGERPRINT_DEFAULTS, fingerprint, hasKnownBlocks } from './fingerprint.js';
import type { DescriptorOptions } from './options.js';
import { geodesicPatches, PATCH_OPTIONS, patchColumns, patchSettings } from './patches.js';

export type Values = Int8Array | Float32Array;

/** A descriptor's numbers for one mesh, and beside them its size. */
export interface Description {
  values: Values;
  /** The standard deviations of the surface along its principal axes, largest first, in millimetres. */
  extents: Vector;
  /** There for a cloud that looks like a scan from one side. */
  oneSided?: true;
  /** Simulated scans of a mesh, where the recipe asks for them. */
  scans?: StoredDescription[];
}

export interface ValuesOnDisk {
  length: number;
  read(start?: number, end?: number): Values;
}

/** In a large run, most values wait on disk. */
export interface StoredDescription extends Omit<Description, 'values'> {
  values: Values | ValuesOnDisk;
}

/** It may read from disk, and keeps nothing. */
export function readValues({ values }: Pick<StoredDescription, 'values'>): Values {
  return ArrayBuffer.isView(values) ? values : values.read();
}

/** The length of the extents, in millimetres. */
export function sizeOf({ extents }: Pick<Description, 'extents'>): number {
  return Math.hypot(...extents);
}

interface Descriptor<Settings> {
  /** Raise this when the same mesh would give other values: it is part of the cache key. */
  version: number;
  options: readonly (keyof DescriptorOptions)[];
  /** Checks the options, and fills in the rest. */
  settings(options: DescriptorOptions): Settings;
  /** The shape of one row. A mesh has one row, or one for each of its features. */
  shape(settings: Settings): number[];
  /** The names of a row's first values, where they are of another kind than the rest. */
  leadingColumns?: string[];
  /** Whether this release can compute what a model's settings ask for. */
  supports?(settings: Settings): boolean;
  compute(mesh: CleanMesh, settings: Settings): Values;
  /** Absent where faces are needed. */
  computeForCloud?(cloud: CleanCloud, settings: Settings): Values;
}

export type DescriptorName = 'fingerprint' | 'aad' | 'd2' | 'patches';

const descriptor = <Settings extends object>(entry: Descriptor<Settings>): Descriptor<object> => entry;

const DESCRIPTORS: Record<DescriptorName, Descriptor<object>> = {
  fingerprint: descriptor({
    version: 1,
    options: [],
    settings: () => FINGERPRINT_DEFAULTS,
    shape: (settings) => [sum(blockLengths(settings))],
    supports: hasKnownBlocks,
    compute: (mesh, settings) => fingerprint(mesh, settings),
    computeForCloud: (cloud, settings) => cloudFingerprint(cloud, settings),
  }),
  aad: descriptor({
    version: 1,
    options: AAD_OPTIONS,
    settings: aadSettings,
    shape: ({ bins }) => bins,
    compute: aad,
    computeForCloud: cloudAad,
  }),
  d2: descriptor({
    version: 1,
    options: AAD_OPTIONS,
    settings: d2Settings,
    shape: ({ bins }) => [bins[0]],
    compute: aad,
    computeForCloud: cloudAad,
  }),
  patches: descriptor({
    version: 1,
    options: PATCH_OPTIONS,
    settings: patchSettings,
    shape: (settings) => [patchColumns(settings)],
    leadingColumns: ['x', 'y', 'z'],
    compute: geodesicPatches,
  }),
};

export const DESCRIPTOR_NAMES = Object.keys(DESCRIPTORS) as DescriptorName[];

/** The options that each descriptor takes. */
export const DESCRIPTOR_OPTIONS = Object.fromEntries(DESCRIPTOR_NAMES.map((name) => [name, DESCRIPTORS[name].options]));

/** All that decides a mesh's values. A model stores its recipe. */
export interface Recipe {
  descriptor: DescriptorName;
  version: number;
  settings: object;
  /** How many scans of each mesh to simulate, for training. */
  scans?: number;
  /** With this, a cloud that may or may not be one-sided is taken for a scan. */
  expectsScans?: true;
}

export function recipeOf(name: DescriptorName, options: DescriptorOptions = {}): Recipe {
  return { descriptor: name, version: DESCRIPTORS[name].version, settings: DESCRIPTORS[name].settings(options) };
}

/** What search, libraries and the default method describe meshes by. */
export const FINGERPRINT_RECIPE = recipeOf('fingerprint');

export function supportsRecipe({ descriptor: name, version, settings }: Recipe): boolean {
  return (
    DESCRIPTOR_NAMES.includes(name) &&
    DESCRIPTORS[name].version === version &&
    DESCRIPTORS[name].supports?.(settings) !== false
  );
}

export function rowLayout({ descriptor: name, settings }: Recipe): { shape: number[]; leadingColumns: string[] } {
  return { shape: DESCRIPTORS[name].shape(settings), leadingColumns: DESCRIPTORS[name].leadingColumns ?? [] };
}

export function describeMesh(mesh: CleanMesh, recipe: Recipe): Description {
  return { values: DESCRIPTORS[recipe.descriptor].compute(mesh, recipe.settings), extents: mesh.moments.extents };
}

export function describeCloud(cloud: CleanCloud, { descriptor: name, settings }: Recipe): Description {
  const values = DESCRIPTORS[name].computeForCloud?.(cloud, settings);
  if (!values)
    throw new MeshkindError(
      'NO_SURFACE',
      'this is a point cloud, and geodesic patches, as the bof methods use, need faces; use another method',
    );
  return { values, extents: cloud.moments.extents, ...(cloud.isOneSided && { oneSided: true }) };
}

/** The description of a mesh whose unit of length is this many millimetres. */
export function scaledDescription({ values, extents, oneSided, scans }: Description, millimetres: number): Description {
  return {
    values,
    extents: scaled(extents, millimetres),
    ...(oneSided && { oneSided }),
    ...(scans && { scans: scans.map((scan) => ({ ...scan, extents: scaled(scan.extents, millimetres) })) }),
  };
}
