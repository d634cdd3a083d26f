// Sizes that a wrong unit explains: STL, OBJ and PLY state none, and are read as millimetres.
import { argMax } from '../base/arrays.js';
import { sizeOf } from '../descriptors/descriptors.js';
import type { Vector } from '../mesh/mesh.js';
import { MILLIMETRES, type UnitName } from '../mesh/units.js';
import { scaled } from '../mesh/vector.js';
import { isUsualSize, logLikelihood, type SizeGroup } from './size.js';

/** What a mesh must be scaled by if it was saved in `unit`, and how common that mistake is. */
const MISTAKES: { unit: UnitName; name: string; factor: number; odds: number }[] = [
  { unit: 'in', name: 'inches', factor: MILLIMETRES.in, odds: 1 },
  { unit: 'm', name: 'metres', factor: MILLIMETRES.m, odds: 1 },
  { unit: 'cm', name: 'centimetres', factor: MILLIMETRES.cm, odds: 0.1 },
  { unit: 'ft', name: 'feet', factor: MILLIMETRES.ft, odds: 0.01 },
  { unit: 'um', name: 'micrometres', factor: MILLIMETRES.um, odds: 0.1 },
];

export interface UnknownCause {
  /** Why the shape is unknown, in words that follow "unknown: ". */
  reason: string;
  /** The unit in which the file's numbers would give a size that training saw. */
  likelyUnit?: UnitName;
}

/** Says why a size fits no class of a group, if it fits none. */
export function oddSize(group: SizeGroup, extents: Vector, classes: string[]): UnknownCause | undefined {
  if (group.some((profile) => isUsualSize(profile, extents))) return undefined;
  const readings = MISTAKES.flatMap((mistake) => {
    const corrected = scaled(extents, mistake.factor);
    return group
      .filter((profile) => isUsualSize(profile, corrected))
      .map((profile) => ({ ...mistake, ...profile, fit: logLikelihood(profile, corrected) + Math.log(mistake.odds) }));
  });
  const sizes = group.map(({ centre }) => Math.hypot(...centre.map(Math.exp)));
  const size = sizeOf({ extents });
  const how =
    size < Math.min(...sizes)
      ? 'much smaller than'
      : size > Math.max(...sizes)
        ? 'much larger than'
        : 'of another size than';
  const reason = `${how} the training meshes of its shape`;
  if (readings.length === 0) return { reason };
  const { unit, name, label } = readings[argMax(readings.map(({ fit }) => fit))];
  return { reason: `${reason}, but the size of ${classes[label]} if the file is in ${name}`, likelyUnit: unit };
}

export interface MixedUnits {
  label: string;
  /** How many meshes are in the lesser heap, and one of them. */
  meshes: number;
  example: string;
  /** Their usual size over that of the others. */
  ratio: number;
}

/** Two heaps have no size between them for this ratio. */
const LEAST_GAP = 4;
/** The heaps' medians may miss a unit's ratio by this much. Centimetres are left out: ten times is a usual difference. */
const RATIO_SLACK = 1.6;
const UNIT_RATIOS = [
  MILLIMETRES.in,
  MILLIMETRES.m / MILLIMETRES.in,
  MILLIMETRES.m / MILLIMETRES.cm,
  MILLIMETRES.ft,
  MILLIMETRES.m,
];

type Measured = { extents: Vector };

const medianOf = <Mesh>(heap: Mesh[]) => heap[heap.length >> 1];

/** Parts one class's meshes at the gaps in their sizes. The `strays` are about the ratio of two units from the `main` heap. */
function heapsOf<Mesh extends Measured>(examples: Mesh[]): { main: Mesh[]; strays: { heap: Mesh[]; ratio: number }[] } {
  const sorted = examples.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  const cuts = sorted.flatMap((mesh, place) =>
    place === 0 || sizeOf(mesh) >= LEAST_GAP * sizeOf(sorted[place - 1]) ? place : [],
  );
  const [main, ...others] = cuts
    .map((start, place) => sorted.slice(start, cuts[place + 1]))
    .sort((a, b) => b.length - a.length);
  const isOfUnits = (ratio: number) =>
    UNIT_RATIOS.some((unitRatio) => Math.abs(Math.abs(Math.log(ratio)) - Math.log(unitRatio)) <= Math.log(RATIO_SLACK));
  const strays = others
    .map((heap) => ({ heap, ratio: sizeOf(medianOf(heap)) / sizeOf(medianOf(main)) }))
    .filter(({ ratio }) => isOfUnits(ratio));
  return { main, strays };
}

export function mixedUnitsOf(examples: (Measured & { path: string; label: string })[]): MixedUnits | undefined {
  const [largest] = heapsOf(examples).strays;
  if (!largest) return undefined;
  const { label, path } = medianOf(largest.heap);
  return { label, meshes: largest.heap.length, example: path, ratio: largest.ratio };
}

/** Without the few of a class that seem to be in another unit, since even one would make its sizes seem to be any. */
export function inUsualUnit<Mesh extends Measured>(examples: Mesh[]): Mesh[] {
  const { main, strays } = heapsOf(examples);
  const unusual = new Set(strays.flatMap(({ heap }) => (heap.length < main.length ? heap : [])));
  return examples.filter((mesh) => !unusual.has(mesh));
}
