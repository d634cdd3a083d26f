// Sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin 2005), in Bottou and Lin's
// signed form: each weight lies between `low` and `high`, and gradient = y − K · weights.
import { largestLane, placeOf } from '../lanes';
import { View } from '../memory';

/** The largest violation of the optimality conditions that may remain; LIBSVM's default. */
const TOLERANCE: f32 = 1e-3;
const LEAST_CURVATURE: f32 = 1e-9;
const STEPS_AN_EXAMPLE = 200;

/**
 * Improves `weights` and `gradient` in place to the optimum, and returns the bias. `size` is a multiple of four, and
 * `scratch` is as long. An example whose bounds are both 0 takes no part, but its gradient is kept up.
 */
export function solveSvm(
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
  for (let step = 0; step < STEPS_AN_EXAMPLE * size; step++) {
    let tops = none;
    let bottoms = none;
    for (let k = 0; k < size; k += 4) {
      const rising = v128.bitselect(gradient.vector(k), none, f32x4.lt(weights.vector(k), high.vector(k)));
      const falling = v128.bitselect(f32x4.neg(gradient.vector(k)), none, f32x4.gt(weights.vector(k), low.vector(k)));
      scratch.setVector(k, rising);
      tops = f32x4.pmax(tops, rising);
      bottoms = f32x4.pmax(bottoms, falling);
    }
    const top = largestLane(tops);
    const bottom = -largestLane(bottoms);
    // With no example of the class there is no top.
    bias = top === -Infinity ? -1 : bottom === Infinity ? top : (top + bottom) / 2;
    if (!(top - bottom > TOLERANCE)) break;

    const i = placeOf(scratch, top);
    const rowI = kernel.from(i * size);
    let gains = none;
    for (let k = 0; k < size; k += 4) {
      const slope = f32x4.sub(f32x4.splat(top), gradient.vector(k));
      const curvature = f32x4.sub(
        f32x4.add(f32x4.splat(diagonal[i]), diagonal.vector(k)),
        f32x4.add(rowI.vector(k), rowI.vector(k)),
      );
      const gain = f32x4.div(f32x4.mul(slope, f32x4.abs(slope)), f32x4.pmax(curvature, f32x4.splat(LEAST_CURVATURE)));
      scratch.setVector(k, v128.bitselect(gain, none, f32x4.gt(weights.vector(k), low.vector(k))));
      gains = f32x4.pmax(gains, scratch.vector(k));
    }
    const j = placeOf(scratch, largestLane(gains));
    const rowJ = kernel.from(j * size);
    const roomI = high[i] - weights[i];
    const roomJ = weights[j] - low[j];
    const move = min(
      min(roomI, roomJ),
      (top - gradient[j]) / max(diagonal[i] + diagonal[j] - 2 * rowI[j], LEAST_CURVATURE),
    );
    weights[i] = move === roomI ? high[i] : weights[i] + move;
    weights[j] = move === roomJ ? low[j] : weights[j] - move;
    for (let k = 0; k < size; k += 4) {
      gradient.setVector(
        k,
        f32x4.sub(gradient.vector(k), f32x4.mul(f32x4.splat(move), f32x4.sub(rowI.vector(k), rowJ.vector(k)))),
      );
    }
  }
  return bias;
}
