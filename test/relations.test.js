// Copy, variant, near or different.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { integrateSurface, mayBeCopies } from '../src/align/integrals.js';
import { matchSurfaces } from '../src/align/match.js';
import { Surface } from '../src/align/surface.js';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box } from '../src/demo/solids.js';
import { randomRotation } from '../src/mesh/transform.js';
import { arc, CAD_PARTS, cadPair, circle, plate, rectangle, revolved } from './support/cad-parts.js';
import { near } from './support/check.js';
import { clean, generated, grid, linearlyMapped, mapped, mirrored, scaled, subdivided } from './support/meshes.js';

const random = seededRandom(15);
const moved = (mesh) => mapped(linearlyMapped(mesh, randomRotation(random)), ([x, y, z]) => [x + 40, y - 7, z]);
const align = (a, b, options) => matchSurfaces(new Surface(clean(a)), new Surface(clean(b)), options);
const relationOf = (...pair) => align(...pair).match?.relation ?? 'different';
const rod = (radius, segments, phase) =>
  revolved(
    [
      [0, 0],
      [radius, 0],
      [radius, 60],
      [0, 60],
    ],
    segments,
    phase,
  );
const drilled = (radius, segments, height = 4) =>
  plate({ outline: rectangle([200, 120]), height, holes: [circle([40, 30], radius, segments)] });

test('two tessellations of a part are copies, and any small revision is near', () => {
  for (const [kind, { revisions }] of Object.entries(CAD_PARTS)) {
    for (const revision of [undefined, undefined, undefined, ...revisions]) {
      const {
        title,
        meshes: [a, b],
      } = cadPair(random, kind, revision);
      assert.equal(relationOf(a, moved(b)), revision ? 'near' : 'copy', title);
    }
  }
});

/** Each takes a change of 0.1 mm or none, and the segments in a circle. */
const PROFILES = {
  groove(change, segments) {
    const rim = arc([110, 36], 24 + change, 1.5 * Math.PI, Math.PI / 2, segments / 2);
    return [[15, 0], [110, 0], ...rim, [110, 72], [15, 72], [15, 0]];
  },
  fillet(change, segments) {
    const radius = 30 + change / (Math.SQRT2 - 1);
    return [[0, 0], [110, 0], ...arc([110 - radius, 90 - radius], radius, 0, Math.PI / 2, segments / 4), [0, 90]];
  },
  ring: (change, segments) => arc([80, 0], 30 + change, 0, 2 * Math.PI, segments),
  'dome, whose wall is thinner than its chords sag': (change, segments) => [
    ...arc([0, 0], 110, Math.PI / 2, 0, segments / 4),
    ...arc([0, 0], 108.5 - change, 0, Math.PI / 2, segments / 4),
  ],
};

for (const [name, profile] of Object.entries(PROFILES))
  test(`0.1 mm shows between coarse tessellations of a ${name}`, () => {
    for (const [first, second, phase] of [
      [16, 12, 0],
      [12, 20, 0.2],
      [20, 24, 0.6],
    ]) {
      const relationAfter = (change) =>
        relationOf(revolved(profile(0, first), first), moved(revolved(profile(change, second), second, phase)));
      assert.deepEqual(
        { same: relationAfter(0), changed: relationAfter(0.1) },
        { same: 'copy', changed: 'near' },
        `${first} and ${second} segments`,
      );
    }
  });

test('a blend that starts at the end of a fillet is no part of its surface of revolution', () => {
  const { revolutions, mesh } = new Surface(
    clean(
      grid(7, 6, (u, v) => {
        const [around, across, minor] = [(7 * u * Math.PI) / 12, v * Math.PI, u < 1 ? 10 : 8];
        const radius = 50 + minor * Math.sin(across);
        return [radius * Math.cos(around), radius * Math.sin(around), minor * Math.cos(across)];
      }),
    ),
  );
  const turned = range(mesh.indices.length / 3).filter((face) => revolutions.at(face));
  assert.equal(turned.length, 2 * 6 * 6);
});

test('a free form that is too coarse in both meshes to rule out 0.1 mm is near', () => {
  const oval = (change, segments, phase) =>
    mapped(revolved(PROFILES.groove(change, segments), segments, phase), ([x, y, z]) => [x, 0.75 * y, z]);
  for (const phase of [0.2, 0.7]) assert.equal(relationOf(oval(0, 16, 0), oval(0.1, 20, phase)), 'near');
  assert.equal(relationOf(oval(0, 48, 0), oval(0, 64, 0.2)), 'copy');
});

test("a copy's distance is the sag of the coarser chords, and the finer mesh is named", () => {
  const { match, finer } = align(rod(10, 16), moved(rod(10, 128)));
  near(match.distance, 10 * (1 - Math.cos(Math.PI / 16)), 0.005);
  assert.deepEqual(
    { relation: match.relation, scale: match.scale, finer },
    { relation: 'copy', scale: 1, finer: 'second' },
  );
  assert.equal(align(rod(10, 16), subdivided(rod(10, 16))).finer, undefined);
});

