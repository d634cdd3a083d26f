// Second-order pooling with a matrix power (Li et al. 2017, "Is second-order information helpful for large-scale
// visual recognition?"). The power is a sum of repeated squares, so it needs no eigendecomposition:
// x^p ∝ Σₖ 2^(−kp) · (1 − (1 − x)^(2^k)).

import { multiplySymmetric } from '../algebra/multiply';
import { array, View, zeros } from '../memory';

const POWER = 0.25;
/** Eigenvalues below 2^−SQUARINGS of the trace are mostly sampling noise, and stay linear instead of being raised. */
const SQUARINGS = 13;
/** Codes for a unit of the pooled vector. Its largest entries just fit a byte. */
const CODES_PER_UNIT: f32 = 400;

/** The weight of term k. The first and the last also stand for the terms beyond them. */
function termWeight(k: i32): f32 {
  const weight = Math.pow(2, -POWER * k);
  if (k === 0) return f32(weight / (1 - Math.pow(2, POWER - 1)));
  return f32(k === SQUARINGS ? weight / (1 - Math.pow(2, -POWER)) : weight);
}

/** Pools `features`, one row of `anchors` values for each of `size` bins, into size · (size + 1) / 2 codes. */
export function poolFeatures(features: View<f32>, size: i32, anchors: i32): View<i8> {
  const padded = (size + 3) & ~3;
  const entries = padded * padded;
  let term = zeros<f32>(entries);
  let next = array<f32>(entries);
  const power = zeros<f32>(entries);
  multiplySymmetric(features, padded, anchors, term, 1);
  let trace: f32 = 1e-20;
  for (let k = 0; k < size; k++) trace += term[k * padded + k];
  for (let k = 0; k < entries; k += 4) term.setVector(k, f32x4.div(term.vector(k), f32x4.splat(trace)));

  for (let k = 0; k <= SQUARINGS; k++) {
    const weight = f32x4.splat(termWeight(k));
    for (let at = 0; at < entries; at += 4) {
      const value = term.vector(at);
      power.setVector(at, f32x4.add(power.vector(at), f32x4.mul(value, weight)));
      next.setVector(at, f32x4.add(value, value));
    }
    // With T = I − R, squaring R makes T into 2T − T², which keeps the digits of small eigenvalues.
    if (k < SQUARINGS) multiplySymmetric(term, padded, padded, next, -1);
    const spare = term;
    term = next;
    next = spare;
  }

  let squares: f32 = 1e-20;
  for (let k = 0; k < entries; k++) squares += power[k] * power[k];
  const scale = CODES_PER_UNIT / sqrt(squares);
  const codes = array<i8>((size * (size + 1)) / 2);
  for (let row = 0, at = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      // An entry off the diagonal stands for its twin too.
      const value = power[row * padded + column] * scale * (column === row ? f32(1) : Mathf.SQRT2);
      codes[at++] = i8(max(-127, min(127, i32(nearest(value)))));
    }
  }
  return codes;
}
