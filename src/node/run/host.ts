// What Node lends a method while it fits.
import type { Device, NetworkRuntime } from '../../learn/network/runtime.js';
import type { Host } from '../../methods/method.js';
import { checkpointFile } from '../outputs/checkpoint-file.js';
import { ownThreadExecutor, threadExecutor } from '../workers/executor.js';
import { jobsOf, type RunOptions } from './options.js';

export function hostFor(options: RunOptions): Host {
  const { signal, onProgress, onWarning } = options;
  const jobs = jobsOf(options);
  const runtimes: Partial<Record<Device, Promise<NetworkRuntime>>> = {};
  const openRuntime = (device: Device) => {
    runtimes[device] ??= import('../onnx/runtime.js').then((module) => module.openRuntime(device, jobs));
    return runtimes[device];
  };
  return {
    ...threadExecutor(jobs, signal),
    ownThread: ownThreadExecutor(signal),
    openRuntime,
    signal,
    onProgress,
    onWarning,
  };
}

/** Reports `work` as the fitting stage, and gives it a checkpoint file until it is done. */
export async function fitting<T>(
  host: Host,
  checkpointPath: string | undefined,
  work: (host: Host) => Promise<T>,
): Promise<T> {
  const checkpoint = checkpointPath === undefined ? undefined : checkpointFile(checkpointPath, host.onWarning);
  host.onProgress?.({ stage: 'fitting', done: 0, total: 1 });
  const result = await work({ ...host, checkpoint });
  await checkpoint?.clear();
  host.onProgress?.({ stage: 'fitting', done: 1, total: 1 });
  return result;
}
