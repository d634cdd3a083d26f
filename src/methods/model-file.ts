import { MeshkindError } from '../base/errors.js';
import { supportsRecipe } from '../descriptors/descriptors.js';
import { METHOD_NAMES } from './methods.js';
import type { Model } from './model.js';
import { decodeTensorFile, encodeTensorFile, signatureOf } from './tensor-file.js';

const FORMAT = { format: 'meshkind-model', version: 1 };

/** A model as the bytes of its file. */
export function encodeModel({ learned: { settings, tensors }, ...rest }: Model): Promise<Uint8Array> {
  return encodeTensorFile(FORMAT, { ...rest, learned: { settings } }, tensors);
}

function tooNew(name: string, what: string): MeshkindError {
  return new MeshkindError('MODEL_TOO_NEW', `${name} needs a newer meshkind, which knows ${what}; upgrade meshkind`);
}

/** Refuses a foreign or newer file by its first bytes. */
export function checkModelSignature(head: Uint8Array, name: string): void {
  const signature = signatureOf(head);
  if (signature?.format !== FORMAT.format)
    throw new MeshkindError('NOT_A_MODEL', `${name} is not a meshkind model; make one with "meshkind train"`);
  if (signature.version > FORMAT.version) throw tooNew(name, `model format ${signature.version}`);
}

/** Reads a model from the bytes of its file. `name` is for messages. */
export async function decodeModel(file: Uint8Array, name = 'the file'): Promise<Model> {
  checkModelSignature(file, name);
  const found = await decodeTensorFile<Model>(file);
  if (!found)
    throw new MeshkindError('MODEL_DAMAGED', `${name} is damaged or cut short; copy it again, or train it again`);
  const { contents: model, tensors } = found;
  if (!METHOD_NAMES.includes(model.method)) throw tooNew(name, `the method "${model.method}"`);
  if (!supportsRecipe(model.recipe)) throw tooNew(name, `its kind of ${model.recipe.descriptor}`);
  return { ...model, learned: { settings: model.learned.settings, tensors } };
}
