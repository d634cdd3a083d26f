import { freemem } from 'node:os';
import { MessageChannel } from 'node:worker_threads';
import type * as Ort from 'onnxruntime-node';
import { MeshkindError } from '../base/errors.js';
import { Graph } from '../learn/network/graph.js';
import { encodeOnnx } from '../learn/network/onnx.js';
import type { Device, Held, NetworkRuntime } from '../learn/network/runtime.js';

/** The package's install script would download CUDA files that meshkind does not use. */
const INSTALL_COMMAND = 'ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node@1';
const ERRORS_ONLY = 4;
const PROBE_SIDE = 768;
/** A GPU must be this much faster than the CPU on the probe. A software driver is slower. */
const LEAST_GPU_GAIN = 1.5;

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
    availableBytes: process.availableMemory?.() ?? freemem(),
    hold: (data, shape) => new ort.Tensor('float32', data, shape),

    async open(graph, resident = []) {
      const session = await ort.InferenceSession.create(await encodeOnnx(graph), {
        executionProviders: [device === 'gpu' ? 'webgpu' : 'cpu'],
        intraOpNumThreads: jobs,
        logSeverityLevel: ERRORS_ONLY,
        enableProfiling: !!process.env.PROF,
        enableMemPattern: process.env.PATTERN !== '0',
        enableCpuMemArena: process.env.ARENA !== '0',
        ...(device === 'gpu' && {
          preferredOutputLocation: Object.fromEntries(resident.map((name) => [name, 'gpu-buffer' as const])),
        }),
      });
      return {
        run: (inputs) => session.run(inputs as Record<string, Ort.Tensor>),
        close: () => {
          if (process.env.PROF) session.endProfiling();
          return session.release();
        },
      };
    },

    async read(held) {
      const tensor = held as Ort.Tensor;
      if (tensor.location === 'cpu') return tensor.data as Float32Array;
      // `getData` on a GPU tensor aborts the process, but a graph may copy it out.
      const graph = new Graph();
      graph.output('copy', graph.input('tensor', [...tensor.dims]), [...tensor.dims]);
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

/** The time of a few chained matrix products, after a first run has compiled them. */
async function probe(runtime: NetworkRuntime): Promise<number> {
  const shape = [PROBE_SIDE, PROBE_SIDE];
  const graph = new Graph();
  const square = (value: string) => graph.op('MatMul', [value, value]);
  graph.output('power', square(square(square(graph.input('matrix', shape)))), shape);
  const inputs: Record<string, Held> = { matrix: runtime.hold(new Float32Array(PROBE_SIDE ** 2), shape) };
  const session = await runtime.open(graph);
  await session.run(inputs);
  const start = performance.now();
  await session.run(inputs);
  const time = performance.now() - start;
  await session.close();
  return time;
}

export async function openRuntime(device: Device, jobs: number): Promise<NetworkRuntime> {
  const ort = await importRuntime();
  const [cpu, gpu] = [runtimeOn(ort, 'cpu', jobs), runtimeOn(ort, 'gpu', jobs)];
  if (device === 'cpu') return cpu;
  try {
    const gpuTime = await probe(gpu);
    return device === 'gpu' || LEAST_GPU_GAIN * gpuTime < (await probe(cpu)) ? gpu : cpu;
  } catch {
    if (device === 'auto') return cpu;
    throw new MeshkindError(
      'NO_RUNTIME',
      'WebGPU found no usable GPU; install its Vulkan, Metal or Direct3D 12 driver, or use the cpu device',
    );
  }
}
