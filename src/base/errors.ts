/** What went wrong, for programs. docs/node-api.md explains each code. */
export type ErrorCode =
  | 'NOT_FOUND'
  | 'UNREADABLE'
  | 'UNWRITABLE'
  | 'UNKNOWN_FORMAT'
  | 'MALFORMED'
  | 'TRUNCATED'
  | 'NO_SURFACE'
  | 'TOO_LARGE'
  | 'WORKER_FAILED'
  | 'QUEUE_FAILED'
  | 'NO_WORKER'
  | 'NO_RUNTIME'
  | 'BAD_DATASET'
  | 'BAD_OPTION'
  | 'NOT_A_MODEL'
  | 'MODEL_DAMAGED'
  | 'MODEL_TOO_NEW'
  | 'NOT_A_LIBRARY'
  | 'LIBRARY_DAMAGED'
  | 'LIBRARY_TOO_NEW'
  | 'LIBRARY_STALE';

/** An error that the user can act on. The message names the cause and, where there is one, the remedy. */
export class MeshkindError extends Error {
  override readonly name = 'MeshkindError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** A mesh that a batch left out, and why. */
export interface Skipped {
  path: string;
  error: { code: ErrorCode; message: string };
}

export function skipped(path: string, { code, message }: MeshkindError): Skipped {
  return { path, error: { code, message } };
}

/** For a call about one mesh, which has no batch to go on with. */
export function throwSkipped({ path, error }: Skipped): never {
  throw new MeshkindError(error.code, `${path}: ${error.message}`);
}

export function isSkipped(result: object): result is Skipped {
  return 'error' in result;
}

/** Refuses an option that is not a whole number in range. An absent option passes. */
export function checkInteger(name: string, value: number | undefined, least: number, most = 2 ** 32 - 1): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new MeshkindError('BAD_OPTION', `${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

/** Refuses an option that is not one of `choices`. An absent option passes. */
export function checkChoice<T>(name: string, value: T | undefined, choices: readonly T[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw new MeshkindError('BAD_OPTION', `${name} must be one of ${choices.join(', ')}, not ${value}`);
}

/** Refuses an option that is not a number in range. An absent option passes. */
export function checkNumber(name: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (typeof value === 'number' && value >= least && value <= most)) return;
  throw new MeshkindError('BAD_OPTION', `${name} must be a number from ${least} to ${most}, not ${value}`);
}

/** Refuses an option that some entry of `table` takes and the entry `chosen` does not, rather than ignore it. */
export function checkOptionsApply(options: object, table: Record<string, readonly string[]>, chosen: string): void {
  for (const [option, value] of Object.entries(options)) {
    const takers = Object.keys(table).filter((name) => table[name].includes(option));
    if (value === undefined || takers.length === 0 || takers.includes(chosen)) continue;
    throw new MeshkindError('BAD_OPTION', `${option} is an option of ${takers.join(', ')}, not of ${chosen}`);
  }
}
