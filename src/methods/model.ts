import type { Recipe } from '../descriptors/descriptors.js';
import type { Findings, Learned } from './method.js';
import type { MethodName } from './methods.js';
import type { SizeGroup, SizeMode } from './size.js';
import type { MixedUnits } from './units.js';

/** What training found out about the classes. */
export interface TrainingSummary extends Findings {
  /** The meshes given, and how many of them were exact copies of another in their class, which count once. */
  meshes: number;
  copies: number;
  /** How many one-sided scans, simulated or real, it learned from. Absent if none. */
  scans?: number;
  /** The meshes given for each class. Older models lack it. */
  classCounts?: number[];
  /** The accuracy on training meshes, each left out of the fit with its copies; null if no class has two shapes. */
  heldOutAccuracy: number | null;
  /** Groups of classes among which size helps to decide. */
  sizeDecides: string[][];
  /** Classes whose sizes fall into two heaps, one unit apart. Older models lack it. */
  mixedUnits?: MixedUnits[];
  /** Groups of classes that the model cannot tell apart. */
  indistinguishable: string[][];
  /** Classes with one mesh, or only copies of one. */
  singleMeshClasses: string[];
}

/** A trained classifier: plain data, with no mesh in it. Only `method`, `classes` and `summary` are public. */
export interface Model {
  method: MethodName;
  classes: string[];
  summary: TrainingSummary;
  options: { seed: number; size: SizeMode };
  recipe: Recipe;
  learned: Learned;
  references: { path: string; label: number }[];
  /** What multiplies the scores before the softmax. */
  sharpness: number;
  sizeGroups: SizeGroup[];
}
