// The Web Worker's program. It is sent one request at a time.
import { isSkipped, MeshkindError, skipped } from '../base/errors.js';
import { inlineExecutor } from '../base/executor.js';
import { replyTo } from '../base/reply.js';
import { scaledDescription } from '../descriptors/descriptors.js';
import { describeShape } from '../descriptors/shapes.js';
import { millimetresOf, type Named, named, type ReadOptions, workOn } from '../formats/meshes.js';
import type { Mesh } from '../mesh/mesh.js';
import { classifyGroup } from '../methods/classification.js';
import type { Model } from '../methods/model.js';
import { checkModelSignature, decodeModel } from '../methods/model-file.js';
import { SIGNATURE_BYTES } from '../methods/tensor-file.js';
import type { Item } from './inputs.js';
import { entriesOf, openItem } from './sources.js';

export interface FileRequest extends ReadOptions {
  item: Item;
}

export type Request =
  | { kind: 'open'; file: Blob; name: string }
  | { kind: 'buffers'; buffers: Item[] }
  | (FileRequest & { kind: 'read' })
  | (FileRequest & { kind: 'classify'; top?: number });

let model: Model;
let buffers = entriesOf([]);

async function open(file: Blob, name: string) {
  // A mesh chosen by mistake may be gigabytes long, so its start is checked first.
  checkModelSignature(new Uint8Array(await file.slice(0, SIGNATURE_BYTES).arrayBuffer()), name);
  model = await decodeModel(new Uint8Array(await file.arrayBuffer()), name);
  return { method: model.method, classes: model.classes };
}

/** Does `work` on each mesh in a file, and then `finish`, which is told the millimetres in the file's unit. */
async function eachMesh<Result extends object, Final>(
  request: FileRequest,
  work: (mesh: Mesh) => Result,
  finish: (result: Result, millimetres: number) => Final,
): Promise<Named<Final>> {
  const results = await inlineExecutor.map(
    async (file): Promise<Named<Final>> => {
      if (isSkipped(file)) return [file];
      try {
        const outcome = await workOn(file, file.source, request, work);
        return named(file, request, outcome, (result) => finish(result, millimetresOf(outcome, request)));
      } catch (error) {
        // A browser remembers a failed import, so that error must reach the page, which starts a fresh worker.
        if (error instanceof MeshkindError && error.code !== 'WORKER_FAILED') return [skipped(file.path, error)];
        throw error;
      }
    },
    await openItem(request.item, buffers),
  );
  return results.flat();
}

async function answer(request: Request): Promise<unknown> {
  if (request.kind === 'open') return open(request.file, request.name);
  if (request.kind === 'buffers') {
    buffers = entriesOf(request.buffers);
    return null;
  }
  if (request.kind === 'read')
    return eachMesh(
      request,
      (mesh) => ({ mesh }),
      (result) => result,
    );
  const described = await eachMesh(request, (mesh) => describeShape(mesh, model.recipe), scaledDescription);
  return classifyGroup(model, described, request.top, inlineExecutor);
}

addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  const explain = (error: Error) => `the worker failed (${error})`;
  postMessage(await replyTo(() => answer(data), explain));
});
