export interface ScheduleSettings {
  learningRate: number;
  /** How many epochs without a better loss make a plateau. */
  patience: number;
  /** How many plateaus cut the rate. The next one ends training. */
  rateCuts: number;
  cutFactor: number;
  epochs: number;
}

export interface Epoch {
  loss: number;
  /** Both are null when no mesh could be spared for validation. */
  validationLoss: number | null;
  validationAccuracy: number | null;
  learningRate: number;
}

/** A loss is better only if it is lower by this much. */
const LEAST_GAIN = 0.002;

/** What follows the epochs so far: the rate, and how many more epochs there will be if the loss never improves. */
export function planAfter(history: Epoch[], settings: ScheduleSettings): { rate: number; epochsLeft: number } {
  const { learningRate, patience, rateCuts, cutFactor, epochs } = settings;
  let best = Infinity;
  let stale = 0;
  let plateaus = 0;
  for (const { loss, validationLoss } of history) {
    const watched = validationLoss ?? loss;
    if (watched < best - LEAST_GAIN) [best, stale] = [watched, 0];
    else if (++stale === patience) [plateaus, stale] = [plateaus + 1, 0];
  }
  const toLastPlateau = (rateCuts + 1 - plateaus) * patience - stale + Number(history.length === 0);
  return {
    rate: learningRate * cutFactor ** plateaus,
    epochsLeft: Math.max(0, Math.min(toLastPlateau, epochs - history.length)),
  };
}
