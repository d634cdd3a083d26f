import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { StepFile } from '../src/formats/cad/step-file.js';
import { compare, describe, duplicates, index, inspect } from '../src/index.js';
import { expandInput } from '../src/node/inputs/expand.js';
import { differenceView } from '../src/node/workers/tasks/view.js';
import { fixture, near } from './support/check.js';
import { folderWith } from './support/files.js';
import { assembly, step, zip } from './support/formats.js';
import { brick, cube, mapped, signedVolume } from './support/meshes.js';
import { factsOf, read } from './support/read.js';

const TESSELLATED = fixture('meshes/step_tessellated.step').toString();
const withEntities = (text, entities) => text.replace(/ENDSEC;\s*END-ISO/, `${entities}\n$&`);

test('entities are found past comments and strings, with their escapes undone', () => {
  const file = new StepFile(
    "DATA;/* #9=X(); */ #1 = a('it''s; #2=\\X2\\00E9\\X0\\',(1.E1,-2.),#2,$,.t.);\n#2=(B(L(3.))C());",
  );
  assert.deepEqual(file.values({ id: 1 }), ["it's; #2=é", [10, -2], { id: 2 }, null, '.T.']);
  assert.deepEqual(file.values({ id: 2 }, 'B'), [[3]]);
  assert.equal(file.typeOf({ id: 9 }), '');
});

test('tessellated AP242 is read in its unit, from triangles, strips and fans', async () => {
  near((await factsOf('a.step', TESSELLATED)).box, [3, 4, 12]);
  near((await factsOf('a.step', TESSELLATED.replace('.MILLI.', '.CENTI.'))).box, [30, 40, 120]);
  const strips = "#23=COMPLEX_TRIANGULATED_FACE('',#22,8,(),$,(),((5,1,6,2,8,4,7,3,5,1,1)),((1,3,4,2),(5,6,8,7)));";
  near(signedVolume(await read('a.step', TESSELLATED.replace(/#23=.*/, strips))), 144);
  await assert.rejects(read('a.step', TESSELLATED.replace('(2,8,6)', '(2,8,9)')), {
    code: 'MALFORMED',
    message: /#23 uses a point/,
  });
});

test('a part that has a boundary representation and triangles counts once', async () => {
  const solid = step([brick]);
  const [, shape, context] = /(#\d+)=FACETED_BREP_SHAPE_REPRESENTATION\(.*,(#\d+)\)/.exec(solid);
  const triangles = `#900=COORDINATES_LIST('',3,((0.,0.,0.),(9.,0.,0.),(0.,9.,0.))); #901=TRIANGULATED_FACE('',#900,3,(),$,(),((1,2,3)));
    #902=TESSELLATED_SHAPE_REPRESENTATION('',(#901),${context}); #903=SHAPE_REPRESENTATION_RELATIONSHIP('','',${shape},#902);`;
  near((await factsOf('a.step', withEntities(solid, triangles))).area, 22, 1e-4);
});

test('.stpZ is read as gzip and as zip', async () => {
  near((await factsOf('a.stpZ', fixture('meshes/step_zipped.stpZ'))).area, 75.398, 0.7);
  near((await factsOf('a.stpZ', gzipSync(TESSELLATED))).area, 192);
  near((await factsOf('a.stpZ', zip({ 'foot.stp': TESSELLATED, 'frame.stp': assembly('foot.stp') }))).area, 384, 1e-3);
});

test("an assembly's parts are read from the files beside it, and a change in one is seen", async () => {
  const folder = folderWith({ 'frame.stp': assembly('parts\\\\foot.stp'), 'parts/foot.stp': step([brick]) });
  const [path, cache] = [join(folder, 'frame.stp'), join(folder, 'cache')];
  const [whole] = await inspect(path);
  assert.equal(whole.triangles, 24);
  near(whole.box, [255.5, 2, 3], 1e-4);
  const [before] = await describe(path, { cache });
  writeFileSync(join(folder, 'parts/foot.stp'), step([cube]));
  assert.notDeepEqual((await describe(path, { cache }))[0].extents, before.extents);
});

test("a library's assemblies are no longer identical once a part of one has changed", async () => {
  const files = ['a', 'b'].flatMap((name) => [
    [`cad/${name}/frame.stp`, assembly('foot.stp')],
    [`cad/${name}/foot.stp`, TESSELLATED],
  ]);
  const folder = folderWith(Object.fromEntries(files));
  const library = join(folder, 'cad.db');
  await index(join(folder, 'cad'), library);
  assert.equal((await duplicates(library)).groups.length, 2);
  writeFileSync(join(folder, 'cad/b/foot.stp'), TESSELLATED.replace(/\b12\./g, '30.'));
  assert.deepEqual((await duplicates(library)).groups, []);
});

test('a part that is missing, outside the folder or its own assembly is named', async () => {
  const folder = folderWith({
    'in/a.stp': assembly('gone.stp'),
    'in/b.stp': assembly('../foot.stp'),
    'in/c.stp': assembly('c.stp'),
    'foot.stp': TESSELLATED,
  });
  const [missing, outside, circular] = await inspect(join(folder, 'in'));
  assert.match(missing.error.message, /gone\.stp/);
  assert.match(outside.error.message, /outside the folder/);
  assert.match(circular.error.message, /contains itself/);
});

test('a file too large to be given to Open CASCADE whole gives the same solids', async () => {
  const small = step([brick, mapped(cube, ([x, y, z]) => [x + 5, y, z])], 'CENTI');
  const large = withEntities(small, `/*${' '.repeat(41e6)}*/`);
  assert.deepEqual(await read('a.step', large), await read('a.step', small));
});

test('a face that cannot be tessellated marks its solid as incomplete, and nothing is proved from it', async () => {
  const whole = step([brick, mapped(cube, ([x, y, z]) => [x + 5, y, z])]);
  // A face on a plane that has no bounds has no end. Open CASCADE puts the solid that it breaks last.
  const folder = folderWith({
    'whole.step': whole,
    'gap.step': whole.replace(/FACE_SURFACE\('',\(#\d+\)/, "FACE_SURFACE('',()"),
  });
  const [path, other] = ['gap.step', 'whole.step'].map((name) => join(folder, name));
  assert.equal((await inspect(path))[0].incomplete, true);
  assert.equal((await inspect(other))[0].incomplete, undefined);
  assert.deepEqual(
    (await describe(path, { parts: true })).map(({ incomplete }) => incomplete),
    [undefined, true],
  );
  await assert.rejects(compare(path, other), /incomplete/);
  const [[original], [item]] = [await expandInput(path, 0), await expandInput(other, 1)];
  await assert.rejects(differenceView({ ...item, original }, {}), /incomplete/);
  assert.equal((await compare(`${path}#1`, `${other}#2`)).relation, 'copy');
});
