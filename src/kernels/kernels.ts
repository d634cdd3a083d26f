import { KERNELS_BASE64, type KernelExports } from './binary.js';

/** A byte offset into the kernels' memory. */
export type Address = number;

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

/** The SIMD kernels, and access to their memory. */
export interface Kernels extends KernelExports {
  /** Copies an array into the kernels' memory. */
  put(values: ArrayBufferView): Address;
  /** A window on that memory. It dies when the memory grows, so use or `slice` it before the next kernel call. */
  view<T>(type: ArrayType<T>, address: Address, length: number): T;
}

let loaded: Kernels | undefined;

function load(): Kernels {
  const text = atob(KERNELS_BASE64);
  const binary = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) binary[at] = text.charCodeAt(at);
  const exports = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports as unknown as KernelExports;
  // Addresses past 2 GB arrive as negative numbers.
  const view: Kernels['view'] = (type, address, length) => new type(exports.memory.buffer, address >>> 0, length);
  const put: Kernels['put'] = ({ buffer, byteOffset, byteLength }) => {
    const address = exports.allocate(byteLength);
    view(Uint8Array, address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  };
  return { ...exports, view, put };
}

/** Runs synchronous `work` with the kernels, and then releases all the memory that it took. */
export function withKernels<T>(work: (kernels: Kernels) => T): T {
  loaded ??= load();
  const start = loaded.mark();
  try {
    return work(loaded);
  } finally {
    loaded.release(start);
  }
}
