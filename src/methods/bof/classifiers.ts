// Naive Bayes, the SVM, or both, on bags of keyshapes: section 2.3 of Tabia et al.
import { argMax, argMin, mean, pick, range, sum } from '../../base/arrays.js';
import { fitSharpness, logLoss } from '../../learn/calibration.js';
import { createMatrix, type Matrix, pickRows, rowOf, squaredNorm } from '../../learn/matrix.js';
import { fitNaiveBayes, type NaiveBayes, naiveBayesScores } from '../../learn/naive-bayes.js';
import { crossValidateSvm, fitSvm, polynomialKernel, type Svm, svmScores } from '../../learn/svm.js';
import { rootShares } from './bags.js';
import type { BofSettings } from './settings.js';

export interface Bags {
  counts: Matrix;
  labels: number[];
  classCount: number;
}

/** What validation inside the training set chose. */
export interface Choices {
  cost: number | null;
  /** The weight of naive Bayes's score a patch, beside the SVM's 1. */
  blend: number;
}

export interface Validation extends Choices {
  scores: number[][];
  error: number;
}

/** `bags` holds the SVM's examples. */
export type ClassifierTensors = Partial<NaiveBayes & Svm & { bags: Float32Array }>;

/** For a kernel whose diagonal is about 1. */
const COSTS = [1, 4, 16];
const BLENDS = [0, 0.05, 0.1, 0.2, 0.4, 0.8];

function featuresOf(counts: Matrix, { literal }: BofSettings): Matrix {
  return literal ? counts : rootShares(counts);
}

function meanSquaredNorm(features: Matrix): number {
  return mean(range(features.rows).map((row) => squaredNorm(rowOf(features, row))));
}

function kernelOf(queries: Matrix, examples: Matrix, { kernel }: BofSettings): Matrix {
  return polynomialKernel(queries, examples, kernel, meanSquaredNorm(examples));
}

function errorOf(scores: number[][], labels: number[]): number {
  return mean(scores.map((row, index) => Number(argMax(row) !== labels[index])));
}

/** Naive Bayes grows surer with every patch and the SVM does not, so its scores are taken a patch. */
function blended(svm: number[][], bayes: number[][], counts: Matrix, blend: number): number[][] {
  return svm.map((scores, row) => {
    const weight = blend / sum(rowOf(counts, row));
    return scores.map((score, label) => score + weight * bayes[row][label]);
  });
}

function validateBayes({ counts, labels, classCount }: Bags, folds: number[][]): number[][] {
  const scores: number[][] = labels.map(() => []);
  for (const fold of folds) {
    const others = folds.filter((other) => other !== fold).flat();
    const bayes = fitNaiveBayes(pickRows(counts, others), pick(labels, others), classCount);
    for (const [index, row] of naiveBayesScores(bayes, pickRows(counts, fold)).entries()) scores[fold[index]] = row;
  }
  return scores;
}

function validateSvm(bags: Bags, folds: number[][], settings: BofSettings): { cost: number; scores: number[][] } {
  const features = featuresOf(bags.counts, settings);
  const diagonal = settings.kernel === 'linear' ? meanSquaredNorm(features) : 1;
  const costs = settings.cost === null ? COSTS.map((cost) => cost / diagonal) : [settings.cost];
  const scores = crossValidateSvm({ ...bags, kernel: kernelOf(features, features, settings) }, folds, costs);
  const best = argMin(scores.map((each) => errorOf(each, bags.labels)));
  return { cost: costs[best], scores: scores[best] };
}

/** Cross-validates the classifier on these bags, at its best cost and blend. */
export function validateClassifier(bags: Bags, folds: number[][], settings: BofSettings): Validation {
  const { counts, labels } = bags;
  const outcome = (scores: number[][], cost: number | null, blend = 0) => ({
    scores,
    cost,
    blend,
    error: errorOf(scores, labels),
  });
  if (settings.classifier === 'bayes') return outcome(validateBayes(bags, folds), null);
  const { cost, scores } = validateSvm(bags, folds, settings);
  if (settings.classifier === 'svm') return outcome(scores, cost);
  const bayes = validateBayes(bags, folds);
  const blends = BLENDS.map((blend) => blended(scores, bayes, counts, blend));
  const best = argMin(blends.map((each) => logLoss(each, labels, fitSharpness(each, labels))));
  return outcome(blends[best], cost, BLENDS[best]);
}

export function fitClassifier(bags: Bags, settings: BofSettings & Choices): ClassifierTensors {
  const bayes = settings.classifier === 'svm' ? {} : fitNaiveBayes(bags.counts, bags.labels, bags.classCount);
  if (settings.classifier === 'bayes') return bayes;
  const features = featuresOf(bags.counts, settings);
  return {
    ...bayes,
    ...fitSvm({ ...bags, kernel: kernelOf(features, features, settings) }, settings.cost as number),
    bags: features.data,
  };
}

export function classifierScores(
  tensors: ClassifierTensors,
  counts: Matrix,
  settings: BofSettings & Choices,
): number[][] {
  const bayes = () => naiveBayesScores(tensors as NaiveBayes, counts);
  if (!tensors.bags) return bayes();
  const examples = createMatrix(tensors.bags.length / counts.columns, counts.columns, tensors.bags);
  const svm = svmScores(tensors as Svm, kernelOf(featuresOf(counts, settings), examples, settings));
  return settings.classifier === 'svm' ? svm : blended(svm, bayes(), counts, settings.blend);
}
