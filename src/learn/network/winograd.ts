// Lavin and Gray, "Fast algorithms for convolutional neural networks" (2016). A tile of m outputs of a 3-tap filter takes
// m + 2 products instead of 3m, so tiles of 4 × 4 take a quarter of the usual multiplications.
//
// A side is stored by place in the tile, and then by tile: with tiles of 4, its pixels run 0, 4, 8, …, 1, 5, 9, …
// The products leave them in that order, and the next layer's matrices take any order at no cost.
import { product, range } from '../../base/arrays.js';

export type Rows = number[][];

export const TAPS = 3;
/** Where the polynomials are evaluated, besides infinity. These lose less to rounding than 0, ±1 and ±2. */
const POINTS = [0, 1, -1, 0.5, -2];

/** The largest tile that divides a side. */
export function tileOf(side: number): number {
  return [4, 2].find((tile) => side % tile === 0) ?? 1;
}

/** The pixel at each stored place. */
export function storedOrder(side: number, tile: number): number[] {
  return range(tile).flatMap((place) => range(side / tile).map((index) => index * tile + place));
}

/** The coefficients of the polynomial with these roots, the constant first. */
function withRoots(roots: number[]): number[] {
  if (roots.length === 0) return [1];
  const others = withRoots(roots.slice(1));
  return [0, ...others].map((term, power) => term - roots[0] * (others[power] ?? 0));
}

/** For one side, stored in `order`: the matrices that take pixels and taps to factors, and a tile's products to pixels. */
export function winogradMatrices(order: number[]): { pixels: Rows; taps: Rows; products: Rows } {
  const tile = tileOf(order.length);
  const points = POINTS.slice(0, tile + 1);
  const besides = (point: number) => points.filter((other) => other !== point);
  const windows = [...points.map(besides), points].map(withRoots);
  return {
    pixels: windows.flatMap((window) =>
      range(order.length / tile).map((index) => order.map((pixel) => window[pixel + 1 - index * tile] ?? 0)),
    ),
    taps: [
      ...points.map((point) =>
        range(TAPS).map((tap) => point ** tap / product(besides(point).map((other) => point - other))),
      ),
      [0, 0, 1],
    ],
    products: range(tile).map((place) => [...points.map((point) => point ** place), Number(place === tile - 1)]),
  };
}
