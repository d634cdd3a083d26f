import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findContainment } from '../src/align/containment/containment.js';
import { placed } from '../src/align/containment/pose-fit.js';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box, join } from '../src/demo/solids.js';
import { near } from './support/check.js';
import { brick, clean, cylinder, mirrored, reordered, scaled, subdivided, triples } from './support/meshes.js';
import { figure, flange, grownOut, moved, posed, supported, withFaces } from './support/prints.js';

const measured = (mesh) => ({ mesh: clean(mesh), millimetres: 1 });
const relate = (first, second) => findContainment(measured(first), measured(second));
const plate = (...meshes) => join(meshes.map((mesh, place) => moved(posed(mesh, place), [100 * place, 0, 0])));

test('a figure is within its supported print, in any pose and size, and the print contains it', () => {
  for (const seed of range(4)) {
    const print = reordered(moved(posed(scaled(supported(figure(seed)), 2.5), seed), [300, 10, 0]), seededRandom(seed));
    const found = relate(figure(seed), print);
    assert.equal(found.relation, 'within');
    assert.equal(found.occurrences, 1);
    assert.equal(found.mirrored, false);
    near(found.scale, 2.5, 1e-4);
    near(found.share, 1, 0.01);
    const [from, to] = [figure(seed), moved(posed(scaled(figure(seed), 2.5), seed), [300, 10, 0])].map(
      (mesh) => triples(mesh.positions)[7],
    );
    near(placed(found.transform, from), to, 1e-3);
    const back = relate(print, figure(seed));
    assert.equal(back.relation, 'contains');
    near(back.scale, 0.4, 1e-4);
    near(placed(back.transform, to), from, 1e-3);
  }
});

test('a mirrored print says so, and units count in the scale', () => {
  const found = findContainment(
    { mesh: clean(figure(0)), millimetres: 10 },
    measured(mirrored(scaled(supported(figure(0)), 10))),
  );
  assert.equal(found.mirrored, true);
  assert.equal(found.scale, 1);
});

test('supports that are fused to the surface, a cavity, and lost faces do not hide a figure', () => {
  const random = seededRandom(1);
  const prints = [
    grownOut(figure(1)),
    join([figure(1), scaled(figure(1), 0.5), box([0, 0, -40], [9, 9, 9])]),
    supported(
      withFaces(figure(1), () => random() > 0.25),
      150,
    ),
  ];
  for (const print of prints) assert.equal(relate(figure(1), posed(print, 3))?.relation, 'within');
  assert.equal(relate(flange(), posed(grownOut(flange()), 3))?.relation, 'within');
});

test('a figure is within its pieces laid side by side, and contains each', () => {
  const halves = [1, -1].map((side) => withFaces(figure(2), ([[x]]) => side * (x - 0.01) > 0));
  const found = relate(figure(2), plate(...halves));
  assert.equal(found.relation, 'within');
  assert.equal(found.occurrences, 1);
  near(found.share, 1, 0.01);
  assert.equal(relate(figure(2), posed(halves[0], 1)).relation, 'contains');
});

test('a symmetric part is counted once for each time that a plate holds it', () => {
  for (const count of [1, 2, 7]) {
    const found = relate(flange(), plate(figure(0), ...range(count).map(() => flange())));
    assert.equal(found.occurrences, count);
    assert.equal(found.mirrored, false);
  }
});

test('a body that was tessellated again is counted with the others', () => {
  assert.equal(
    relate(flange(), plate(flange({ sides: 96 }), figure(0), flange(), subdivided(flange()))).occurrences,
    3,
  );
});

test('a revision on a plate is not the part', () => {
  assert.equal(relate(flange(), plate(flange({ bore: 3.7 }), figure(0))), undefined);
});

test('copies, near copies and other shapes on the same supports are neither', () => {
  assert.equal(relate(figure(0), posed(figure(0), 1)), undefined);
  assert.equal(relate(supported(figure(0)), posed(supported(figure(0)), 1)), undefined);
  assert.equal(relate(flange(), flange({ bore: 3.7 })), undefined);
  assert.equal(relate(figure(0), supported(figure(1))), undefined);
  assert.equal(relate(supported(figure(0)), supported(figure(1))), undefined);
});

test('a plain shape counts only as a body of its own size', () => {
  for (const shape of [brick, cylinder]) {
    assert.equal(relate(shape, plate(figure(0), scaled(shape, 3))), undefined);
    assert.equal(relate(shape, plate(figure(0), shape, scaled(shape, 3), shape)).occurrences, 2);
  }
});
