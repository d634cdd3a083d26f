import type { Executor } from '../base/executor.js';
import type { Recipe, Values } from '../descriptors/descriptors.js';
import type { Neighbourhood } from '../learn/neighbours.js';
import type { Signs } from '../learn/novelty.js';

export type Tensor = Int8Array | Int32Array | Float32Array;

/** What a method learned, as data only. */
export interface Learned {
  settings: object;
  tensors: Record<string, Tensor>;
}

export interface Scored extends Signs {
  /** One for each class; higher is likelier. */
  scores: number[];
}

export interface Prediction extends Scored, Neighbourhood {}

export interface TrainingSet {
  recipe: Recipe;
  values: Values[];
  labels: number[];
  classCount: number;
  seed: number;
}

export interface Fitted<State extends Learned = Learned> {
  learned: State;
  /** The training rows that the method keeps, in the order in which `nearest` numbers them. */
  references: number[];
  /** Training rows, each scored by a fit that did not see it. Calibration and `unknown` are set from these. */
  heldOut: (Scored & { row: number })[];
}

/** A descriptor and a learner. Probabilities, `unknown` and size are added around every method alike. */
export interface Method<State extends Learned = Learned> {
  /** The most meshes that it trains on. */
  trainingLimit: number;
  recipe(): Recipe;
  fit(set: TrainingSet, executor: Executor): Promise<Fitted<State>>;
  predict(learned: State, values: Values[], executor: Executor): Promise<Prediction[]>;
}
