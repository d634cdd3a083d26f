// A small sample of a mesh that outlasts supports, bases, cuts and plates: the least keys of its hinges (a bottom-k
// sketch; Cohen and Kaplan 2007), and a few measures of each large component, for one that was tessellated again.
import { spans, sum } from '../base/arrays.js';
import type { Kernels } from '../kernels/kernels.js';
import type { LoadedMesh } from '../mesh/loaded.js';
import { momentsOf } from '../mesh/moments.js';
import type { OrientedMesh } from '../mesh/orient.js';
import { keyedComponents, leastKeys, withKeys } from './keyed-components.js';

export interface Sketch {
  /** Distinct, in rising order. */
  keys: Uint32Array;
  /** For each distinct large component, the largest first, `MEASURES` numbers that no pose, scale or hand changes. */
  components: Float32Array[];
  faces: number;
  /** All of them, large or not. */
  componentCount: number;
}

const MEASURES = 5;
/** A mesh keeps a key for so many faces, within these bounds: more find smaller fused parts, and slow `index`. */
const FACES_A_KEY = 128;
const LEAST_KEYS = 48;
const MOST_KEYS = 2048;
/** Each large component adds its own least keys, so that a small part on a full plate is not lost. */
const COMPONENT_KEYS = 6;
/** A component with fewer faces is most often a box, a rod or a support, and counts only while few others do. */
const LARGE_FACES = 100;
const FEW_COMPONENTS = 4;
const MAX_COMPONENTS = 1024;
const MAX_INSPECTED = 10_000;

/** Two tessellations of a component differ by less than this in each measure. */
const MEASURE_SLACK = 0.01;
const MEASURE_CELL = 0.03;

/** Each moves by about a thousandth when the surface does by a thousandth of its size. */
export function measuresOf(kernels: Kernels, mesh: LoadedMesh, moments = momentsOf(kernels, mesh)): Float32Array {
  const { area, centroid, radius, extents } = moments;
  const centre = kernels.put(
    Float32Array.of(centroid[0] / mesh.unit, centroid[1] / mesh.unit, centroid[2] / mesh.unit, 0),
  );
  const [volume, reach] = kernels.view(
    Float64Array,
    kernels.volumeAndReach(mesh.positions, mesh.indices, mesh.faces, centre),
    2,
  );
  return Float32Array.of(
    extents[1] / radius,
    extents[2] / radius,
    Math.log(area / radius ** 2) / 2,
    Math.log((reach * mesh.unit) / radius),
    (3 * Math.abs(volume) * mesh.unit ** 3) / (area * radius),
  );
}

export function areAlike(a: Float32Array, b: Float32Array): boolean {
  return a.every((measure, at) => Math.abs(measure - b[at]) <= MEASURE_SLACK);
}

function distinct(lists: Uint32Array[]): Uint32Array {
  if (lists.length === 1) return lists[0];
  const keys = new Uint32Array(sum(lists.map(({ length }) => length)));
  for (let list = 0, at = 0; list < lists.length; at += lists[list++].length) keys.set(lists[list], at);
  keys.sort();
  let count = 0;
  for (let at = 0; at < keys.length; at++) if (at === 0 || keys[at] !== keys[at - 1]) keys[count++] = keys[at];
  return keys.subarray(0, count);
}

/** With a `depth` above 1 it keeps that many times the keys, as a query can afford to. */
export function sketchOf(kernels: Kernels, mesh: OrientedMesh, depth = 1): Sketch {
  const { faces } = mesh;
  const whole = withKeys(kernels, mesh);
  const keys = [
    leastKeys(kernels, whole, depth * Math.min(MOST_KEYS, Math.max(LEAST_KEYS, Math.ceil(faces / FACES_A_KEY)))),
  ];
  const { bySize, at } = keyedComponents(kernels, whole);
  if (bySize.length === 1)
    return { keys: keys[0], components: [measuresOf(kernels, mesh, mesh.moments)], faces, componentCount: 1 };
  const components: Float32Array[] = [];
  const seen = new Set<number>();
  for (const number of bySize.slice(0, MAX_INSPECTED)) {
    const component = at(number);
    if (components.length >= (component.faces >= LARGE_FACES ? MAX_COMPONENTS : FEW_COMPONENTS)) break;
    const least = leastKeys(kernels, component, depth * COMPONENT_KEYS);
    const likeness = sum(least) + component.faces;
    if (seen.has(likeness)) continue;
    seen.add(likeness);
    components.push(measuresOf(kernels, component));
    keys.push(least);
  }
  return { keys: distinct(keys), components, faces, componentCount: bySize.length };
}

/** The number of keys, the keys, the measures' bits, and the two counts. */
export function packSketch({ keys, components, faces, componentCount }: Sketch): Uint32Array {
  const packed = new Uint32Array(3 + keys.length + MEASURES * components.length);
  packed[0] = keys.length;
  packed.set(keys, 1);
  const measures = new Float32Array(packed.buffer, Uint32Array.BYTES_PER_ELEMENT * (1 + keys.length));
  for (const [index, component] of components.entries()) measures.set(component, MEASURES * index);
  packed.set([faces, componentCount], packed.length - 2);
  return packed;
}

export function unpackSketch(packed: Uint32Array): Sketch {
  const end = 1 + packed[0];
  const measures = new Float32Array(packed.buffer, packed.byteOffset, packed.length).subarray(end, -2);
  return {
    keys: packed.subarray(1, end),
    components: spans(measures.length, MEASURES).map(([start, stop]) => measures.subarray(start, stop)),
    faces: packed[packed.length - 2],
    componentCount: packed[packed.length - 1],
  };
}

function cellOf(measure: number): number {
  return Math.round(measure / MEASURE_CELL);
}

function withCell(key: number, cell: number): number {
  return Math.imul(key + cell, 0x9e3779b1) >>> 0;
}

/** The key of the cell of a grid that these measures lie in. */
export function cellKey(measures: Float32Array): number {
  return measures.reduce((key, measure) => withCell(key, cellOf(measure)), 0);
}

/** The keys of all the cells that like measures may lie in. */
export function nearCellKeys(measures: Float32Array): number[] {
  let keys = [0];
  for (const measure of measures) {
    const cells = [...new Set([cellOf(measure - MEASURE_SLACK), cellOf(measure + MEASURE_SLACK)])];
    keys = keys.flatMap((key) => cells.map((cell) => withCell(key, cell)));
  }
  return keys;
}
