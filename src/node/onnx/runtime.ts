import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { MessageChannel } from 'node:worker_threads';
import type * as Ort from 'onnxruntime-node';
import { MeshkindError } from '../../base/errors.js';
import { Graph } from '../../learn/network/graph.js';
import { encodeOnnx } from '../../learn/network/onnx.js';
import type { Device, NetworkRuntime } from '../../learn/network/runtime.js';
import { availableBytes } from '../machine.js';

/** The package's install script would download CUDA files that meshkind does not use. */
const INSTALL_COMMAND = 'ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node@1';
const ERRORS_ONLY = 4;
/** A GPU must be this much faster than the CPU. A software driver is slower. */
const LEAST_GPU_GAIN = 1.5;
const PROBE_MILLISECONDS = 60_000;

async function importRuntime(): Promise<typeof Ort> {
  // The runtime reports usage to its makers unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    return await import('onnxruntime-node');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `does not load (${message})`;
    throw new MeshkindError('NO_RUNTIME', `aad-cnn needs ONNX Runtime, which ${why}. Add it with: ${INSTALL_COMMAND}`);
  }
}

/** Frees an array's memory now: the collector lets gigabytes of old weights pile up first. */
function discard(buffer: ArrayBuffer): void {
  const { port1, port2 } = new MessageChannel();
  port2.close();
  port1.postMessage(null, [buffer]);
  port1.close();
}

function runtimeOn(ort: typeof Ort, device: NetworkRuntime['device'], jobs: number): NetworkRuntime {
  const runtime: NetworkRuntime = {
    device,
    availableBytes: availableBytes(),
    hold: (data, shape) => new ort.Tensor('float32', data, shape),

    async open(graph, resident = []) {
      const session = await ort.InferenceSession.create(await encodeOnnx(graph), {
        executionProviders: [device === 'gpu' ? 'webgpu' : 'cpu'],
        intraOpNumThreads: jobs,
        logSeverityLevel: ERRORS_ONLY,
        // A planned block on top of the arena takes a third more memory, and is slower.
        enableMemPattern: false,
        ...(device === 'gpu' && {
          preferredOutputLocation: Object.fromEntries(resident.map((name) => [name, 'gpu-buffer' as const])),
        }),
      });
      return {
        run: (inputs) => session.run(inputs as Record<string, Ort.Tensor>),
        close: () => session.release(),
      };
    },

    async read(held) {
      const tensor = held as Ort.Tensor;
      if (tensor.location === 'cpu') return tensor.data as Float32Array;
      // `getData` on a GPU tensor aborts the process, but a graph may copy it out.
      const graph = new Graph();
      graph.output('copy', graph.op('Identity', [graph.input('tensor', [...tensor.dims])]), [...tensor.dims]);
      const session = await runtime.open(graph);
      const { copy } = await session.run({ tensor }).finally(session.close);
      return runtime.read(copy);
    },

    free(held) {
      const tensor = held as Ort.Tensor;
      if (tensor.location === 'cpu') discard((tensor.data as Float32Array).buffer as ArrayBuffer);
      tensor.dispose();
    },
  };
  return runtime;
}

export async function runtimeFor(device: NetworkRuntime['device'], jobs: number): Promise<NetworkRuntime> {
  return runtimeOn(await importRuntime(), device, jobs);
}

/** How many times faster the GPU is; 0 if there is none. A driver may print or abort, so another process asks it. */
async function gpuGain(jobs: number): Promise<number> {
  const program = fileURLToPath(new URL('./gpu-probe.js', import.meta.url));
  return promisify(execFile)(process.execPath, [program, `${jobs}`], { timeout: PROBE_MILLISECONDS }).then(
    ({ stdout }) => Number(stdout) || 0,
    () => 0,
  );
}

export async function openRuntime(device: Device, jobs: number): Promise<NetworkRuntime> {
  const cpu = await runtimeFor('cpu', jobs);
  const gain = device === 'cpu' ? 0 : await gpuGain(jobs);
  if (device === 'gpu' && gain === 0) {
    throw new MeshkindError(
      'NO_RUNTIME',
      'WebGPU found no usable GPU; install its Vulkan, Metal or Direct3D 12 driver, or use the cpu device',
    );
  }
  return device === 'gpu' || gain > LEAST_GPU_GAIN ? runtimeFor('gpu', jobs) : cpu;
}
