// Stanford PLY: ASCII and both binary orders, with faces, triangle strips or points alone.
import { sum } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { MeshBuilder } from '../mesh/builder.js';
import { LineReader, triangleTable, vertexTable } from './lines.js';
import { badHeader, type Element, readPlyHeader } from './ply-header.js';
import { readPlyPoints } from './points/ply.js';
import { FLOAT } from './scalars.js';
import { type ByteReader, decodeText, type Format, truncated } from './source.js';

/** Takes one row, in which property k starts at `values[starts[k]]`. A list is its length and then its items. */
type RowHandler = (values: Float64Array, starts: Int32Array) => void;

const STRIP_BREAK = -1;
const VERTEX_LIST = /^vertex_ind(ex|ices)$/;

function addStrips(builder: MeshBuilder, strips: Float64Array): void {
  for (let at = 0, run = 0; at < strips.length; at++) {
    run = strips[at] === STRIP_BREAK ? 0 : run + 1;
    // Every second triangle of a strip runs the other way.
    if (run >= 3) builder.addTriangle(strips[at - 1 - (run % 2)], strips[at - 2 + (run % 2)], strips[at]);
  }
}

function rowHandler({ name, count, properties }: Element, builder: MeshBuilder): RowHandler {
  if (name === 'vertex') {
    const [x, y, z] = ['x', 'y', 'z'].map((axis) => properties.findIndex((property) => property.name === axis));
    if (Math.min(x, y, z) < 0) throw badHeader('gives its vertices no x, y and z');
    builder.reserve(count, 0);
    return (values, starts) => builder.addVertex(values[starts[x]], values[starts[y]], values[starts[z]]);
  }
  if (count === 0 || (name !== 'face' && name !== 'tristrips')) return () => {};
  const list = properties.findIndex((property) => property.lengthType && VERTEX_LIST.test(property.name));
  if (list < 0) throw badHeader('gives its faces no vertex_indices list');
  if (name === 'tristrips') {
    return (values, starts) =>
      addStrips(builder, values.subarray(starts[list] + 1, starts[list] + 1 + values[starts[list]]));
  }
  builder.reserve(0, count);
  return (values, starts) => builder.addFace(values, starts[list] + 1, values[starts[list]]);
}

/** Whether a row starts with x, y and z, or with the face's list, as nearly all do. These have faster loops. */
function isUsual({ name, properties }: Element): boolean {
  if (name === 'face') return VERTEX_LIST.test(properties[0].name);
  return (
    name === 'vertex' && ['x', 'y', 'z'].every((axis, k) => properties[k]?.name === axis && !properties[k].lengthType)
  );
}

function readTextRows(lines: LineReader, element: Element, builder: MeshBuilder): Promise<void> {
  const { name, count, properties } = element;
  const handle = rowHandler(element, builder);
  const starts = new Int32Array(properties.length);
  const isList = properties.map((property) => property.lengthType !== undefined);
  // Exporters declare colours and the like that they then leave out, so only geometry has to be there.
  const lastNeeded = properties.findLastIndex((property) => /^([xyz]|vertex_ind(ex|ices))$/.test(property.name));
  const isVertex = name === 'vertex';
  const what = `a ${name} as the header describes it`;
  if (isUsual(element)) {
    return lines.exactly(
      count,
      `${name} rows`,
      () => {
        const { values, start } = lines;
        if (isVertex) {
          lines.expectNumbers(0, 3, what);
          builder.addVertex(values[start], values[start + 1], values[start + 2]);
        } else {
          if (!(values[start] < lines.count)) throw lines.unexpected(what);
          builder.addFace(values, start + 1, values[start]);
        }
      },
      (isVertex ? vertexTable : triangleTable)(builder),
    );
  }
  return lines.exactly(count, `${name} rows`, () => {
    const { values } = lines;
    let at = lines.start;
    for (let k = 0; k <= lastNeeded; k++) {
      starts[k] = at;
      if (isVertex && Number.isNaN(values[at]) && properties[k].name.length === 1) at = NaN;
      at += isList[k] ? 1 + Math.max(0, values[at]) : 1;
    }
    if (!(at <= lines.start + lines.count)) throw lines.unexpected(what);
    handle(values, starts);
  });
}

