/** Enough for a median, and few enough to sort for every cloud. */
const SAMPLED = 128;
const GOLDEN_STEP = 0.6180339887498949;

/** About the value that `share` of every `stride`-th value lie below. The sample does not beat against a scan's rows. */
export function quantile(values: ArrayLike<number>, share: number, stride = 1): number {
  const count = Math.ceil(values.length / stride);
  const sample = new Float64Array(Math.min(count, SAMPLED));
  for (let k = 0; k < sample.length; k++)
    sample[k] = values[stride * (count > SAMPLED ? Math.floor(count * ((k * GOLDEN_STEP) % 1)) : k)];
  return sample.sort()[Math.floor(share * (sample.length - 1))];
}
