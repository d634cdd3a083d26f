// Table 1 of Low's paper. Every convolution is 3 × 3 and same-padded, with batch normalisation and ReLU.
import { product, roundUp } from '../../base/arrays.js';
import type { Random } from '../../base/random.js';

/** A number is a convolution's channels. After one, `p` halves the distance axis by max pooling, and `P` both axes. */
export interface Layers {
  convolutions: (number | 'p' | 'P')[];
  dense: number[];
}

export const NETWORKS = {
  compact: { convolutions: [16, 'p', 32, 'p', 64, 'p', 64, 'P'], dense: [256] },
  a: {
    convolutions: [64, 64, 'p', 128, 128, 'p', 256, 256, 256, 'p', 512, 512, 512, 'P', 512, 512, 512],
    dense: [4096, 4096],
  },
  b: {
    convolutions: [64, 64, 'p', 128, 128, 'p', 256, 256, 256, 256, 'p', 512, 512, 512, 512, 'P', 512, 512, 512, 512],
    dense: [4096, 4096],
  },
  c: { convolutions: [128, 'p', 256, 'p', 512, 'p', 512, 'P'], dense: [2048, 2048] },
} satisfies Record<string, Layers>;

export type NetworkName = keyof typeof NETWORKS;

export interface NetworkSpec extends Layers {
  bins: number[];
  classCount: number;
  /** Whether each bin's square root is taken before it is standardised. */
  roots: boolean;
}

export interface ConvolutionPlan {
  name: string;
  inputs: number;
  outputs: number;
  /** Before pooling. */
  height: number;
  width: number;
  pool: number[];
}

export interface DensePlan {
  name: string;
  inputs: number;
  outputs: number;
}

export interface Plan {
  /** The input, padded so that every pooling halves an even side. */
  sides: number[];
  convolutions: ConvolutionPlan[];
  /** The last gives the classes' scores. */
  dense: DensePlan[];
}

const POOLS: Record<string, number[]> = { p: [2, 1], P: [2, 2] };
const NO_POOL = [1, 1];

export function planOf({ convolutions: list, dense, bins, classCount }: NetworkSpec): Plan {
  const sides = bins.map((side, axis) => roundUp(side, product(list.map((entry) => (POOLS[entry] ?? NO_POOL)[axis]))));
  let [inputs, height, width] = [1, ...sides];
  const convolutions: ConvolutionPlan[] = [];
  for (const [index, outputs] of list.entries()) {
    if (typeof outputs !== 'number') continue;
    const pool = POOLS[list[index + 1]] ?? NO_POOL;
    convolutions.push({ name: `convolution${convolutions.length}`, inputs, outputs, height, width, pool });
    [inputs, height, width] = [outputs, height / pool[0], width / pool[1]];
  }
  const widths = [inputs * height * width, ...dense, classCount];
  return {
    sides,
    convolutions,
    dense: widths.slice(1).map((outputs, index) => ({ name: `dense${index}`, inputs: widths[index], outputs })),
  };
}

export type Weights = Record<string, Float32Array>;

/** The shape of everything that a trained network holds, by name. */
export function weightShapes(spec: NetworkSpec): Record<string, number[]> {
  const { convolutions, dense } = planOf(spec);
  return Object.fromEntries([
    ...['mean', 'scale'].map((part) => [`input.${part}`, spec.bins]),
    ...convolutions.flatMap(({ name, inputs, outputs }) => [
      [`${name}.weight`, [outputs, inputs, 3, 3]],
      ...['gain', 'bias', 'mean', 'variance'].map((part) => [`${name}.${part}`, [outputs]]),
    ]),
    ...dense.flatMap(({ name, inputs, outputs }) => [
      [`${name}.weight`, [outputs, inputs]],
      [`${name}.bias`, [outputs]],
    ]),
  ]);
}

/** Weights are uniform within 1 / √(inputs), as in PyTorch; the rest start as the identity. */
export function initialWeights(spec: NetworkSpec, random: Random): Weights {
  const initial = (name: string, shape: number[]) => {
    const values = new Float32Array(product(shape));
    if (!name.endsWith('.weight')) return values.fill(/\.(gain|variance|scale)$/.test(name) ? 1 : 0);
    const bound = 1 / Math.sqrt(product(shape.slice(1)));
    for (let index = 0; index < values.length; index++) values[index] = bound * (2 * random() - 1);
    return values;
  };
  return Object.fromEntries(Object.entries(weightShapes(spec)).map(([name, shape]) => [name, initial(name, shape)]));
}
