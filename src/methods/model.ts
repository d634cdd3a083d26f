import type { Recipe } from '../descriptors/descriptors.js';

import type { Findings, Learned } from './method.js';
import type { MethodName } from './methods.js';
import type { SizeGroup, SizeMode } from './size.js';

/** What training found out about the classes. */
export interface TrainingSummary extends Findings {
  /** The meshes given, and how many of them were exact copies of another in their class, which count once. */
  meshes: number;
  copies: number;
  /** The accuracy on training meshes that were each left out of the fit; null if no class has two meshes. */
  heldOutAccuracy: number | null;
  /** Groups of classes among which size helps to decide. */
  sizeDecides: string[][];
  /** Groups of classes that the model cannot tell apart. */
  indistinguishable: string[][];
  /** Classes with only one distinct mesh. */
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
