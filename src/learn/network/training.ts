import { argMax, mean, pick, range } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import { type Random, seededRandom, shuffled } from '../../base/random.js';
import { logLoss } from '../calibration.js';
import type { NetworkSpec, Weights } from './architecture.js';
import { Optimiser, type OptimiserSettings, type TrainingBatch } from './optimiser.js';
import type { NetworkRuntime } from './runtime.js';
import { type Epoch, planAfter, type ScheduleSettings } from './schedule.js';
import { Scorer } from './scorer.js';

/** All that a training needs to go on. Every random choice follows from the seed and the epoch. */
export interface Snapshot {
  history: Epoch[];
  state: Weights;
}

export interface TrainingTask {
  spec: NetworkSpec;
  settings: OptimiserSettings & ScheduleSettings;
  training: TrainingBatch;
  validation: TrainingBatch;
  seed: number;
  start: Snapshot;
  /** May throw, to stop the training. */
  onStep(progress: Progress): void;
  onEpoch?(snapshot: Snapshot): Promise<void>;
}

/** A small set is passed over several times an epoch, or plateaus would be judged on single steps. */
const LEAST_STEPS = 10;

/** Shuffled passes over the rows, end to end, until there are `length`. */
function drawRows(count: number, length: number, random: Random): number[] {
  return range(Math.ceil(length / count)).flatMap(() => shuffled(range(count), random));
}

async function trainEpoch(optimiser: Optimiser, history: Epoch[], { settings, training, seed, onStep }: TrainingTask) {
  const { batchSize } = settings;
  const { rate, epochsLeft } = planAfter(history, settings);
  const steps = Math.max(LEAST_STEPS, Math.ceil(training.labels.length / batchSize));
  const random = seededRandom(seed, history.length + 1);
  const order = drawRows(training.labels.length, steps * batchSize, random);
  const losses: number[] = [];
  for (let step = 0; step < steps; step++) {
    const rows = order.slice(step * batchSize, (step + 1) * batchSize);
    const batch = { histograms: pick(training.histograms, rows), labels: pick(training.labels, rows) };
    const done = history.length * steps + step + 1;
    losses.push(logLoss(await optimiser.step(batch, done, rate, random), batch.labels));
    if (!Number.isFinite(losses[step]))
      throw new MeshkindError('BAD_OPTION', 'training diverged; lower the learning rate');
    const validationAccuracy = history.at(-1)?.validationAccuracy ?? undefined;
    onStep({
      stage: 'training',
      done,
      total: (history.length + epochsLeft) * steps,
      epoch: history.length + 1,
      loss: mean(losses),
      validationAccuracy,
    });
  }
  return { loss: mean(losses), learningRate: rate };
}

/** Trains until the schedule ends. Gives the weights, the epochs, and the validation rows' final scores. */
export async function trainNetwork(
  runtime: NetworkRuntime,
  task: TrainingTask,
): Promise<{ weights: Weights; history: Epoch[]; scores: number[][] }> {
  const { spec, settings, validation } = task;
  const history = [...task.start.history];
  const scorer = await Scorer.open(runtime, spec);
  const optimiser = await Optimiser.open(runtime, spec, settings, task.start.state);
  const validate = () => scorer.score(optimiser.weights(), validation.histograms);
  try {
    while (planAfter(history, settings).epochsLeft > 0) {
      const trained = await trainEpoch(optimiser, history, task);
      const scores = await validate();
      const hits = scores.map((row, index) => Number(argMax(row) === validation.labels[index]));
      const isValidated = hits.length > 0;
      history.push({
        ...trained,
        validationLoss: isValidated ? logLoss(scores, validation.labels) : null,
        validationAccuracy: isValidated ? mean(hits) : null,
      });
      await task.onEpoch?.({ history, state: await optimiser.read() });
    }
    const weights = Object.entries(await optimiser.read(optimiser.weights())).map(([name, values]) => [
      name,
      values.slice(),
    ]);
    return { weights: Object.fromEntries(weights), history, scores: await validate() };
  } finally {
    await Promise.all([optimiser.close(), scorer.session.close()]);
  }
}
