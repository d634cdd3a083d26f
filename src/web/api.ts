// Calls to the server.
import type { Count, Listed } from '../server/wire.js';

const ARRAYS = { Float32Array, Uint32Array, Uint8Array };

export class ApiError extends Error {
  /** `status` is 0 if the server could not be reached. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export async function call(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw new ApiError(0, 'the server does not answer; is meshkind serve still running?');
  });
  if (response.ok) return response;
  // The page was let in once, so the server has started again since. Another tab renews the cookie for this one.
  if (response.status === 401)
    throw new ApiError(401, 'the server has a new token; open the address that it printed, in another tab');
  const body = await response.json().catch(() => undefined);
  throw new ApiError(response.status, body?.error?.message ?? `the server answered with status ${response.status}`);
}

export async function getJson<Result>(path: string, init?: RequestInit): Promise<Result> {
  return (await call(path, init)).json();
}

function unpacked(_key: string, value: { type?: keyof typeof ARRAYS; base64?: string } | null): unknown {
  if (!value?.type || value.base64 === undefined) return value;
  const text = atob(value.base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ARRAYS[value.type](bytes.buffer);
}

/** For an answer that holds typed arrays. */
export async function getPacked<Result>(path: string, init?: RequestInit): Promise<Result> {
  return JSON.parse(await (await call(path, init)).text(), unpacked);
}

/** Asks until slow work is done. The server paces the asking. */
export async function getWhenReady<Result>(path: string, signal: AbortSignal, onCount?: (count: Count) => void) {
  for (;;) {
    const response = await call(path, { signal });
    if (response.status !== 202) return (await response.json()) as Result;
    onCount?.(await response.json());
  }
}

export function pictureUrl({ id, version }: Pick<Listed, 'id' | 'version'>): string {
  return `/api/meshes/${id}/picture?version=${version}`;
}
