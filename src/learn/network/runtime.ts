import type { Graph } from './graph.js';

export const DEVICES = ['auto', 'cpu', 'gpu'] as const;
export type Device = (typeof DEVICES)[number];

/** A float32 tensor that the runtime holds, perhaps on a GPU. */
export interface Held {
  readonly dims: readonly number[];
}

export interface Session {
  run(inputs: Record<string, Held>): Promise<Record<string, Held>>;
  close(): Promise<void>;
}

/** What runs graphs. It is handed in, since Node and browsers have different ones. */
export interface NetworkRuntime {
  device: Exclude<Device, 'auto'>;
  availableBytes: number;
  /** The `resident` outputs stay on the device. */
  open(graph: Graph, resident?: string[]): Promise<Session>;
  hold(data: Float32Array, shape: readonly number[]): Held;
  read(tensor: Held): Promise<Float32Array>;
  /** Gives back at once the memory of a tensor that is no longer needed, and of the array under it. */
  free(tensor: Held): void;
}
