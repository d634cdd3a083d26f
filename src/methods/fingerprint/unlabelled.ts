// Learns from unlabelled shapes too. A second kernel ridge regression works in the space of the whole collection, on
// the sum of two kernels: a Gaussian of the embeddings, and the cosine of the shapes' diffusions over its graph.
import { argMax, argMin, mean, pick, range, sum } from '../../base/arrays.js';
import type { Executor } from '../../base/executor.js';
import { readValues } from '../../descriptors/descriptors.js';
import { fitSharpness, logLoss } from '../../learn/calibration.js';
import { stackCodes } from '../../learn/codes.js';
import {
  type CollectionSpace,
  diffusionsOf,
  nodePlacement,
  type Placer,
  placeShapes,
  SPACE_STEPS,
  type SpacePosition,
} from '../../learn/collection-space.js';
import { diffuse } from '../../learn/diffusion.js';
import { createMatrix, type Matrix, padded, product, rowOf, toArrays, transposed } from '../../learn/matrix.js';
import { CODE_SCALE, cosines, EMBEDDING_LENGTH, embeddedCodes } from '../../learn/metric.js';
import { solveSmallRidge } from '../../learn/ridge.js';
import { sharedGroups } from '../../learn/sampling.js';
import type { Fitted, Placed, Prediction, TrainingSet } from '../method.js';

export interface CollectionTensors extends Placer, Pick<CollectionSpace, 'lengths'> {
  /** The embeddings of the reference set's sample, and a row of weights on them for each class. */
  sampleCodes: Int8Array;
  sampleWeights: Float32Array;
  /** A row of class scores for each node: the diffusion kernel's part of the sum, before it is divided by `lengths`. */
  nodeScores: Float32Array;
  /** For each class, the mean embedding of the nodes that it wins, which says more than its few examples do. */
  centroids: Float32Array;
}

type KernelTensors = Omit<CollectionTensors, 'centroids'>;

const RIDGE = 0.1;
/** At this many examples a class, the collection and the labelled meshes alone count the same. */
const EVEN_EXAMPLES = 10;
/** Held-out scores move the collection's share only for this much less log loss in all, which luck seldom gives. */
const LEAST_GAIN = 6;
/** A kernel value of 0 has no log. */
const LEAST_KERNEL = 1e-6;
const LEAST_LEVEL = 0.03;
/** Beside the kernels' scores at 1. */
const CENTROID_WEIGHT = 2;

/**
 * A logistic regression for whether a shape is a stranger, fitted on collections in which some kinds had labels. Its
 * terms are the log odds without the collection, the root of the score that came over the graph, and the log of the
 * graph's size, since paths reach less far in a large one.
 */
const STRANGER_WEIGHTS = { constant: 13.9, alone: 0.59, linked: -8, nodes: -1.38 };
/** The ranges that the fit saw. */
const SUREST = 12;
const FEWEST_NODES = 100;

async function placementsOf(placer: Placer, meshes: Placed[], executor: Executor): Promise<SpacePosition[]> {
  const unplaced = meshes.filter(({ placement }) => !placement).map((mesh) => readValues(mesh) as Int8Array);
  const found = unplaced.length > 0 ? await placeShapes(placer, unplaced, executor) : [];
  let next = 0;
  return meshes.map(({ placement }) => placement ?? found[next++]);
}

const codesOf = (placements: SpacePosition[]) =>
  stackCodes(
    placements.map(({ code }) => code),
    [EMBEDDING_LENGTH],
  );

function gaussian(placements: SpacePosition[], sampleCodes: Int8Array): Matrix {
  const kernel = cosines(codesOf(placements), embeddedCodes(sampleCodes));
  const { data } = kernel;
  for (let at = 0; at < data.length; at++) data[at] = Math.exp(data[at] - 1);
  return kernel;
}

/** Each shape's class scores, and the part of them that came over the graph. */
function kernelScores({ sampleCodes, sampleWeights, nodeScores, lengths }: KernelTensors, placements: SpacePosition[]) {
  const classCount = nodeScores.length / lengths.length;
  const weights = createMatrix(classCount, sampleWeights.length / classCount, sampleWeights);
  const near = product(gaussian(placements, sampleCodes), weights);
  return placements.map(({ nodes, weights: seed }, row) => {
    // Neighbours' diffusions point nearly the same way, so their lengths add up.
    const length = sum(nodes.map((node, place) => seed[place] * lengths[node]));
    const linked = range(classCount).fill(0);
    for (const [place, node] of nodes.entries())
      for (let label = 0; label < classCount; label++)
        linked[label] += (seed[place] * nodeScores[node * classCount + label]) / length;
    return { linked, scores: linked.map((score, label) => (score + near.data[row * classCount + label]) / 2) };
  });
}

/** A node counts by its score, so that kinds without a label hardly pull at a class. */
function centroidsOf(tensors: KernelTensors, classCount: number): Float32Array {
  const nodes = range(tensors.lengths.length).map((node) => nodePlacement(tensors, node));
  const centroids = new Float32Array(classCount * EMBEDDING_LENGTH);
  const totals = new Float32Array(classCount);
  for (const [node, { scores }] of kernelScores(tensors, nodes).entries()) {
    const [label, { code }] = [argMax(scores), nodes[node]];
    const weight = Math.max(0, scores[label]);
    totals[label] += weight;
    for (let at = 0; at < code.length; at++) centroids[label * EMBEDDING_LENGTH + at] += weight * code[at];
  }
  return centroids.map((total, at) => total / (CODE_SCALE * totals[Math.floor(at / EMBEDDING_LENGTH)] || 1));
}

