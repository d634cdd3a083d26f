// What using a model needs of the methods. Apart from `methods.ts`, so that a page fetches only its model's method.
import { fingerprintMethod } from './fingerprint/fingerprint.js';
import type { Method } from './method.js';
import type { MethodName } from './methods.js';

const bof = async () => (await import('./bof/bof.js')).bofMethod('both');

export const PREDICTORS: Record<MethodName, () => Promise<Pick<Method, 'predict'>>> = {
  fingerprint: async () => fingerprintMethod,
  // A model's own settings say which classifier it has.
  bof,
  'bof-svm': bof,
  'bof-bayes': bof,
  'aad-cnn': async () => (await import('./aad-cnn/aad-cnn.js')).aadCnnMethod,
};
