// The names that a file gives to its faces, and so to its parts.
import { sum } from '../base/arrays.js';
import type { Vector } from './mesh.js';
import { sidesOf } from './vector.js';

/** Faces in a row that have one name, or none. */
export interface NamedRun {
  name?: string;
  faces: number;
}

const MAX_NAME_LENGTH = 200;
const MAX_NAMES = 10_000;
/** What exporters write where the user gave no name. */
const PLACEHOLDER = /^(|default|\(null\)|solid|compound|shell|rootnode|open cascade step translator.*)$/i;

/** A name on one line and of a bounded length; undefined if it says nothing. */
export function ownName(written: unknown): string | undefined {
  if (typeof written !== 'string') return undefined;
  const name = written
    .slice(0, MAX_NAME_LENGTH)
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ')
    .trim();
  return PLACEHOLDER.test(name) ? undefined : name;
}

export function addRun(runs: NamedRun[], written: string | undefined, faces: number): void {
  if (faces === 0) return;
  const [name, last] = [ownName(written), runs.at(-1)];
  if (last && last.name === name) last.faces += faces;
  else runs.push({ name, faces });
}

export function distinctNames(runs: NamedRun[]): string[] {
  return [...new Set(runs.flatMap(({ name }) => name ?? []))].slice(0, MAX_NAMES);
}

/** For each list of faces, the name that most of its named faces have. */
export function namesOfParts(parts: number[][], runs: NamedRun[]): (string | undefined)[] {
  if (!runs.some(({ name }) => name)) return [];
  const runOfFace = new Int32Array(sum(runs.map(({ faces }) => faces)));
  for (let run = 0, start = 0; run < runs.length; start += runs[run++].faces)
    runOfFace.fill(run, start, start + runs[run].faces);
  return parts.map((faces) => {
    const votes = new Map<string, number>();
    for (const face of faces) {
      const { name } = runs[runOfFace[face]];
      if (name) votes.set(name, (votes.get(name) ?? 0) + 1);
    }
    return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
  });
}

/** The box round an object in a scene, in the file's own coordinates. */
export interface ObjectLocation {
  centre: Vector;
  low: Vector;
  high: Vector;
}

export interface MeshName {
  path: string;
  /** What its file calls it, if it is a part. */
  name?: string;
  /** Set if one of its CAD faces could not be tessellated. */
  incomplete?: true;
}

export interface LocatedName extends MeshName {
  /** Where it is, if it is an object in a scene. */
  location?: ObjectLocation;
}

/** The fields by which a result names its mesh. */
export function meshName({ path, name, incomplete }: MeshName): MeshName {
  return { path, ...(name && { name }), ...(incomplete && { incomplete }) };
}

/** To about a hundredth of the object's size, however far from the origin it is. */
function centreText({ centre, ...box }: ObjectLocation): string {
  const size = Math.max(...sidesOf(box));
  const digits = Math.max(0, Math.min(20, 2 - Math.floor(Math.log10(size))));
  return centre.map((value) => value.toFixed(digits)).join(', ');
}

/** For people: `plate.3mf#7 (Fan duct)`. */
export function meshTitle({ path, name, incomplete, location }: LocatedName): string {
  const notes = [name, location && `at ${centreText(location)}`, incomplete && 'incomplete surface'].filter(Boolean);
  return notes.length > 0 ? `${path} (${notes.join(', ')})` : path;
}
