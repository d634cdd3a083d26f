// Machine parts that can be tessellated with any number of segments, and revised in small ways. Lengths are millimetres.
import earcut from 'earcut';
import { range } from '../../src/base/arrays.js';
import { join } from '../../src/demo/solids.js';
import { grid } from './meshes.js';

/** Points on a circle from one angle to another, both ends included. */
export function arc([x, y], radius, start, end, segments) {
  return range(segments + 1).map((k) => {
    const angle = start + ((end - start) * k) / segments;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

export const circle = (centre, radius, segments, phase = 0) =>
  arc(centre, radius, phase, phase + 2 * Math.PI, segments).slice(1);

const quarterOf = (segments) => Math.ceil(segments / 4);

/** With its corners rounded if there is a `fillet`. `segments` is the number in a whole circle. */
export function rectangle([width, depth], fillet = 0, segments = 4) {
  const centres = [
    [width - fillet, depth - fillet],
    [fillet, depth - fillet],
    [fillet, fillet],
    [width - fillet, fillet],
  ];
  if (fillet === 0) return centres;
  return centres.flatMap((centre, k) =>
    arc(centre, fillet, (k * Math.PI) / 2, ((k + 1) * Math.PI) / 2, quarterOf(segments)),
  );
}

/** Turns a profile of [radius, height] about the z axis. */
export function revolved(profile, segments, phase = 0) {
  return grid(segments, profile.length - 1, (u, v) => {
    const [radius, height] = profile[Math.round(v * (profile.length - 1))];
    const angle = phase + 2 * Math.PI * (u % 1);
    return [radius * Math.cos(angle), radius * Math.sin(angle), height];
  });
}

function face(outline, holes, z) {
  const loops = [outline, ...holes];
  const starts = holes.map((_, hole) => loops.slice(0, hole + 1).flat().length);
  return { positions: loops.flat().flatMap(([x, y]) => [x, y, z]), indices: earcut(loops.flat(2), starts) };
}

function wall(loop, low, high) {
  return grid(loop.length, 1, (u, v) => [...loop[Math.round(u * loop.length) % loop.length], v ? high : low]);
}

/** An outline pulled up to `height`, with `holes` through it and `pockets` ({loop, depth}) in its top. */
export function plate({ outline, height, holes = [], pockets = [] }) {
  return join([
    face(outline, holes, 0),
    face(outline, [...holes, ...pockets.map(({ loop }) => loop)], height),
    ...[outline, ...holes].map((loop) => wall(loop, 0, height)),
    ...pockets.flatMap(({ loop, depth }) => [wall(loop, height - depth, height), face(loop, [], height - depth)]),
  ]);
}

/** Outlines in a box of 3 by 5, as x and y in turn. */
const LETTERS = {
  L: [0, 0, 3, 0, 3, 1, 1, 1, 1, 5, 0, 5],
  T: [1, 0, 2, 0, 2, 4, 3, 4, 3, 5, 0, 5, 0, 4, 1, 4],
  F: [0, 0, 1, 0, 1, 2, 2, 2, 2, 3, 1, 3, 1, 4, 3, 4, 3, 5, 0, 5],
  E: [0, 0, 3, 0, 3, 1, 1, 1, 1, 2, 2, 2, 2, 3, 1, 3, 1, 4, 3, 4, 3, 5, 0, 5],
};

function letter(name, [x, y], height) {
  const points = LETTERS[name];
  return range(points.length / 2).map((k) => [x + (points[2 * k] * height) / 5, y + (points[2 * k + 1] * height) / 5]);
}

/**
 * Each kind takes its size and a way to draw numbers, and gives a function from a tessellation ({segments, phase}) and a
 * revision ({engraving, widening, shift}) to a mesh. `revisions` names those that change it.
 */
export const CAD_PARTS = {
  bracket: {
    revisions: ['engraving', 'hole', 'face'],
    design(size, between) {
      const sides = [size, size * between(0.4, 1), size * between(0.02, 0.3)];
      const fillet = between(0, 1) < 0.5 ? 0 : sides[1] * between(0.03, 0.15);
      const radii = range(3).map(() => Math.min(between(1, 5), size / 25));
      const [movedSide, depth, letterSize] = [
        Math.floor(between(0, 3)),
        between(0.2, 0.35),
        size * between(0.03, 0.08),
      ];
      return ({ segments, phase }, { engraving = 'E', widening = 1, shift = 0 }) => {
        const [width, length, height] = sides.with(movedSide, sides[movedSide] + shift);
        const holes = radii.map((radius, k) =>
          circle(
            [size * (0.2 + 0.27 * k), sides[1] * (0.25 + 0.05 * k)],
            k ? radius : radius * widening,
            segments,
            phase,
          ),
        );
        const pockets = engraving ? [{ loop: letter(engraving, [0.4 * size, 0.6 * sides[1]], letterSize), depth }] : [];
        return plate({ outline: rectangle([width, length], fillet, segments), height, holes, pockets });
      };
    },
  },
  flange: {
    revisions: ['engraving', 'hole', 'face'],
    design(size, between) {
      const [height, bore, bolts] = [size * between(0.04, 0.3), size * between(0.05, 0.12), Math.floor(between(3, 9))];
      const boltRadius = Math.min(between(1, 5), size / 25);
      return ({ segments, phase }, { engraving = null, widening = 1, shift = 0 }) => {
        const holes = circle([0, 0], 0.38 * size, bolts).map((centre, k) =>
          circle(centre, k ? boltRadius : boltRadius * widening, segments, phase),
        );
        return plate({
          outline: circle([0, 0], size / 2, segments, phase),
          height: height + shift,
          holes: [circle([0, 0], bore, segments, phase), ...holes],
          pockets: engraving ? [{ loop: letter(engraving, [0.18 * size, 0], 0.06 * size), depth: 0.3 }] : [],
        });
      };
    },
  },
  tube: {
    revisions: ['hole', 'face'],
    design(size, between) {
      const isWasher = between(0, 1) < 0.5;
      const [outer, length] = isWasher ? [size / 2, size * between(0.03, 0.2)] : [size * between(0.1, 0.5), size];
      const [inner, moved] = [outer * between(0.3, 0.85), Math.floor(between(0, 3))];
      return ({ segments, phase }, { widening = 1, shift = 0 }) => {
        const sizes = [inner * widening, outer, length];
        const [a, b, height] = sizes.with(moved, sizes[moved] + shift);
        return revolved(
          [
            [a, 0],
            [b, 0],
            [b, height],
            [a, height],
            [a, 0],
          ],
          segments,
          phase,
        );
      };
    },
  },
  cone: {
    revisions: ['face'],
    design(size, between) {
      const [radius, tip] = [size * between(0.2, 0.5), between(0, 1) < 0.5 ? 0 : between(0.2, 0.8)];
      return ({ segments, phase }, { shift = 0 }) =>
        revolved(
          [
            [0, 0],
            [radius, 0],
            [tip * radius, size + shift],
            [0, size + shift],
          ],
          segments,
          phase,
        );
    },
  },
  torus: {
    revisions: [],
    design(size, between) {
      const minor = size * between(0.05, 0.2);
      return ({ segments, phase }) =>
        revolved(
          arc([size / 2 - minor, 0], minor, phase, phase + 2 * Math.PI, Math.max(12, Math.round(segments / 2))),
          segments,
          phase,
        );
    },
  },
  ball: {
    revisions: [],
    design:
      (size) =>
      ({ segments, phase }) =>
        revolved(arc([0, 0], size / 2, -Math.PI / 2, Math.PI / 2, Math.ceil(segments / 2)), segments, phase),
  },
  knob: {
    revisions: ['engraving', 'hole', 'face'],
    design(size, between) {
      const [radius, height] = [size / 2, size * between(0.3, 1)];
      const [fillet, bore] = [size * between(0.03, 0.2), size * between(0.03, 0.15)];
      return ({ segments, phase }, { engraving = 'E', widening = 1, shift = 0 }) => {
        const rim = arc([radius - fillet, height + shift - fillet], fillet, 0, Math.PI / 2, quarterOf(segments));
        const socket = [
          [0, height / 2],
          [bore * widening, height / 2],
          [bore * widening, 0],
        ];
        const [top, loop] = [height + shift, letter(engraving, [0, 0], 0.1 * size)];
        return join([
          revolved([...socket, [radius, 0], ...rim], segments, phase),
          face(circle([0, 0], radius - fillet, segments, phase), [loop], top),
          wall(loop, top - 0.2, top),
          face(loop, [], top - 0.2),
        ]);
      };
    },
  },
};

const SEGMENTS = [12, 16, 20, 24, 30, 32, 36, 48, 64, 100, 128];
export const REVISIONS = { engraving: { engraving: 'F' }, hole: { widening: 1.05 }, face: { shift: 0.1 } };

/**
 * Two meshes of one part of 20 to 250 mm. Without a `revision` they are two tessellations of it. With one, the second
 * is revised, and in half of the pairs also tessellated another way.
 */
export function cadPair(random, kind, revision) {
  const between = (low, high) => low + (high - low) * random();
  const tessellation = () => ({
    segments: SEGMENTS[Math.floor(between(0, SEGMENTS.length))],
    phase: random() < 0.5 ? 0 : between(0, 1),
  });
  const size = between(20, 250);
  const build = CAD_PARTS[kind].design(size, between);
  const first = tessellation();
  const second = revision && random() < 0.5 ? first : tessellation();
  return {
    title: `${kind} of ${size.toFixed(0)} mm, ${first.segments} and ${second.segments} segments, ${revision ?? 'unchanged'}`,
    meshes: [build(first, {}), build(second, REVISIONS[revision] ?? {})],
  };
}
