// A small sample of a mesh that outlasts supports, bases, cuts and plates: the least keys of its hinges (a bottom-k
// sketch; Cohen and Kaplan 2007), and a few measures of each large component, for one that was tessellated again.
import { range } from '../base/arrays.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import { componentsOf } from '../mesh/components.js';
import type { LoadedMesh } from '../mesh/loaded.js';
import { momentsOf } from '../mesh/moments.js';
import type { OrientedMesh } from '../mesh/orient.js';

export interface Sketch {
  /** Distinct, in rising order. */
  keys: Uint32Array;
  /** For each distinct large component, the largest first, `MEASURES` numbers that no pose, scale or hand changes. */
  components: Float32Array[];
}

export const MEASURES = 5;
/** A mesh keeps a key for so many faces, within these bounds: more find smaller fused parts, and slow `index`. */
const FACES_A_KEY = 96;
const LEAST_KEYS = 96;
const MOST_KEYS = 2048;
/** Each large component adds its own least keys, so that a small part on a full plate is not lost. */
const COMPONENT_KEYS = 6;
/** A component with fewer faces is a box, a rod or a support. */
const COMPONENT_FACES = 100;
const MAX_COMPONENTS = 256;

/** Two tessellations of a component differ by less than this in each measure. */
export const MEASURE_SLACK = 0.01;
const MEASURE_CELL = 0.03;

const WORD_BYTES = 4;

/** A component of a loaded mesh, with the address of its half-edges' keys. */
export type KeyedComponent = LoadedMesh & { keys: Address };

/** The components with at least so many faces, the most first. They share the whole mesh's vertices. */
export function largeComponents(kernels: Kernels, mesh: KeyedComponent, leastFaces: number): KeyedComponent[] {
  const { indices, faces, keys } = mesh;
  const { count, ofVertex } = componentsOf(kernels, mesh);
  if (count === 1) return [mesh];
  const groups = kernels.put(ofVertex);
  const address = kernels.groupStarts(indices, faces, groups, count);
  const starts = kernels.view(Int32Array, address, count + 1).slice();
  const large = range(count).filter((group) => starts[group + 1] - starts[group] >= leastFaces);
  if (large.length === 0) return [];
  const sorted = kernels.sortByGroup(indices, keys, faces, groups, address);
  return large
    .map((group) => ({
      ...mesh,
      indices: sorted + 3 * WORD_BYTES * starts[group],
      keys: sorted + 3 * WORD_BYTES * (faces + starts[group]),
      faces: starts[group + 1] - starts[group],
    }))
    .sort((a, b) => b.faces - a.faces);
}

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

/** With a `depth` above 1 it keeps that many times the keys, as a query can afford to. */
export function sketchOf(kernels: Kernels, mesh: OrientedMesh, depth = 1): Sketch {
  const whole = { ...mesh, keys: kernels.hingeKeys(mesh.positions, mesh.indices, mesh.faces, mesh.partners) };
  const keys: number[] = [];
  const keepLeast = (of: KeyedComponent, wanted: number) => {
    const address = kernels.leastKeys(of.keys, 3 * of.faces, depth * wanted);
    const least = kernels.view(Uint32Array, address + WORD_BYTES, kernels.view(Uint32Array, address, 1)[0]);
    for (let at = 0; at < least.length; at++) keys.push(least[at]);
    return least;
  };
  keepLeast(whole, Math.min(MOST_KEYS, Math.max(LEAST_KEYS, Math.ceil(mesh.faces / FACES_A_KEY))));
  const components: Float32Array[] = [];
  const seen = new Set<string>();
  for (const component of largeComponents(kernels, whole, COMPONENT_FACES)) {
    if (components.length === MAX_COMPONENTS) break;
    if (component === whole) {
      components.push(measuresOf(kernels, mesh, mesh.moments));
      break;
    }
    const likeness = `${component.faces} ${keepLeast(component, COMPONENT_KEYS).join()}`;
    if (!seen.has(likeness)) components.push(measuresOf(kernels, component));
    seen.add(likeness);
  }
  return {
    keys: Uint32Array.from(keys)
      .sort()
      .filter((key, at, all) => at === 0 || key !== all[at - 1]),
    components,
  };
}

/** The number of keys, the keys, and the measures' bits. */
export function packSketch({ keys, components }: Sketch): Uint32Array {
  const packed = new Uint32Array(1 + keys.length + MEASURES * components.length);
  packed[0] = keys.length;
  packed.set(keys, 1);
  const measures = new Float32Array(packed.buffer, WORD_BYTES * (1 + keys.length));
  for (const [index, component] of components.entries()) measures.set(component, MEASURES * index);
  return packed;
}

export function unpackSketch(packed: Uint32Array): Sketch {
  const end = 1 + packed[0];
  const measures = new Float32Array(packed.slice(end).buffer);
  return {
    keys: packed.subarray(1, end),
    components: range(measures.length / MEASURES).map((index) =>
      measures.subarray(MEASURES * index, MEASURES * (index + 1)),
    ),
  };
}

/** The keys of the cells of a grid that lie within `slack` of these measures. With none, there is one. */
export function cellKeys(measures: Float32Array, slack = 0): number[] {
  let keys = [0];
  for (const measure of measures) {
    const [low, high] = [-slack, slack].map((shift) => Math.round((measure + shift) / MEASURE_CELL));
    keys = (low === high ? [low] : [low, high]).flatMap((cell) =>
      keys.map((key) => Math.imul(key + cell, 0x9e3779b1) >>> 0),
    );
  }
  return keys;
}
