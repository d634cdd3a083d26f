import type { StoredDescription } from '../descriptors/descriptors.js';
import { readValues } from '../descriptors/descriptors.js';
import { softmax } from '../learn/calibration.js';
import type { Host } from './method.js';
import type { Model } from './model.js';
import { PREDICTORS } from './predictors.js';
import { weighBySize } from './size.js';

export interface Neighbour {
  path: string;
  label: string;
  /** 1 for the same shape, and about 0.37 for an average pair of the model's training meshes. */
  similarity: number;
}

export interface Verdict {
  /** In the order of the model's classes. */
  probabilities: number[];
  unknown: boolean;
  nearest: Neighbour[];
}

/** A mesh this like a training mesh is known, however odd that one is for its class. */
const NEAR_COPY = 0.8;

export async function predict(model: Model, descriptions: StoredDescription[], host: Host): Promise<Verdict[]> {
  const values = descriptions.map(readValues);
  const method = await PREDICTORS[model.method]();
  const predictions = await method.predict(model.learned, values, host);
  return predictions.map((prediction, index) => ({
    probabilities: weighBySize(
      softmax(prediction.scores, model.sharpness),
      model.sizeGroups,
      descriptions[index].extents,
    ),
    unknown: prediction.unknown && prediction.nearest[0].similarity < NEAR_COPY,
    nearest: prediction.nearest.map(({ reference, similarity }) => {
      const { path, label } = model.references[reference];
      return { path, label: model.classes[label], similarity };
    }),
  }));
}
