// Apart from the readers, which a page's main thread must not have to load.
import { checkChoice, checkNumber, MeshkindError } from '../base/errors.js';
import { UNIT_NAMES } from '../mesh/units.js';
import type { ReadOptions } from './meshes.js';

export const MAX_SECONDS = 1_000_000;

export function checkReadOptions({ parts, scene, units, timeLimit }: ReadOptions & { timeLimit?: number }): void {
  checkChoice('units', units, UNIT_NAMES);
  if (parts && scene) throw new MeshkindError('BAD_OPTION', 'parts and scene are two ways to split a file; choose one');
  checkNumber('the time limit', timeLimit, 0.001, MAX_SECONDS);
}
