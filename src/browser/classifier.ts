import { checkInteger, isSkipped, MeshkindError, type Skipped, skipped, throwSkipped } from '../base/errors.js';
import type { Progress } from '../base/progress.js';
import { checkReadOptions } from '../formats/check-options.js';
import type { ReadOptions } from '../formats/meshes.js';
import type { Mesh } from '../mesh/mesh.js';
import type { Classification } from '../methods/classification.js';
import type { Model } from '../methods/model.js';
import { Channel } from './channel.js';
import { blobOf, type MeshInput, sortInputs } from './inputs.js';

export interface RunOptions extends ReadOptions {
  /** The seconds after which a file is given up. Default: never. */
  timeLimit?: number;
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface ClassifyOptions extends RunOptions {
  /** How many classes to rank. Default: all. */
  top?: number;
}

/** A model in a Web Worker of its own. */
export interface Classifier extends Pick<Model, 'method' | 'classes'> {
  /** Gives one result for each mesh, in order. A mesh that cannot be read gives `{path, error}`. */
  classify(inputs: Inputs, options?: ClassifyOptions): Promise<(Classification | Skipped)[]>;
  /** Ends the worker and frees its memory. Calls in progress reject. */
  close(): void;
}

type Inputs = MeshInput | MeshInput[] | FileList;

async function askEach<Result>(channel: Channel, kind: 'read' | 'classify', inputs: Inputs, options: ClassifyOptions) {
  const { parts, scene, units, top, timeLimit: seconds, signal, onProgress } = options;
  checkReadOptions(options);
  checkInteger('top', top, 1);
  const { meshes, buffers } = sortInputs(inputs);
  // A folder may hold thousands of buffers, so they are sent once for all its files.
  const prelude = { kind: 'buffers', buffers } as const;
  const results: (Result | Skipped)[][] = [];
  for (const item of meshes) {
    try {
      results.push(await channel.ask({ kind, item, parts, scene, units, top }, { prelude, seconds, signal }));
    } catch (error) {
      if (!(error instanceof MeshkindError)) throw error;
      results.push([skipped(item.path, error)]);
    }
    onProgress?.({ stage: 'reading', done: results.length, total: meshes.length });
  }
  return results.flat();
}

async function download(url: string | URL): Promise<Blob> {
  const unreadable = (error: Error) => {
    throw new MeshkindError('UNREADABLE', `the model ${url} cannot be fetched (${error.message}); check its address`);
  };
  const response = await fetch(url).catch(unreadable);
  if (response.status === 404) throw new MeshkindError('NOT_FOUND', `there is no model at ${url}; check its address`);
  return response.ok ? response.blob().catch(unreadable) : unreadable(new Error(`status ${response.status}`));
}

/**
 * Loads a model of any method, from its address or its file, into a Web Worker.
 *
 * ```ts
 * const classifier = await openClassifier('/parts.meshkind');
 * const [result] = await classifier.classify(input.files[0]);
 * ```
 */
export async function openClassifier(model: string | URL | Blob | ArrayBuffer | Uint8Array): Promise<Classifier> {
  if (!crypto.subtle)
    throw new MeshkindError('NO_RUNTIME', "checking a model's checksum needs a secure page; use https or localhost");
  const isAddress = typeof model === 'string' || model instanceof URL;
  const file = isAddress ? await download(model) : blobOf(model);
  if (!file) throw new MeshkindError('BAD_OPTION', 'the model must be an address, a File, a Blob or bytes');
  const channel = new Channel({
    kind: 'open',
    file,
    name: isAddress ? `${model}` : ((file as File).name ?? 'the file'),
  });
  try {
    return {
      ...(await channel.ask<Pick<Model, 'method' | 'classes'>>()),
      classify: (inputs, options = {}) => askEach<Classification>(channel, 'classify', inputs, options),
      close: () => channel.close(),
    };
  } catch (error) {
    channel.close();
    throw error;
  }
}

/** Reads one file's triangles as they are, in a Web Worker. A .gltf file's buffers are given beside it. */
export async function readMesh(input: Inputs, options: RunOptions = {}): Promise<Mesh> {
  const channel = new Channel();
  const results = await askEach<{ mesh: Mesh }>(channel, 'read', input, options).finally(() => channel.close());
  if (results.length !== 1) throw new MeshkindError('BAD_OPTION', `the input holds ${results.length} meshes; give one`);
  const [result] = results;
  if (isSkipped(result)) throwSkipped(result);
  return result.mesh;
}
