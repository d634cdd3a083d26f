// Sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin 2005), in Bottou and Lin's
// signed form: each weight lies between `low` and `high`, and gradient = y − K · weights.
import { largestLane, placeOf, splatAt } from '../lanes';
import { array, mark, release, View } from '../memory';

/** The largest violation of the optimality conditions that may remain; LIBSVM's default. */
const TOLERANCE: f32 = 1e-3;
const LEAST_CURVATURE: f32 = 1e-9;
const STEPS_AN_EXAMPLE = 200;

/** Improves `weights` and `gradient` in place, and returns the bias. An example whose bounds are both 0 takes no part. */
function solve(
  kernel: View<f32>,
  diagonal: View<f32>,
  size: i32,
  low: View<f32>,
  high: View<f32>,
  weights: View<f32>,
  gradient: View<f32>,
  scratch: View<f32>,
): f32 {
  const none = f32x4.splat(-Infinity);
  let bias: f32 = 0;
  let move: f32 = 0;
  let rowI = kernel;
  let rowJ = kernel;
  for (let step = 0; ; step++) {
    // One pass applies the last step to the gradient and looks for the next.
    let tops = none;
    let bottoms = none;
    for (let k = 0; k < size; k += 4) {
      const change = f32x4.mul(f32x4.splat(move), f32x4.sub(rowI.vector(k), rowJ.vector(k)));
      const slope = f32x4.sub(gradient.vector(k), change);
      const rising = v128.bitselect(slope, none, f32x4.lt(weights.vector(k), high.vector(k)));
      const falling = v128.bitselect(f32x4.neg(slope), none, f32x4.gt(weights.vector(k), low.vector(k)));
      gradient.setVector(k, slope);
      scratch.setVector(k, rising);
      tops = f32x4.pmax(tops, rising);
      bottoms = f32x4.pmax(bottoms, falling);
    }
    const top = largestLane(tops);
    const bottom = -largestLane(bottoms);
    // With no example of the class there is no top.
    bias = top === -Infinity ? -1 : bottom === Infinity ? top : (top + bottom) / 2;
    if (!(top - bottom > TOLERANCE) || step === STEPS_AN_EXAMPLE * size) break;

    const i = placeOf(scratch, top);
    const own = splatAt(diagonal, i);
    rowI = kernel.from(i * size);
    let gains = none;
    for (let k = 0; k < size; k += 4) {
      const slope = f32x4.sub(f32x4.splat(top), gradient.vector(k));
      const curvature = f32x4.sub(f32x4.add(own, diagonal.vector(k)), f32x4.add(rowI.vector(k), rowI.vector(k)));
      const gain = f32x4.div(f32x4.mul(slope, f32x4.abs(slope)), f32x4.pmax(curvature, f32x4.splat(LEAST_CURVATURE)));
      const allowed = v128.bitselect(gain, none, f32x4.gt(weights.vector(k), low.vector(k)));
      scratch.setVector(k, allowed);
      gains = f32x4.pmax(gains, allowed);
    }
    const j = placeOf(scratch, largestLane(gains));
    rowJ = kernel.from(j * size);
    const roomI = high[i] - weights[i];
    const roomJ = weights[j] - low[j];
    move = min(min(roomI, roomJ), (top - gradient[j]) / max(diagonal[i] + diagonal[j] - 2 * rowI[j], LEAST_CURVATURE));
    weights[i] = move === roomI ? high[i] : weights[i] + move;
    weights[j] = move === roomJ ? low[j] : weights[j] - move;
  }
  return bias;
}

/** Turns K · weights into the gradient, or the gradient back. */
function subtractFromTargets(values: View<f32>, labels: View<i32>, label: i32, size: i32): void {
  for (let k = 0; k < size; k++) values[k] = select<f32>(1, -1, labels[k] === label) - values[k];
}

/**
 * Trains one class against the rest, and returns the bias. `weights`, and `outputs` = K · weights, start as zeros or as
 * the result at a lower cost, and are improved in place. An example with a negative label takes no part, but gets its
 * output. `size` is a multiple of four.
 */
export function solveSvm(
  kernel: View<f32>,
  diagonal: View<f32>,
  size: i32,
  labels: View<i32>,
  label: i32,
  cost: f32,
  weights: View<f32>,
  outputs: View<f32>,
): f32 {
  const start = mark();
  const low = array<f32>(size);
  const high = array<f32>(size);
  for (let k = 0; k < size; k++) {
    high[k] = select<f32>(cost, 0, labels[k] === label);
    low[k] = select<f32>(high[k] - cost, 0, labels[k] >= 0);
  }
  subtractFromTargets(outputs, labels, label, size);
  const bias = solve(kernel, diagonal, size, low, high, weights, outputs, array<f32>(size));
  subtractFromTargets(outputs, labels, label, size);
  release(start);
  return bias;
}