function fitCollection(
  space: CollectionSpace,
  placements: SpacePosition[],
  sample: { labels: number[]; classCount: number; together: number[][] },
) {
  const [count, side] = [placements.length, padded(placements.length)];
  const diffusions = diffusionsOf(space, placements);
  const sampleCodes = codesOf(placements).data;
  const [near, linked] = [gaussian(placements, sampleCodes).data, product(diffusions, diffusions).data];
  // The solver takes distances, and makes exp(−distance) of them.
  const distances = createMatrix(side, side);
  for (let row = 0; row < count; row++)
    for (let column = 0, at = row * count; column <= row; column++, at++)
      distances.data[row * side + column] = -Math.log(Math.max(LEAST_KERNEL, (near[at] + linked[at]) / 2));
  const { weights, heldOut } = solveSmallRidge({
    ...sample,
    distances: [distances],
    scales: [1],
    ridge: RIDGE,
  });
  const nodeScores = transposed(diffuse(space, product(weights, transposed(diffusions)), SPACE_STEPS)).data;
  const { centre, axes, mixing, leaders, scales, reaches, degrees, nodes, lengths } = space;
  const placer = { centre, axes, mixing, leaders, scales, reaches, degrees, nodes };
  const tensors = { ...placer, lengths, sampleCodes, sampleWeights: weights.data, nodeScores };
  // Held-out scores go without the centroids, which every label has shaped.
  return {
    tensors: { ...tensors, centroids: centroidsOf(tensors, sample.classCount) },
    heldOutScores: toArrays(heldOut),
  };
}

/** Far from the labels all scores are small, yet their order is nearly as sure. This gives half of that back. */
function evened(scores: number[]): number[] {
  const centre = mean(scores);
  const level = Math.sqrt(Math.max(...scores) - centre + LEAST_LEVEL);
  return scores.map((score) => (score - centre) / level);
}

function blended(alone: number[], collection: number[], share: number): number[] {
  return evened(collection).map((score, label) => (1 - share) * alone[label] + share * score);
}

/** Gives a fit's further tensors, the share that their scores get, and its held-out scores with that share. */
export async function learnCollection(fitted: Fitted, set: TrainingSet, space: CollectionSpace, executor: Executor) {
  const { classCount } = set;
  const rows = fitted.references.slice(-fitted.learned.tensors.labels.length);
  const placements = await placementsOf(space, pick(set.described, rows), executor);
  const sample = { labels: pick(set.labels, rows), classCount, together: sharedGroups(pick(set.groups, rows)) };
  const { tensors, heldOutScores } = fitCollection(space, placements, sample);

  const byRow = new Map(rows.map((row, place) => [row, heldOutScores[place]]));
  const heldOutAt = (share: number) =>
    fitted.heldOut
      .filter(({ row }) => byRow.has(row))
      .map(({ row, scores }) => ({ row, scores: blended(scores, byRow.get(row) as number[], share) }));
  // Classes need not follow the collection's families, as when they differ by one small feature.
  const usual = EVEN_EXAMPLES / (EVEN_EXAMPLES + set.labels.length / classCount);
  const shares = [usual, usual / 3, 0];
  const hasPeer = (row: number) =>
    sample.labels.indexOf(set.labels[row]) !== sample.labels.lastIndexOf(set.labels[row]);
  const losses = shares.map((share) => {
    const heldOut = heldOutAt(share).filter(({ row }) => hasPeer(row));
    const [scores, truths] = [heldOut.map((entry) => entry.scores), heldOut.map(({ row }) => set.labels[row])];
    const loss = truths.length > 0 ? truths.length * logLoss(scores, truths, fitSharpness(scores, truths)) : 0;
    return share === usual ? loss - LEAST_GAIN : loss;
  });
  const share = shares[argMin(losses)];
  return { tensors, share, heldOut: heldOutAt(share) };
}

/** Weighs the chance of a stranger by how well paths join the shape to its class, so that other kinds stay apart. */
function strangerChanceOf(alone: number, linked: number, nodeCount: number): number {
  const logOdds =
    STRANGER_WEIGHTS.constant +
    STRANGER_WEIGHTS.alone * Math.min(SUREST, Math.max(-SUREST, Math.log(alone / (1 - alone)))) +
    STRANGER_WEIGHTS.linked * Math.sqrt(Math.max(0, linked)) +
    STRANGER_WEIGHTS.nodes * Math.log(Math.max(FEWEST_NODES, nodeCount));
  return 1 / (1 + Math.exp(-logOdds));
}

/** Adds the collection's word to what the labelled meshes `alone` predict. */
export async function consultCollection(
  { tensors, share }: { tensors: CollectionTensors; share: number },
  queries: Placed[],
  alone: Prediction[],
  executor: Executor,
): Promise<Prediction[]> {
  const placements = await placementsOf(tensors, queries, executor);
  const centroids = createMatrix(tensors.centroids.length / EMBEDDING_LENGTH, EMBEDDING_LENGTH, tensors.centroids);
  const codes = createMatrix(queries.length, EMBEDDING_LENGTH, new Float32Array(codesOf(placements).data));
  const toCentroids = product(codes, centroids);
  return kernelScores(tensors, placements).map(({ scores: byKernels, linked }, row) => {
    const own = alone[row];
    const pulls = rowOf(toCentroids, row);
    const collection = byKernels.map((score, label) => score + (CENTROID_WEIGHT * pulls[label]) / CODE_SCALE);
    const scores = blended(own.scores, collection, share);
    if (own.strangerChance === undefined) return { ...own, scores };
    const strangerChance = strangerChanceOf(own.strangerChance, linked[argMax(scores)], tensors.lengths.length);
    // A shape may be far from its class's few examples, and yet well joined to them.
    return { ...own, scores, strangerChance, strangeness: strangerChance > 0.5 ? own.strangeness : 0 };
  });
}
