// UsdGeomXformable: a prim's transform is the product of the operations that its `xformOpOrder` lists.

import { MeshkindError } from '../../base/errors.js';
import type { Vector } from '../../mesh/mesh.js';
import { rotation, scaling, translation } from '../../mesh/placements.js';
import { compose, IDENTITY, type Placement } from '../../mesh/scene.js';
import { along, cross, dot } from '../../mesh/vector.js';
import { quoted } from '../source.js';

const AXES: Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

function withColumns(columns: Vector[], shift: number[] = [0, 0, 0]): Placement {
  return [...columns.flatMap((column) => [...column, 0]), ...shift, 1];
}

function quaternionRotation([x, y, z, w]: number[]): Placement {
  const axis: Vector = [x, y, z];
  const turned = (vector: Vector) =>
    along(vector, along(cross(axis, cross(axis, vector)), cross(axis, vector), w), 2 / (dot(axis, axis) + w * w));
  return withColumns(AXES.map(turned));
}

function inverse(placement: Placement): Placement {
  const [a, b, c, shift] = [0, 4, 8, 12].map((at) => placement.slice(at, at + 3) as Vector);
  const rows = [cross(b, c), cross(c, a), cross(a, b)].map((row) => along([0, 0, 0], row, 1 / dot(a, cross(b, c))));
  const columns = AXES.map((_, k) => rows.map((row) => row[k]) as Vector);
  return withColumns(
    columns,
    rows.map((row) => -dot(row, shift)),
  );
}

function operation(kind: string, values: number[]): Placement {
  const [, name, letters] = /^([a-z]*)([XYZ]*)$/.exec(kind) ?? [];
  // `rotateZXY` lists its angles as x, y and z, and `scaleY` has one value.
  const valueAlong = (letter: string) => (letters.length === 1 ? values[0] : values['XYZ'.indexOf(letter)]);
  const vector = (usual: number) =>
    [...'XYZ'].map((letter) => (letters === '' || letters === letter ? valueAlong(letter) : usual));
  if (name === 'transform') return values.slice(0, IDENTITY.length);
  if (name === 'translate') return translation(vector(0));
  if (name === 'scale') return scaling(vector(1));
  if (name === 'orient') return quaternionRotation(values);
  if (name === 'rotate')
    return [...letters].reduce(
      (placement, letter) => compose(rotation(AXES['XYZ'.indexOf(letter)], valueAlong(letter)), placement),
      IDENTITY,
    );
  throw new MeshkindError('MALFORMED', `it has the unknown transform ${quoted(kind)}; export it again`);
}

/** `numbersOf` gives one of the prim's attributes, or nothing. */
export function primPlacement(parent: Placement, order: string[], numbersOf: (name: string) => number[]): Placement {
  let placement = parent;
  for (const entry of order) {
    if (entry === '!resetXformStack!') placement = IDENTITY;
    const name = entry.replace(/^!invert!/, '');
    const values = numbersOf(name);
    if (values.length === 0) continue;
    const own = operation(name.split(':')[1], values);
    placement = compose(placement, name === entry ? own : inverse(own));
  }
  return placement;
}
