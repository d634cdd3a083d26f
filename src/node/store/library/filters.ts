// Which of a library's meshes a search may give, as conditions on the table `meshes`.
import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { MeshkindError } from '../../../base/errors.js';
import { tidied } from '../../../base/spelling.js';
import { INSIDE } from '../../inputs/archives.js';
import { type MeshItem, splitPartName } from '../../inputs/items.js';
import type { MeshFilter } from './ranker.js';
import { RealPaths } from './real-paths.js';

const SQUARED_SIZE = [0, 1, 2].map((axis) => `(extents ->> ${axis}) * (extents ->> ${axis})`).join(' + ');

function joined(filters: MeshFilter[], operator: 'AND' | 'OR'): MeshFilter | undefined {
  if (filters.length === 0) return undefined;
  return {
    sql: filters.map(({ sql }) => `(${sql})`).join(` ${operator} `),
    parameters: filters.flatMap(({ parameters }) => parameters),
  };
}

export function allOf(...filters: (MeshFilter | undefined)[]): MeshFilter | undefined {
  return joined(
    filters.filter((filter) => filter !== undefined),
    'AND',
  );
}

function textsOf(name: string, given: string | string[] = []): string[] {
  const texts = [given].flat();
  if (texts.every((text) => typeof text === 'string' && text.trim() !== '')) return texts;
  throw new MeshkindError('BAD_OPTION', `${name} must be text, and not empty`);
}

/** A pattern for the text in any case. SQLite's own `NOCASE` knows only the letters of ASCII. */
function inAnyCase(text: string): string {
  return text.replace(/[\p{L}*?[]/gu, (letter) => {
    const cases = [letter, letter.toLowerCase(), letter.toUpperCase()];
    return `[${cases.filter(({ length }) => length === letter.length).join('')}]`;
  });
}

/** Meshes that have any of these labels. */
export function labelFilter(labels?: string | string[]): MeshFilter | undefined {
  const filterOf = (label: string) => ({ sql: 'label GLOB ?', parameters: [inAnyCase(tidied(label))] });
  return joined(textsOf('a label', labels).map(filterOf), 'OR');
}

function underFilter(root: string): MeshFilter {
  const starts = [root.endsWith(sep) ? root : root + sep, root + INSIDE.replace('/', sep)];
  return { sql: 'file = ? OR instr(file, ?) = 1 OR instr(file, ?) = 1', parameters: [root, ...starts] };
}

function patternFilter(pattern: string): MeshFilter {
  const like = pattern.replaceAll('/', sep).replace(/[%_^]/g, '^$&').replaceAll('*', '%');
  return { sql: "path LIKE ? ESCAPE '^'", parameters: [`%${like}%`] };
}

/** Meshes in any of these files or folders. Text that names none is looked for in the paths, with `*` for anything. */
export function pathFilter(paths?: string | string[]): MeshFilter | undefined {
  const real = new RealPaths();
  const filtersOf = (path: string) =>
    // Libraries of earlier releases hold the paths of links.
    existsSync(path) ? [...new Set([real.of(path), resolve(path)])].map(underFilter) : patternFilter(path);
  return joined(textsOf('a path', paths).flatMap(filtersOf), 'OR');
}

/** Meshes whose size differs from `size` by at most this share of it. */
export function sizeFilter(size: number, share: number): MeshFilter {
  // A mesh of the very same size passes whatever the rounding.
  const slack = share + 1e-6;
  const bounds = [Math.max(0, 1 - slack), 1 + slack].map((factor) => (factor * size) ** 2);
  return { sql: `${SQUARED_SIZE} BETWEEN ? AND ?`, parameters: bounds };
}

/** Every mesh but those in the query's own file. */
export function otherFilesFilter({ path, part, place }: MeshItem): MeshFilter | undefined {
  if (!place) return undefined;
  const file = part === undefined ? path : splitPartName(path).file;
  const target = existsSync(file) ? realpathSync(file) : file;
  return { sql: 'file NOT IN (?, ?, ?)', parameters: [new RealPaths().ofFile(file), resolve(file), target] };
}
