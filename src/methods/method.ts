import type { Executor } from '../base/executor.js';
import type { Progress } from '../base/progress.js';
import type { Description, Recipe, StoredDescription } from '../descriptors/descriptors.js';
import type { CollectionSpace, SpacePosition } from '../learn/collection-space.js';
import type { DistanceTable } from '../learn/distance-table.js';
import type { Near } from '../learn/neighbours.js';
import type { Device, NetworkRuntime } from '../learn/network/runtime.js';
import type { Epoch } from '../learn/network/schedule.js';
import type { GroupedLabels } from '../learn/sampling.js';
import type { NetworkOptions } from './aad-cnn/settings.js';
import type { BofOptions } from './bof/settings.js';
import type { FingerprintOptions } from './fingerprint/settings.js';

export type Tensor = Int8Array | Int32Array | Float32Array;

/** What a method learned, as data only. */
export interface Learned {
  settings: object;
  tensors: Record<string, Tensor>;
}

export interface Prediction {
  /** One for each class; higher is likelier. */
  scores: number[];
  /** Above 0 for a shape that is unlike the training meshes. */
  strangeness: number;
  /** From a model too small to rely on that alone: the chance that the shape is of none of its classes. */
  strangerChance?: number;
  nearest: Near[];
}

export interface MethodOptions extends FingerprintOptions, BofOptions, NetworkOptions {
  /** Drives every random choice. Default: 0. */
  seed?: number;
}

export interface CheckpointStore {
  load(): Promise<Uint8Array | undefined>;
  save(bytes: Uint8Array): Promise<void>;
}

/** What the platform lends a method. Only networks need more than the cores. */
export interface Host extends Executor {
  /** For work that is over before other threads could start. */
  ownThread?: Executor;
  openRuntime?(device: Device): Promise<NetworkRuntime>;
  checkpoint?: CheckpointStore;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  onWarning?(message: string): void;
}

/** What a method has to say about its own fit. */
export interface Findings {
  /** The `bof` methods: the chosen alphabet and cost, and the least error inside the training set at each size. */
  alphabet?: { size: number; cost: number | null; errors: { size: number; error: number }[] };
  /** `aad-cnn`: where it trained, and each epoch's losses. */
  training?: { device: string; epochs: Epoch[] };
}

/** A described mesh, with what saves time if it is known: its place in the model's collection, and in a table. */
export type Placed<Mesh = StoredDescription> = Mesh & {
  placement?: SpacePosition;
  tabled?: { table: DistanceTable; row: number };
};

export interface TrainingSet extends GroupedLabels {
  options: MethodOptions;
  recipe: Recipe;
  described: Placed[];
  /** That of the labelled and unlabelled meshes together, for a method that learns from those. */
  space?: CollectionSpace;
  seed: number;
}

export interface Fitted<State extends Learned = Learned> {
  learned: State;
  /** The training rows that the method keeps, in the order in which `nearest` numbers them. */
  references: number[];
  /** Training rows, each scored by a fit that saw neither it nor a copy. Calibration and the use of size are set from these. */
  heldOut: { row: number; scores: number[] }[];
  /** The sharpness that such scores usually calibrate to, which stands in for held-out scores where there are few. */
  usualSharpness?: number;
  findings?: Findings;
  /** How to describe a mesh for this fit, if not as its training meshes were. */
  recipe?: Recipe;
}

/** A descriptor and a learner. Probabilities and size are added around every method alike. */
export interface Method<State extends Learned = Learned> {
  /** The most meshes that it trains on. */
  trainingLimit: number;
  options: readonly (keyof MethodOptions)[];
  /** Fits with up to this many pairs of training meshes in all are done on one thread before others could start. */
  quickPairs?: number;
  /** Checks the options, and says how meshes are to be described. */
  recipe(options: MethodOptions): Recipe;
  /** Refuses, before any mesh is read, what the host cannot do. A method that has this needs the host itself to fit. */
  prepare?(options: MethodOptions, classCount: number, host: Host): Promise<void>;
  /** The distances among meshes that several fits and their tests will draw from. */
  tabulate?(described: StoredDescription[], executor: Executor): Promise<DistanceTable>;
  fit(set: TrainingSet, host: Host): Promise<Fitted<State>>;
  predict(learned: State, queries: Placed<Description>[], host: Host): Promise<Prediction[]>;
}