/** Decodes the whole rows among the bytes at hand. Gives how many, their length, and the bytes that one more needs. */
function decodeRows(view: DataView, { properties }: Element, limit: number, littleEndian: boolean, handle: RowHandler) {
  const starts = new Int32Array(properties.length);
  let values = new Float64Array(properties.length);
  let consumed = 0;
  for (let rows = 0; rows < limit; rows++) {
    let at = consumed;
    let filled = 0;
    for (let k = 0; k < properties.length; k++) {
      const { type, lengthType } = properties[k];
      starts[k] = filled;
      let length = 1;
      if (lengthType) {
        if (at + lengthType.bytes > view.byteLength)
          return { rows, consumed, needed: at + lengthType.bytes - consumed };
        length = lengthType.read(view, at, littleEndian);
        if (length >>> 0 !== length)
          throw new MeshkindError('MALFORMED', `a PLY list has the length ${length}; export the file again`);
        values[filled++] = length;
        at += lengthType.bytes;
      }
      const end = at + length * type.bytes;
      if (end > view.byteLength) return { rows, consumed, needed: end - consumed };
      if (filled + length + properties.length > values.length) {
        const larger = new Float64Array(2 * (filled + length + properties.length));
        larger.set(values);
        values = larger;
      }
      for (; at < end; at += type.bytes) values[filled++] = type.read(view, at, littleEndian);
    }
    handle(values, starts);
    consumed = at;
  }
  return { rows: limit, consumed, needed: 0 };
}

/** Decodes leading rows that are float vertices or triangles of 32-bit numbers, and gives how many and their length. */
function decodeUsualRows(view: DataView, element: Element, limit: number, littleEndian: boolean, builder: MeshBuilder) {
  const [first, ...others] = element.properties;
  const isVertex = element.name === 'vertex';
  const fits = isVertex
    ? element.properties.slice(0, 3).every(({ type }) => type === FLOAT)
    : first.lengthType?.bytes === 1 && first.type.bytes === 4 && first.type !== FLOAT;
  if (!isUsual(element) || !fits || others.some(({ lengthType }) => lengthType)) return { rows: 0, consumed: 0 };
  const stride = sum(others.map(({ type }) => type.bytes)) + (isVertex ? 4 : 13);
  const end = stride * Math.min(limit, Math.floor(view.byteLength / stride));
  let at = 0;
  for (; isVertex && at < end; at += stride)
    builder.addVertex(
      view.getFloat32(at, littleEndian),
      view.getFloat32(at + 4, littleEndian),
      view.getFloat32(at + 8, littleEndian),
    );
  for (; at < end && view.getUint8(at) === 3; at += stride)
    builder.addTriangle(
      view.getInt32(at + 1, littleEndian),
      view.getInt32(at + 5, littleEndian),
      view.getInt32(at + 9, littleEndian),
    );
  return { rows: at / stride, consumed: at };
}

async function readBinaryRows(
  input: ByteReader,
  element: Element,
  littleEndian: boolean,
  builder: MeshBuilder,
): Promise<void> {
  const handle = rowHandler(element, builder);
  for (let done = 0; done < element.count; ) {
    const usual = decodeUsualRows(input.dataView(), element, element.count - done, littleEndian, builder);
    done += usual.rows;
    input.consume(usual.consumed);
    const { rows, consumed, needed } = decodeRows(
      input.dataView(),
      element,
      element.count - done,
      littleEndian,
      handle,
    );
    done += rows;
    input.consume(consumed);
    if (needed > input.remaining || !(await input.fill(needed))) {
      throw truncated(`after ${done} of its ${element.count} ${element.name} rows`);
    }
  }
}

export const ply: Format = {
  name: 'PLY',
  extensions: ['.ply'],
  recognises: (head) => /^\s*ply\s/i.test(decodeText(head)),

  async read(input) {
    const lines = new LineReader(input);
    const { encoding, elements } = await readPlyHeader(lines);
    const cloud = await readPlyPoints(input, lines, { encoding, elements });
    if (cloud) return { mesh: cloud };
    const builder = new MeshBuilder();
    const lastGeometry = elements.findLastIndex(({ name }) => ['vertex', 'face', 'tristrips'].includes(name));
    for (const element of elements.slice(0, lastGeometry + 1)) {
      if (element.properties.length === 0) continue;
      if (element.count > input.remaining)
        throw truncated(`too soon for the ${element.count} ${element.name} rows in its header`);
      if (encoding === 'ascii') await readTextRows(lines, element, builder);
      else await readBinaryRows(input, element, encoding === 'binary_little_endian', builder);
    }
    return { mesh: builder.finish() };
  },
};
