// Second-order pooling with a matrix power (Li et al. 2017, "Is second-order information helpful for large-scale
// visual recognition?"). The power is a sum of repeated squares, so it needs no eigendecomposition:
// x^p ∝ Σₖ 2^(−kp) · (1 − (1 − x)^(2^k)).

import { mirrorLower, multiplySymmetric } from '../algebra/multiply';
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

const TERM_WEIGHTS = changetype<View<f32>>(memory.data(4 * (SQUARINGS + 1)));
for (let k = 0; k <= SQUARINGS; k++) TERM_WEIGHTS[k] = termWeight(k);

/** Four values, rounded to bytes from −127 to 127. */
function fourCodes(values: v128): i32 {
  const whole = i32x4.max_s(i32x4.trunc_sat_f32x4_s(f32x4.nearest(values)), i32x4.splat(-127));
  const halves = i16x8.narrow_i32x4_s(whole, whole);
  return i32x4.extract_lane(i8x16.narrow_i16x8_s(halves, halves), 0);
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
    const weight = f32x4.splat(TERM_WEIGHTS[k]);
    for (let row = 0; row < padded; row++) {
      for (let at = row * padded, last = at + row; at <= last; at += 4) {
        const value = term.vector(at);
        power.setVector(at, f32x4.add(power.vector(at), f32x4.mul(value, weight)));
        next.setVector(at, f32x4.add(value, value));
      }
    }
    // With T = I − R, squaring R makes T into 2T − T², which keeps the digits of small eigenvalues.
    if (k < SQUARINGS) multiplySymmetric(term, padded, padded, next, -1);
    const spare = term;
    term = next;
    next = spare;
  }
  mirrorLower(power, padded);

  let squares: f32 = 1e-20;
  for (let k = 0; k < entries; k++) squares += power[k] * power[k];
  const scale = f32x4.splat(CODES_PER_UNIT / sqrt(squares));
  const codes = array<i8>((size * (size + 1)) / 2);
  for (let row = 0, at = 0; row < size; at += ++row) {
    // An entry off the diagonal stands for its twin too. What runs past a row's end is overwritten by the next.
    for (let column = 0; column < row; column += 4) {
      const values = f32x4.mul(power.vector(row * padded + column), scale);
      store<i32>(changetype<usize>(codes.from(at + column)), fourCodes(f32x4.mul(values, f32x4.splat(Mathf.SQRT2))));
    }
    codes[at + row] = i8(fourCodes(f32x4.mul(power.vector(row * padded + row), scale)));
  }
  return codes;
}
