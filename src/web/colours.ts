import { placeOf } from './state/label-colours.js';

export type Ramp = readonly (readonly number[])[];

/** Steps of viridis, by Nathaniel Smith and Stéfan van der Walt (CC0). */
export const HEAT: Ramp = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];
/** From surfaces that coincide to those that are farthest apart. */
export const GAP: Ramp = [
  [188, 198, 214],
  [250, 204, 80],
  [240, 120, 40],
  [205, 25, 50],
];
/** Lightness and hue of the first labels, as far apart as they can be. Later ones step by the golden angle. */
const LOOKS = [
  [0.6, 255],
  [0.73, 55],
  [0.62, 150],
  [0.6, 22],
  [0.58, 305],
  [0.82, 95],
  [0.76, 200],
  [0.76, 345],
  [0.54, 80],
  [0.8, 135],
  [0.5, 275],
  [0.56, 195],
];
const CHROMAS = [0.16, 0.07];
const GOLDEN_ANGLE = 137.5;

/** Red, green and blue, from 0 to 255, at a share of the way along a ramp. */
export function colourAt(ramp: Ramp, share: number): number[] {
  const place = Math.max(0, Math.min(1, share)) * (ramp.length - 1);
  const step = Math.min(ramp.length - 2, Math.floor(place));
  return ramp[step].map((low, channel) => Math.round(low + (place - step) * (ramp[step + 1][channel] - low)));
}

export function gradientOf(ramp: Ramp): string {
  return `linear-gradient(to right, ${ramp.map((colour) => `rgb(${colour})`)})`;
}

export function labelColour(label: string): string {
  const place = placeOf(label, LOOKS.length);
  const [lightness, hue] = LOOKS[place % LOOKS.length];
  const round = Math.floor(place / LOOKS.length);
  return `oklch(${lightness} ${CHROMAS[round % CHROMAS.length]} ${(hue + GOLDEN_ANGLE * round) % 360})`;
}
