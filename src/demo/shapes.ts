import { range } from '../base/arrays.js';
import type { Vector } from '../mesh/mesh.js';
import { along, unit } from '../mesh/vector.js';
import { box, capsule, lathe, type Solid, tube } from './solids.js';

/** Draws a number between two bounds. */
export type Between = (low: number, high: number) => number;
export type ShapeMaker = (between: Between) => Solid[];

const SIGNS = [-1, 1];

function fourLegs(between: Between, width: number, depth: number, height: number): Solid[] {
  const thickness = between(0.05, 0.1);
  const splay = between(0, 0.08);
  const isRound = between(0, 1) < 0.5;
  return SIGNS.flatMap((u) =>
    SIGNS.map((v) => {
      const [x, y] = [u * (width / 2 - thickness), v * (depth / 2 - thickness)];
      return isRound
        ? tube(
            [
              [x + u * splay, y + v * splay, 0],
              [x, y, height],
            ],
            thickness / 2,
          )
        : box([x, y, 0], [thickness, thickness, height]);
    }),
  );
}

const chair: ShapeMaker = (between) => {
  const [width, depth, seat, back] = [between(0.8, 1.1), between(0.8, 1), between(0.75, 1), between(0.8, 1.2)];
  const slats = Math.floor(between(1, 6));
  const slatWidth = slats === 1 ? width : width / (2 * slats - 1);
  return [
    ...fourLegs(between, width, depth, seat),
    box([0, 0, seat], [width, depth, 0.08]),
    ...range(slats).map((slat) =>
      box([(2 * slat + 0.5) * slatWidth - width / 2, depth / 2 - 0.03, seat + 0.08], [slatWidth, 0.06, back]),
    ),
    box([0, depth / 2 - 0.03, seat + 0.08 + back], [width, 0.07, between(0.08, 0.2)]),
  ];
};

const table: ShapeMaker = (between) => {
  const [width, depth, height, top] = [between(1.3, 2.4), between(0.9, 1.4), between(0.7, 1.1), between(0.04, 0.1)];
  if (between(0, 1) < 0.5)
    return [...fourLegs(between, width, depth, height), box([0, 0, height], [width, depth, top])];
  const [foot, stem] = [between(0.25, 0.4), between(0.05, 0.1)];
  return [
    lathe([
      [foot, 0],
      [foot, 0.04],
      [stem, 0.12],
      [stem, height],
      [width / 2, height],
      [width / 2, height + top],
    ]),
  ];
};

const bookcase: ShapeMaker = (between) => {
  const [width, depth, height, shelves] = [
    between(0.8, 1.6),
    between(0.3, 0.45),
    between(1.4, 2.2),
    Math.floor(between(4, 7)),
  ];
  return [
    ...SIGNS.map((side) => box([(side * (width + 0.04)) / 2, 0, 0], [0.04, depth, height + 0.04])),
    ...range(shelves).map((shelf) => box([0, 0, (shelf * height) / (shelves - 1)], [width, depth, 0.04])),
    box([0, depth / 2 + 0.01, 0], [width + 0.08, 0.02, height + 0.04]),
  ];
};

/** A hollow vessel with this outside profile of [radius, height], open at the top. */
function vessel(outside: number[][], wall: number): Solid {
  return lathe([
    ...outside,
    ...outside.toReversed().map(([radius, height]) => [radius - wall, Math.max(height, wall)]),
  ]);
}

const mug: ShapeMaker = (between) => {
  const [base, rim, height, reach] = [between(0.36, 0.5), between(0.45, 0.55), between(0.85, 1.3), between(0.28, 0.4)];
  const handle = range(11).map((step): Vector => {
    const share = 0.5 - 0.3 * Math.cos((Math.PI * step) / 10);
    return [base + share * (rim - base) - 0.02 + reach * Math.sin((Math.PI * step) / 10), 0, share * height];
  });
  return [
    vessel(
      [
        [base, 0],
        [rim, height],
      ],
      0.05,
    ),
    tube(handle, between(0.04, 0.07)),
  ];
};

