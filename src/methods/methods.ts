import { fingerprintMethod } from './fingerprint.js';
import type { Method } from './method.js';

export type MethodName = 'fingerprint';

const METHODS: Record<MethodName, Method> = { fingerprint: fingerprintMethod };

export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

export function methodNamed(name: MethodName = 'fingerprint'): Method {
  return METHODS[name];
}