test('a change far smaller than the sag shows, however the facets fall', () => {
  for (const [segments, phase] of [
    [16, Math.PI / 16],
    [30, 0.05],
    [128, 0],
  ])
    assert.equal(relationOf(rod(50, 16), moved(rod(50.1, segments, phase))), 'near', `${segments} segments`);
});

test('the integrals allow every tessellation of a part, and refuse a slightly thicker one', () => {
  const mayBe = (...pair) => mayBeCopies(...pair.map((mesh) => integrateSurface(new Surface(clean(mesh)))));
  for (const kind of Object.keys(CAD_PARTS)) {
    for (const { title, meshes } of range(10).map(() => cadPair(random, kind))) assert.ok(mayBe(...meshes), title);
  }
  assert.equal(mayBe(rod(10, 48), rod(10.05, 48)), false);
  assert.equal(relationOf(rod(10, 48), moved(rod(10.05, 48)), { measuredUpTo: 0 }), 'near');
});

test('a hexagon is no circle, a chamfer no fillet, and a dished face not flat', () => {
  const knob = (rim, top = [[0, 30]]) => revolved([[0, 0], [30, 0], ...rim, ...top], 48);
  const fillet = arc([24, 24], 6, 0, Math.PI / 2, 4);
  const dish = range(6).map((k) => [10 - 2 * k, 30 - 0.3 * (1 - (1 - k / 5) ** 2)]);
  assert.equal(relationOf(drilled(3, 6), drilled(3, 64)), 'near');
  assert.equal(relationOf(knob(fillet), knob([fillet[0], fillet[4]])), 'near');
  assert.equal(relationOf(knob(fillet), knob(fillet, dish)), 'near');
});

test('a change of scale does not hide a moved face, and is a variant however slight', () => {
  assert.equal(relationOf(box([0, 0, 0], [250, 30, 20]), moved(box([0, 0, 0], [250.1, 30, 20]))), 'near');
  const { relation, scale } = align(drilled(2, 24), moved(scaled(drilled(2, 24), 1.002))).match;
  assert.equal(relation, 'variant');
  near(scale, 1.002, 1e-5);
});

test('a variant may be tessellated another way too', () => {
  const build = CAD_PARTS.bracket.design(80, (low, high) => (low + high) / 2);
  const [coarse, fine] = [16, 64].map((segments) => build({ segments, phase: 0 }, {}));
  const { relation, scale, mirrored: isMirrored } = align(coarse, moved(mirrored(scaled(fine, 2)))).match;
  assert.deepEqual({ relation, isMirrored }, { relation: 'variant', isMirrored: true });
  near(scale, 2, 1e-4);
});

test('few decimals are rounding, but round dimensions are not', () => {
  const dog = generated('dog', 1);
  const rounded = mapped(moved(dog), (point) => point.map((value) => Number(value.toFixed(3))));
  assert.equal(relationOf(dog, rounded), 'copy');
  assert.equal(relationOf(box([0, 0, 0], [20, 30, 10]), box([0, 0, 0], [20, 30, 10.01])), 'near');
});

test('a tolerance widens the allowance by that many millimetres', () => {
  const pair = [drilled(1.6, 32), moved(drilled(1.7, 48))];
  assert.equal(relationOf(...pair, { tolerance: 0.05 }), 'near');
  assert.equal(relationOf(...pair, { tolerance: 0.12 }), 'copy');
});

test('a pinhole in a sheet is a difference', () => {
  const whole = grid(2, 2, (u, v) => [100 * u, 60 * v, 0]);
  const { positions, indices } = plate({
    outline: rectangle([100, 60]),
    height: 1,
    holes: [circle([31, 22], 0.1, 12)],
  });
  const pierced = { positions, indices: indices.slice(0, 3 * (4 + 12)) };
  assert.equal(relationOf(whole, pierced), 'near');
});

test('a sliver that only one pose keeps is no hole', () => {
  const { positions, indices } = grid(3, 3, (u, v) => [90 * u, 60 * v, 0]);
  // The middle quad's first triangle is split at a point on its long side, and a sliver fills the gap.
  const withSliver = (width) => ({
    positions: [...positions, 45 + width, 30 - width, 0],
    indices: [...indices.slice(0, 24), 5, 6, 16, 16, 6, 10, 5, 16, 10, ...indices.slice(27)],
  });
  assert.equal(relationOf(withSliver(0), moved(withSliver(0.001))), 'copy');
});

test('a hull that was saved in one frame with its part is near it, and other shapes are different', () => {
  const armOf = (waist) =>
    revolved(
      [
        [0, 0],
        [30, 0],
        [30, 60],
        [waist, 64],
        [waist, 236],
        [30, 240],
        [30, 300],
        [0, 300],
      ],
      32,
    );
  const yUp = (mesh) => mapped(mesh, ([x, y, z]) => [x, z, -y]);
  assert.equal(relationOf(yUp(armOf(21)), armOf(30)), 'near');
  assert.equal(relationOf(armOf(8), armOf(30)), 'different');
  for (const [a, b] of [
    ['chair', 'mug'],
    ['person', 'dog'],
    ['bottle', 'mug'],
  ])
    assert.equal(relationOf(generated(a, 1), generated(b, 1)), 'different', `${a} and ${b}`);
  assert.equal(relationOf(rod(10, 16), rod(20, 16)), 'different');
});
