import { argMax, groupBy } from '../base/arrays.js';
import { readValues } from '../descriptors/descriptors.js';
import { capped, softmax } from '../learn/calibration.js';
import type { Vector } from '../mesh/mesh.js';
import { MILLIMETRES } from '../mesh/units.js';
import { scaled } from '../mesh/vector.js';
import type { Host, Placed, Prediction } from './method.js';
import { methodNamed } from './methods.js';
import type { Model } from './model.js';
import { weighBySize } from './size.js';
import { oddSize, type UnknownCause } from './units.js';

export interface Neighbour {
  path: string;
  label: string;
  /** 1 for the same shape, and about 0.37 for an average pair of the model's training meshes. */
  similarity: number;
}

export interface Verdict extends Partial<UnknownCause> {
  /** In the order of the model's classes. */
  probabilities: number[];
  unknown: boolean;
  nearest: Neighbour[];
}

/** A mesh this like a training mesh is of a known shape, however odd that one is for its class. */
const NEAR_COPY = 0.8;
/** A shape this likely to be a stranger is unknown. */
const SURE_STRANGER = 0.93;
/** A certain stranger's best guess loses this much of the probability that it may have. */
const STRANGER_DISCOUNT = 0.49;
const ODD_SHAPE: UnknownCause = { reason: 'unlike every training mesh' };

function verdictOf(model: Model, prediction: Prediction, extents: Vector): Verdict {
  const { scores, strangeness, nearest } = prediction;
  const isNearCopy = nearest[0].similarity >= NEAR_COPY;
  const strangerChance = isNearCopy ? 0 : (prediction.strangerChance ?? 0);
  const isOddShape = !isNearCopy && (strangeness > 0 || strangerChance > SURE_STRANGER);

  const byShape = softmax(scores, model.sharpness);
  const bySize = weighBySize(byShape, model.sizeGroups, extents);
  const best = argMax(bySize);
  const group = model.sizeGroups.find((members) => members.some(({ label }) => label === best));
  const sizeCause = group && oddSize(group, extents, model.classes);
  const cause = isOddShape ? ODD_SHAPE : sizeCause;
  const unit = sizeCause?.likelyUnit;
  const guess = unit ? weighBySize(byShape, model.sizeGroups, scaled(extents, MILLIMETRES[unit])) : bySize;
  const neighbours = nearest.map(({ reference, similarity }) => {
    const { path, label } = model.references[reference];
    return { path, label: model.classes[label], similarity };
  });
  return {
    probabilities: capped(guess, 1 - STRANGER_DISCOUNT * (sizeCause ? 1 : strangerChance)),
    unknown: cause !== undefined,
    ...cause,
    // A mesh's simulated scans bear its name.
    nearest: model.summary.scans ? groupBy(neighbours, ({ path }) => path).map(([best]) => best) : neighbours,
  };
}

export async function predict(model: Model, descriptions: Placed[], host: Host): Promise<Verdict[]> {
  const queries = descriptions.map((mesh) => ({
    values: readValues(mesh),
    extents: mesh.extents,
    placement: mesh.placement,
    tabled: mesh.tabled,
  }));
  const predictions = await (await methodNamed(model.method)).predict(model.learned, queries, host);
  return predictions.map((prediction, index) => verdictOf(model, prediction, queries[index].extents));
}
