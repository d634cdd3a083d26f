// The units, placements and AP242 triangles of a STEP file (ISO 10303-41 and -42).
import { MeshkindError } from '../../base/errors.js';
import { MeshBuilder } from '../../mesh/builder.js';
import type { Vector } from '../../mesh/mesh.js';
import { checkNesting, type Geometry, IDENTITY, type Placement } from '../../mesh/scene.js';
import { MILLIMETRES } from '../../mesh/units.js';
import { along, cross, dot, unit } from '../../mesh/vector.js';
import { idOf, listOf, type StepFile, type StepValue } from './step-file.js';

const PREFIXES: Record<string, number> = {
  '.KILO.': 1e3,
  '.DECI.': 0.1,
  '.CENTI.': 0.01,
  '.MILLI.': 1e-3,
  '.MICRO.': 1e-6,
  '.NANO.': 1e-9,
};

export const TRIANGULATED = /^(COMPLEX_)?TRIANGULATED_(FACE|SURFACE_SET)$/;
export const TESSELLATED_BODY = /^TESSELLATED_(SOLID|SHELL)$/;

function millimetresIn(file: StepFile, lengthUnit: StepValue, depth = 0): number {
  checkNesting(depth);
  const { records } = file.entity(lengthUnit);
  const conversion = records.get('CONVERSION_BASED_UNIT');
  if (!conversion) return MILLIMETRES.m * (PREFIXES[`${records.get('SI_UNIT')?.[0]}`] ?? 1);
  const [factor, base] = file.values(conversion[1], 'MEASURE_WITH_UNIT');
  return Number(listOf(factor)[0] ?? factor) * millimetresIn(file, base, depth + 1);
}

/** The millimetres in a representation's unit of length. */
export function unitOf(file: StepFile, representation: number): number {
  const context = file.values({ id: representation }, 'REPRESENTATION')[2];
  const units = listOf(file.entity(context).records.get('GLOBAL_UNIT_ASSIGNED_CONTEXT')?.[0]);
  const length = units.find((each) => file.entity(each).records.has('LENGTH_UNIT'));
  return length ? millimetresIn(file, length) : MILLIMETRES.mm;
}

/** What an AXIS2_PLACEMENT_3D does, in millimetres, or with `isBack` the reverse. */
export function placementOf(file: StepFile, axes: StepValue, millimetres: number, isBack = false): Placement {
  if (file.typeOf(axes) !== 'AXIS2_PLACEMENT_3D') return IDENTITY;
  const [location, axis, reference] = [1, 2, 3].map(
    (at) => file.values(file.values(axes)[at])[1] as Vector | undefined,
  );
  const z = unit(axis ?? [0, 0, 1]);
  const y = unit(cross(z, reference ?? (Math.abs(z[0]) === 1 ? [0, 1, 0] : [1, 0, 0])));
  const columns = [cross(y, z), y, z];
  const origin = along([0, 0, 0], location ?? [0, 0, 0], millimetres);
  if (!isBack) return [...columns.flatMap((column) => [...column, 0]), ...origin, 1];
  const rows = [0, 1, 2].flatMap((row) => [...columns.map((column) => column[row]), 0]);
  return [...rows, ...columns.map((column) => -dot(column, origin)), 1];
}

/** The triangles of a face, as numbers from 1 into its `pnindex`. Strips are often stitched with a repeated vertex. */
function* trianglesOf(lists: number[][][], isComplex: boolean): Generator<number[]> {
  if (!isComplex) return yield* lists[0];
  const [strips, fans] = lists;
  for (const strip of strips)
    for (let at = 2; at < strip.length; at++) {
      const corners = [strip[at - 2 + (at % 2)], strip[at - 1 - (at % 2)], strip[at]];
      if (new Set(corners).size === 3) yield corners;
    }
  for (const fan of fans) for (let at = 2; at < fan.length; at++) yield [fan[0], fan[at - 1], fan[at]];
}

/** One tessellated solid, shell or face, in millimetres. */
export function tessellatedGeometry(file: StepFile, item: StepValue, millimetres: number): Geometry {
  const builder = new MeshBuilder();
  const lists = new Map<number, { first: number; count: number }>();
  const pointsOf = (list: StepValue) => {
    const points = listOf(file.values(list)[2]) as Vector[];
    const first = builder.vertexCount;
    for (const [x, y, z] of points) builder.addVertex(millimetres * x, millimetres * y, millimetres * z);
    return { first, count: points.length };
  };
  for (const face of TESSELLATED_BODY.test(file.typeOf(item)) ? listOf(file.values(item)[1]) : [item]) {
    const type = file.typeOf(face);
    if (!TRIANGULATED.test(type)) continue;
    const values = file.values(face);
    const { first, count } = lists.get(idOf(values[1])) ?? pointsOf(values[1]);
    lists.set(idOf(values[1]), { first, count });
    const isComplex = type.startsWith('COMPLEX');
    const [pnindex, ...triangles] = values.slice(isComplex ? -3 : -2).map(listOf) as [number[], ...number[][][]];
    const vertexOf = (number: number) => {
      const point = pnindex.length > 0 ? pnindex[number - 1] : number;
      if (point >= 1 && point <= count) return first + point - 1;
      throw new MeshkindError(
        'MALFORMED',
        `its face #${idOf(face)} uses a point that it does not list; export it again`,
      );
    };
    for (const [a, b, c] of trianglesOf(triangles, isComplex))
      builder.addTriangle(vertexOf(a), vertexOf(b), vertexOf(c));
  }
  return builder.geometry();
}
