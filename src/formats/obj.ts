// Wavefront OBJ. Only `v` and `f` carry surface; all objects and groups form one mesh, and give its parts their names.
// Without faces it is a cloud, whose normals are its `vn` lines in order.
import { MeshkindError } from '../base/errors.js';
import { MeshBuilder } from '../mesh/builder.js';
import { badVertexNumber } from '../mesh/mesh.js';
import { addRun, type NamedRun, ownName } from '../mesh/names.js';
import { MAX_INSTANCES } from '../mesh/scene.js';
import { keyword, LineReader } from './lines.js';
import { decodeText, type Format } from './source.js';

const VERTEX = keyword('v');
const NORMAL = keyword('vn');
const FACE = keyword('f');
const OLD_FACE = keyword('fo');
const FREE_FORM_SURFACE = keyword('surf');
const OBJECT = keyword('o');
const GROUP = keyword('g');
/** A large mesh lists its normals before its faces too, and must not pay for them. A larger cloud's are fitted. */
const MAX_NORMALS = 1_000_000;

/** The faces from one `o` or `g` line to the next. */
interface Stretch {
  object?: string;
  group?: string;
  before: number[];
}

/** Where there are several objects, groups are only their materials or sides. Polygons follow all the triangles. */
function runsOf(stretches: Stretch[], totals: number[]): NamedRun[] {
  const byObject = new Set(stretches.map(({ object }) => object).filter(Boolean)).size > 1;
  const runs: NamedRun[] = [];
  for (const kind of totals.keys())
    for (const [index, { object, group, before }] of stretches.entries()) {
      const after = stretches[index + 1]?.before ?? totals;
      addRun(runs, byObject ? object || group : group || object, after[kind] - before[kind]);
    }
  return runs;
}

export const obj: Format = {
  name: 'OBJ',
  extensions: ['.obj'],
  recognises: (head) => /^[ \t]*(v[ \t]+[-+.\d]|mtllib )/im.test(decodeText(head)),

  async read(input) {
    const lines = new LineReader(input);
    const builder = new MeshBuilder();
    let highestVertex = 0;
    const normals: number[] = [];
    const stretches: Stretch[] = [{ before: [0, 0] }];
    await lines.each(() => {
      const { values, start, count } = lines;
      if (lines.keyword === VERTEX) {
        lines.expectNumbers(1, 3, "a vertex's three coordinates");
        builder.addVertex(values[start + 1], values[start + 2], values[start + 3]);
      } else if (lines.keyword === FACE || lines.keyword === OLD_FACE) {
        for (let at = start + 1; at < start + count; at++) {
          // Vertices count from 1, or back from the latest.
          const vertex = values[at] < 0 ? builder.vertexCount + values[at] : values[at] - 1;
          if (vertex >>> 0 !== vertex) throw lines.unexpected('vertex numbers that count from 1');
          if (vertex >= highestVertex) highestVertex = vertex + 1;
          values[at] = vertex;
        }
        builder.addFace(values, start + 1, count - 1);
      } else if ((lines.keyword === OBJECT || lines.keyword === GROUP) && stretches.length < MAX_INSTANCES) {
        const [name, before] = [lines.afterKeyword(), builder.triangleCounts()];
        const { object } = stretches[stretches.length - 1];
        stretches.push(lines.keyword === OBJECT ? { object: name, before } : { object, group: ownName(name), before });
      } else if (lines.keyword === NORMAL && highestVertex === 0 && normals.length < 3 * MAX_NORMALS) {
        normals.push(values[start + 1], values[start + 2], values[start + 3]);
      } else if (lines.keyword === FREE_FORM_SURFACE) {
        throw new MeshkindError('UNKNOWN_FORMAT', 'this OBJ holds free-form (NURBS) surfaces; export it as polygons');
      }
    });
    if (highestVertex > builder.vertexCount) throw badVertexNumber(highestVertex, builder.vertexCount);
    const names = runsOf(stretches, builder.triangleCounts());
    return { mesh: builder.finish(normals), names };
  },
};
