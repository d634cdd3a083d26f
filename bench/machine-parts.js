// Generated machine parts in four families. Within a family, the classes differ by one small feature, and their
// proportions vary far more than that.
import earcut, { flatten } from 'earcut';
import { range } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { join, lathe } from '../dist/demo/solids.js';

/** A prism on an outline with holes, each a list of [x, y]. */
function extruded(rings, height, base = 0) {
  const { vertices, holes } = flatten(rings);
  const count = vertices.length / 2;
  const cap = earcut(vertices, holes);
  const walls = [0, ...holes].flatMap((start, ring) =>
    rings[ring].flatMap((_, k) => {
      const [a, b] = [start + k, start + ((k + 1) % rings[ring].length)];
      return [a, b, b + count, a, b + count, a + count];
    }),
  );
  return {
    positions: [base, base + height].flatMap((z) => rings.flat().flatMap(([x, y]) => [x, y, z])),
    indices: [...cap, ...cap.map((vertex) => vertex + count), ...walls],
  };
}

function arc([x, y], radius, sides, from = 0, to = 2 * Math.PI * (1 - 1 / sides)) {
  return range(sides).map((k) => {
    const angle = from + ((to - from) * k) / (sides - 1);
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

function plate(feature, between) {
  const [width, depth, radius] = [between(8, 12), between(4, 7), between(0.3, 0.5)];
  const [left, right] = [between(1.5, 3), between(5.5, 6.5)].map((x) => [x, between(1.2, 2.8)]);
  const notch = [
    [right[0], 0],
    [right[0], 2 * radius],
    [right[0] + 2 * radius, 2 * radius],
    [right[0] + 2 * radius, 0],
  ];
  const slot = [
    ...arc([left[0] + 3 * radius, left[1]], radius, 9, -Math.PI / 2, Math.PI / 2),
    ...arc(left, radius, 9, Math.PI / 2, (3 * Math.PI) / 2),
  ];
  const holes = { hole: [arc(left, radius, 16)], holes: [arc(left, radius, 16), arc(right, radius, 16)], slot: [slot] };
  const outline = [[0, 0], ...(feature === 'notch' ? notch : []), [width, 0], [width, depth], [0, depth]];
  return extruded([outline, ...(holes[feature] ?? [])], between(0.4, 1));
}

function disc(feature, between) {
  const [radius, bore] = [between(4, 6), between(1, 1.8)];
  const gapped = (gap) => arc([0, 0], bore, 24, gap, 2 * Math.PI - gap);
  const keyway = [...gapped(0.25), ...[-1, 1].map((side) => [1.3 * bore, side * bore * Math.sin(0.25)])];
  const pin = arc([between(2.5, 3.3), 0], between(0.25, 0.4), 16);
  const inner = { keyway: [keyway], flat: [gapped(0.7)], pin: [arc([0, 0], bore, 24), pin] };
  return extruded([arc([0, 0], radius, 48), ...(inner[feature] ?? [arc([0, 0], bore, 24)])], between(0.6, 1.6));
}

function bracket(feature, between) {
  const [foot, back, wall, size] = [between(5, 8), between(4, 7), between(0.5, 0.9), between(0.6, 1)];
  const corners = {
    fillet: arc([wall + size, wall + size], size, 8, (3 * Math.PI) / 2, Math.PI),
    chamfer: [
      [wall + size, wall],
      [wall, wall + size],
    ],
  };
  const toe =
    feature === 'lip'
      ? [
          [foot, wall + size / 2],
          [foot - wall, wall + size / 2],
          [foot - wall, wall],
        ]
      : [[foot, wall]];
  return extruded(
    [[[0, 0], [foot, 0], ...toe, ...(corners[feature] ?? [[wall, wall]]), [wall, back], [0, back]]],
    between(3, 6),
  );
}

function bolt(feature, between) {
  const [radius, length, head, height] = [between(0.4, 0.6), between(4, 9), between(0.8, 1.05), between(0.5, 0.9)];
  const ends = {
    groove: [
      [radius, 0],
      [radius, 0.5],
      [0.7 * radius, 0.5],
      [0.7 * radius, 0.8],
      [radius, 0.8],
    ],
    point: [
      [0.5 * radius, 0],
      [radius, 0.5 * radius],
    ],
  };
  const shank = lathe([...(ends[feature] ?? [[radius, 0]]), [radius, length]]);
  return join([shank, extruded([arc([0, 0], head, feature === 'hexagon' ? 6 : 24)], height, length)]);
}

const FAMILIES = [
  [plate, ['plain', 'hole', 'holes', 'slot', 'notch']],
  [disc, ['plain', 'keyway', 'flat', 'pin']],
  [bracket, ['plain', 'fillet', 'chamfer', 'lip']],
  [bolt, ['plain', 'hexagon', 'groove', 'point']],
];

/** By class name, what makes a part from a source of numbers between two bounds. */
export const MACHINE_PARTS = Object.fromEntries(
  FAMILIES.flatMap(([family, features]) =>
    features.map((feature) => [`${family.name}-${feature}`, (between) => family(feature, between)]),
  ),
);

/** A data set of `count` parts a class. */
export function machinePartSet(count) {
  const random = seededRandom(0);
  return Object.entries(MACHINE_PARTS).flatMap(([label, make]) =>
    range(count).map(() => ({ label, mesh: make((low, high) => low + (high - low) * random()) })),
  );
}
