// Each method is loaded when it is asked for, so that a page fetches only its model's.
import { fingerprintMethod } from './fingerprint/fingerprint.js';
import type { Method } from './method.js';

const bof = () => import('./bof/bof.js');

const METHODS = {
  fingerprint: async (): Promise<Method> => fingerprintMethod,
  bof: async (): Promise<Method> => (await bof()).bofMethod('both'),
  'bof-svm': async (): Promise<Method> => (await bof()).bofMethod('svm'),
  'bof-bayes': async (): Promise<Method> => (await bof()).bofMethod('bayes'),
  'aad-cnn': async (): Promise<Method> => (await import('./aad-cnn/aad-cnn.js')).aadCnnMethod,
};

export type MethodName = keyof typeof METHODS;

export const DEFAULT_METHOD: MethodName = 'fingerprint';
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

export function methodNamed(name = DEFAULT_METHOD): Promise<Method> {
  return METHODS[name]();
}

/** The options that each method takes, beyond those that all do. It loads them all. */
export async function methodOptions(): Promise<Record<string, Method['options']>> {
  const entries = METHOD_NAMES.map(async (name) => [name, (await methodNamed(name)).options]);
  return Object.fromEntries(await Promise.all(entries));
}