const bottle: ShapeMaker = (between) => {
  const [radius, neck, body, shoulder] = [
    between(0.3, 0.45),
    between(0.1, 0.15),
    between(0.9, 1.5),
    between(0.25, 0.6),
  ];
  const curve = range(7).map((step) => [
    neck + ((radius - neck) * (1 + Math.cos((Math.PI * step) / 6))) / 2,
    body + (shoulder * step) / 6,
  ]);
  return [vessel([[radius * between(0.85, 1), 0], ...curve, [neck, body + shoulder + between(0.2, 0.6)]], 0.03)];
};

const wineglass: ShapeMaker = (between) => {
  const [foot, stem, radius, bowl, flare] = [
    between(0.3, 0.42),
    between(0.6, 1),
    between(0.35, 0.5),
    between(0.7, 1),
    between(1.6, 2.3),
  ];
  const outside = range(8).map((step) => [
    0.04 + radius * Math.sin((flare * step) / 7),
    stem + bowl * (step / 7) ** 1.6,
  ]);
  const inside = outside.toReversed().map(([r, height]) => [r - 0.025, height + 0.02]);
  return [lathe([[foot, 0], [foot, 0.02], [0.04, 0.08], ...outside, ...inside])];
};

/** Two bones from `root`, each bent by up to `swing` away from the direction before it. */
function limb(between: Between, root: Vector, heading: Vector, swing: number, bone: number, radius: number): Solid[] {
  const bend = (direction: Vector) => unit(direction.map((value) => value + between(-swing, swing)) as Vector);
  const upper = bend(heading);
  const joint = along(root, upper, bone);
  return [capsule(root, joint, radius), capsule(joint, along(joint, bend(upper), bone), 0.8 * radius)];
}

const person: ShapeMaker = (between) => {
  const [build, lean] = [between(0.85, 1.2), between(-0.1, 0.15)];
  return [
    ...SIGNS.flatMap((side) => [
      capsule([0.05 * side, 0, 0], [0.08 * side, lean, 0.45], 0.11 * build),
      ...limb(between, [0.19 * side, lean, 0.48], [side, 0, between(-1.2, 0.6)], 0.6, 0.3, 0.05 * build),
      ...limb(between, [0.09 * side, 0, -0.05], [0.2 * side, 0, -1], 0.4, 0.42, 0.075 * build),
    ]),
    capsule([0, lean, 0.69], [0, lean, 0.74], 0.11),
  ];
};

const dog: ShapeMaker = (between) => {
  const [half, girth, leg] = [between(0.3, 0.45), between(0.13, 0.18), between(0.17, 0.26)];
  const head: Vector = [half + 0.2, between(-0.1, 0.1), between(0.1, 0.3)];
  return [
    capsule([-half, 0, 0], [half, 0, 0.02], girth),
    capsule([half, 0, 0.04], head, 0.1),
    capsule(head, along(head, [1, 0, -0.2], between(0.14, 0.22)), 0.055),
    ...limb(between, [-half - 0.1, 0, 0.05], [-1, 0, 0.5], 0.6, 0.16, 0.03),
    ...SIGNS.flatMap((side) => [
      capsule(along(head, [0, side, 1], 0.06), along(head, [0, side, 2], 0.08), 0.025),
      ...SIGNS.flatMap((end) => limb(between, [end * half, 0.09 * side, -0.07], [0, 0, -1], 0.35, leg, 0.05)),
    ]),
  ];
};

export const SHAPES: Record<string, ShapeMaker> = { bookcase, bottle, chair, dog, mug, person, table, wineglass };

/** Of no class, to show `unknown`. */
export const spring: ShapeMaker = (between) => {
  const pitch = between(0.012, 0.018);
  return [
    tube(
      range(120).map((step) => [0.5 * Math.cos(step / 3), 0.5 * Math.sin(step / 3), pitch * step]),
      0.05,
    ),
  ];
};
