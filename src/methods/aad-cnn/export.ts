import { MeshkindError } from '../../base/errors.js';
import { inferenceGraph } from '../../learn/network/inference.js';
import { encodeOnnx } from '../../learn/network/onnx.js';
import type { Model } from '../model.js';
import { type NetworkState, weightsOf } from './aad-cnn.js';

/**
 * An `aad-cnn` model's network as the bytes of an ONNX file, standardisation and calibration included. It takes
 * `histograms` as `describe` gives them, and gives `scores` and `probabilities` in the order of the model's classes.
 */
export async function exportOnnx(model: Model): Promise<Uint8Array> {
  if (model.method !== 'aad-cnn') {
    throw new MeshkindError(
      'BAD_OPTION',
      `a ${model.method} model has no network to export; train one with the method aad-cnn`,
    );
  }
  const state = model.learned as NetworkState;
  const { graph, scores } = inferenceGraph(state.settings.spec, weightsOf(state));
  graph.output('probabilities', graph.op('Softmax', [graph.mul(scores, model.sharpness)]), [
    'meshes',
    model.classes.length,
  ]);
  return encodeOnnx(graph, { classes: JSON.stringify(model.classes), aad: JSON.stringify(model.recipe.settings) });
}
