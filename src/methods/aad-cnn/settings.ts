import { checkChoice, checkInteger, checkNumber } from '../../base/errors.js';
import { AAD_OPTIONS, aadSettings } from '../../descriptors/aad.js';
import type { DescriptorOptions } from '../../descriptors/options.js';
import { NETWORKS, type NetworkName, type NetworkSpec } from '../../learn/network/architecture.js';
import { DEVICES, type Device } from '../../learn/network/runtime.js';

export const NETWORK_NAMES = Object.keys(NETWORKS) as NetworkName[];
export const DEFAULT_NETWORK: NetworkName = 'compact';
export const DEFAULT_DEVICE: Device = 'auto';

/** Each number that can be set: its default, its range, and what it is.  */
export const NETWORK_NUMBERS = {
  epochs: { usual: 22, range: [1, 100_000], whole: true, help: 'the most epochs to train for' },
  batchSize: { usual: 128, range: [2, 1_000_000], whole: true, help: 'histograms in each step' },
  learningRate: { usual: 0.001, range: [1e-9, 1], whole: false, help: "Adam's starting rate" },
  beta1: { usual: 0.9, range: [0, 0.9999], whole: false, help: "the decay of Adam's first moment" },
  beta2: { usual: 0.999, range: [0, 0.999999], whole: false, help: "the decay of Adam's second moment" },
  adamEpsilon: { usual: 1e-8, range: [1e-12, 1], whole: false, help: "what Adam adds to a gradient's size" },
  momentum: { usual: 0.1, range: [1e-6, 1], whole: false, help: "each batch's share in the running statistics" },
  dropout: { usual: 0.3, range: [0, 0.95], whole: false, help: 'the share of hidden dense units dropped' },
  smoothing: {
    usual: 0.1,
    range: [0, 0.9],
    whole: false,
    help: 'the share of each target that is spread over all classes',
  },
  l2: { usual: 0.0005, range: [0, 1], whole: false, help: "the penalty on the dense layers' squared weights" },
  validation: { usual: 0.1, range: [0, 0.5], whole: false, help: 'the share of each class that is only validated on' },
  patience: { usual: 2, range: [1, 1000], whole: true, help: 'epochs without a better loss that make a plateau' },
  rateCuts: { usual: 2, range: [0, 100], whole: true, help: 'plateaus that cut the rate; the next one ends training' },
  cutFactor: { usual: 0.1, range: [1e-3, 1], whole: false, help: 'what a plateau multiplies the rate by' },
  copies: { usual: 4, range: [0, 64], whole: true, help: 'stretched copies of each training mesh' },
  stretch: { usual: 0.25, range: [0, 0.9], whole: false, help: 'how far from 1 a copy may be scaled along each axis' },
} as const;

type Numbers = Record<keyof typeof NETWORK_NUMBERS, number>;
const NUMBER_NAMES = Object.keys(NETWORK_NUMBERS) as (keyof Numbers)[];

/** For `aad-cnn`. Each overrides the preset. */
export interface NetworkOptions extends DescriptorOptions, Partial<Numbers> {
  /** Default: `compact`. */
  network?: NetworkName;
  /** Where to train. Default: `auto`, which takes a GPU if it is faster. */
  device?: Device;
}

export const NETWORK_OPTIONS = [...AAD_OPTIONS, 'network', 'device', ...NUMBER_NAMES] as const;

export interface NetworkSettings extends Numbers {
  network: NetworkName;
  /** Whether to do without square roots, class balancing and the shape's own axes, as the paper does. */
  literal: boolean;
}

/** The paper's values, where the defaults differ. It stops at its third plateau alone. */
const PAPER: NetworkOptions = {
  network: 'c',
  dropout: 0.5,
  l2: 0.005,
  smoothing: 0,
  epochs: NETWORK_NUMBERS.epochs.range[1],
};

export function networkSettings(options: NetworkOptions): NetworkSettings {
  const literal = options.preset === 'paper';
  const preset = literal ? PAPER : {};
  const { network = preset.network ?? DEFAULT_NETWORK } = options;
  checkChoice('network', network, NETWORK_NAMES);
  checkChoice('device', options.device, DEVICES);
  const numbers = NUMBER_NAMES.map((name) => {
    const { usual, range, whole } = NETWORK_NUMBERS[name];
    (whole ? checkInteger : checkNumber)(name, options[name], range[0], range[1]);
    return [name, options[name] ?? preset[name] ?? usual];
  });
  return { ...Object.fromEntries(numbers), network, literal };
}

export function networkSpec(options: NetworkOptions, classCount: number): NetworkSpec {
  const { network, literal } = networkSettings(options);
  return { ...NETWORKS[network], bins: aadSettings(options).bins, classCount, roots: !literal };
}
