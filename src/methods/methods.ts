import { aadCnnMethod } from './aad-cnn/aad-cnn.js';
import { bofMethod } from './bof/bof.js';
import { fingerprintMethod } from './fingerprint/fingerprint.js';
import type { Method } from './method.js';

export type MethodName = 'fingerprint' | 'bof' | 'bof-svm' | 'bof-bayes' | 'aad-cnn';

const METHODS: Record<MethodName, Method> = {
  fingerprint: fingerprintMethod,
  bof: bofMethod('both'),
  'bof-svm': bofMethod('svm'),
  'bof-bayes': bofMethod('bayes'),
  'aad-cnn': aadCnnMethod,
};

export const DEFAULT_METHOD: MethodName = 'fingerprint';
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

/** The options that each method takes, beyond those that all do. */
export const METHOD_OPTIONS = Object.fromEntries(METHOD_NAMES.map((name) => [name, METHODS[name].options]));

export function methodNamed(name = DEFAULT_METHOD): Method {
  return METHODS[name];
}
