// Low, "3D object classification using shape distributions and deep learning".

import { membersByClass } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { seededRandom } from '../../base/random.js';
import { readValues, recipeOf } from '../../descriptors/descriptors.js';
import { initialWeights, type NetworkSpec, planOf, type Weights } from '../../learn/network/architecture.js';
import { checkMemory } from '../../learn/network/memory.js';
import type { Device, NetworkRuntime } from '../../learn/network/runtime.js';
import { type Snapshot, trainNetwork } from '../../learn/network/training.js';
import type { Host, Method, TrainingSet } from '../method.js';
import { consultReferences, fitReferences, mapQueries, type ReferenceSet } from '../references.js';
import { decodeCheckpoint, encodeCheckpoint, trainingKey } from './checkpoint.js';
import { CODE_LENGTH, histogramCodes, ownHistogram, splitForValidation, standardisation } from './histograms.js';
import { networkScores } from './scores.js';
import { DEFAULT_DEVICE, NETWORK_OPTIONS, type NetworkSettings, networkSettings, networkSpec } from './settings.js';

/** The tensors hold the network's weights too, by their names. */
export type NetworkState = ReferenceSet & { settings: NetworkSettings & { spec: NetworkSpec } };

/** The training meshes' histograms then take 4 GB. */
const TRAINING_LIMIT = 100_000;
/** About the squared distance between the codes of two samplings of one shape. */
const CODE_NOISE = 300;
/** How much of each class's head start from its size is taken back. At 1 all classes weigh the same. */
const BALANCING = 0.75;

export function weightsOf(state: NetworkState): Weights {
  return state.tensors as object as Weights;
}

function runtimeOf({ openRuntime }: Host, device: Device = DEFAULT_DEVICE): Promise<NetworkRuntime> {
  if (!openRuntime) throw new MeshkindError('NO_RUNTIME', 'aad-cnn needs a network runtime, and none was given');
  return openRuntime(device);
}

/** Where to start from, and how to record each epoch. */
async function checkpointing(
  values: Float32Array[],
  { labels, seed }: TrainingSet,
  settings: NetworkSettings,
  { checkpoint, onWarning }: Host,
) {
  if (!checkpoint) return {};
  // The cap on epochs is left out, so that a stopped run can go on under another.
  const key = await trainingKey(values, { labels, seed, ...settings, epochs: 0 });
  const file = await checkpoint.load();
  const saved = file && (await decodeCheckpoint(key, file));
  if (saved) onWarning?.(`Resuming from the checkpoint of epoch ${saved.history.length}.`);
  return { saved, onEpoch: async (snapshot: Snapshot) => checkpoint.save(await encodeCheckpoint(key, snapshot)) };
}

export const aadCnnMethod: Method<NetworkState> = {
  trainingLimit: TRAINING_LIMIT,
  options: NETWORK_OPTIONS,

  recipe(options) {
    const { copies, stretch: amount, literal } = networkSettings(options);
    const recipe = recipeOf('aad', options);
    return {
      ...recipe,
      settings: {
        ...recipe.settings,
        stretched: { copies, amount, seed: options.seed ?? 0, axes: literal ? 'file' : 'walls' },
      },
    };
  },

  async prepare(options, classCount, host) {
    const { availableBytes } = await runtimeOf(host, options.device);
    checkMemory(networkSpec(options, classCount), networkSettings(options).batchSize, availableBytes);
  },

  async fit(set, host) {
    const { options, labels, classCount, seed } = set;
    const values = set.described.map((mesh) => readValues(mesh) as Float32Array);
    const settings = networkSettings(options);
    const spec = networkSpec(options, classCount);
    const random = seededRandom(seed);
    const { training, validation, rows } = splitForValidation(values, set, spec, settings.validation, random);
    const { saved, onEpoch } = await checkpointing(values, set, settings, host);
    const runtime = await runtimeOf(host, options.device);
    const { weights, history, scores } = await trainNetwork(runtime, {
      spec,
      settings: { ...settings, batchSize: Math.min(settings.batchSize, training.labels.length) },
      training,
      validation,
      seed,
      start: saved ?? {
        history: [],
        state: { ...initialWeights(spec, random), ...standardisation(training.histograms, spec.roots) },
      },
      onEpoch,
      onStep(progress) {
        host.signal?.throwIfAborted();
        host.onProgress?.(progress);
      },
    });

    const shifts = membersByClass(labels, classCount).map(({ length }) =>
      settings.literal ? 0 : -BALANCING * Math.log((length * classCount) / labels.length),
    );
    const lastBias = `${planOf(spec).dense.at(-1)?.name}.bias`;
    weights[lastBias] = weights[lastBias].map((bias, label) => bias + shifts[label]);
    const codes = {
      rows: values.map((histogram) => histogramCodes(histogram, spec)),
      blocks: [CODE_LENGTH],
      leastSpread: CODE_NOISE,
    };
    const { referenceSet, order } = await fitReferences(codes, set, host);
    return {
      learned: {
        settings: { ...referenceSet.settings, ...settings, spec },
        tensors: { ...weights, ...referenceSet.tensors },
      },
      recipe: recipeOf('aad', options),
      references: order,
      heldOut: rows.map((row, index) => ({ row, scores: scores[index].map((score, label) => score + shifts[label]) })),
      findings: { training: { device: runtime.device, epochs: history } },
    };
  },

  async predict(learned, queries, host) {
    const { spec } = learned.settings;
    const values = queries.map((query) => query.values as Float32Array);
    const { references, labels, votes, ...weights } = learned.tensors;
    // Copies, since a view would carry a training mesh's stretched histograms to its thread too.
    const histograms = values.map((histogram) => ownHistogram(histogram, spec).slice());
    const scores = await networkScores({ spec, weights, histograms }, host);
    const referenceSet = { settings: learned.settings, tensors: { references, labels, votes } };
    const found = await mapQueries(
      consultReferences,
      referenceSet,
      values.map((histogram) => histogramCodes(histogram, spec)),
      host,
    );
    return found.map((entry, query) => ({ ...entry, scores: scores[query] }));
  },
};
