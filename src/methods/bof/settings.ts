import { checkChoice, checkInteger, checkNumber, MeshkindError } from '../../base/errors.js';
import type { DescriptorOptions } from '../../descriptors/options.js';
import { PATCH_OPTIONS } from '../../descriptors/patches.js';
import { KERNEL_DEGREES, type KernelName } from '../../learn/svm.js';

export const ASSIGNMENTS = ['soft', 'hard'] as const;
export const KERNEL_NAMES = Object.keys(KERNEL_DEGREES) as KernelName[];

/** For the `bof` methods. Each overrides the preset. */
export interface BofOptions extends DescriptorOptions {
  /** The number of keyshapes, or several to choose among. Default: 100. */
  alphabet?: number | number[];
  /** How many alphabets of each size to choose among. Default: 10. */
  restarts?: number;
  /** Whether a patch counts for its nearest keyshape alone. Default: `soft`. */
  assignment?: (typeof ASSIGNMENTS)[number];
  /** The SVM's. Default: `cubic`. */
  kernel?: KernelName;
  /** The SVM's C. Default: chosen by validation inside the training set. */
  cost?: number;
}

export const BAYES_OPTIONS = [...PATCH_OPTIONS, 'alphabet', 'restarts', 'assignment'] as const;
export const SVM_OPTIONS = [...BAYES_OPTIONS, 'kernel', 'cost'] as const;

export type ClassifierKind = 'bayes' | 'svm' | 'both';

export interface BofSettings extends Required<Pick<BofOptions, 'restarts' | 'assignment' | 'kernel'>> {
  classifier: ClassifierKind;
  sizes: number[];
  cost: number | null;
  /** Whether a patch is its histogram alone and a bag is its counts, as in the paper, with no weights or scaling. */
  literal: boolean;
  /** Whether such histograms are compared by their square roots. The paper does not say what distance it uses. */
  hellinger?: boolean;
}

const MAX_ALPHABET = 2000;
/** The paper chose its C by trial, and its 0.006 underfits these counts, so the preset too chooses by validation. */
const PAPER = { assignment: 'hard', kernel: 'linear' } as const;
export const BOF_DEFAULTS = { alphabet: 100, restarts: 10, assignment: 'soft', kernel: 'cubic', cost: null } as const;

export function bofSettings(classifier: ClassifierKind, options: BofOptions): BofSettings {
  const literal = options.preset === 'paper';
  const preset = literal ? { ...BOF_DEFAULTS, ...PAPER } : BOF_DEFAULTS;
  const {
    alphabet = preset.alphabet,
    restarts = preset.restarts,
    assignment = preset.assignment,
    kernel = preset.kernel,
    cost = preset.cost,
  } = options;
  const sizes = [...new Set([alphabet].flat())].sort((a, b) => a - b);
  if (sizes.length === 0) throw new MeshkindError('BAD_OPTION', 'alphabet needs at least one size');
  for (const size of sizes) checkInteger('alphabet', size, 2, MAX_ALPHABET);
  checkInteger('restarts', restarts, 1, 1000);
  checkChoice('assignment', assignment, ASSIGNMENTS);
  checkChoice('kernel', kernel, KERNEL_NAMES);
  checkNumber('cost', cost ?? undefined, 1e-6, 1e6);
  return { classifier, sizes, restarts, assignment, kernel, cost, literal, hellinger: literal };
}
