// Geomview's Object File Format, with its ST, C, N, 4 and n prefixes and its binary form.
import { MeshkindError } from '../base/errors.js';
import { MeshBuilder } from '../mesh/builder.js';
import { LineReader, triangleTable, vertexTable } from './lines.js';
import { type ByteReader, decodeText, type Format, truncated } from './source.js';

/** ModelNet runs the vertex count on to the keyword: OFF8 6 0. */
const KEYWORD = /^(st)?(c)?(n)?(4)?(n)?off(\d*)$/;
/** The one place where case matters: NOFF has normals, and nOFF states its dimension. */
const DIMENSION_KEYWORD = /^\s*[A-Z4]*nOFF/m;
const HEAD_BYTES = 1024;
const LEAST_BYTES_A_LINE = 4;

function badHeader(found: string[]): MeshkindError {
  const quoted = JSON.stringify(found.join(' ').slice(0, 60));
  return new MeshkindError(
    'MALFORMED',
    `the OFF header should give vertex and face counts in 3 dimensions, but reads ${quoted}`,
  );
}

/**
 * Each vertex is `floats` floats. Geomview writes big-endian, with a counted colour after each face's corners;
 * the PMP library writes little-endian, without. Only one order gives counts that fit the file.
 */
async function readBinary(input: ByteReader, floats: number, builder: MeshBuilder): Promise<void> {
  const take = async (words: number): Promise<DataView> => {
    if (4 * words > input.remaining || !(await input.fill(4 * words))) throw truncated('in its binary data');
    const view = input.dataView();
    input.consume(4 * words);
    return view;
  };
  const counts = await take(3);
  const dataBytes = (little: boolean) => 4 * (floats * counts.getUint32(0, little) + counts.getUint32(4, little));
  const little = dataBytes(true) < dataBytes(false);
  for (let left = counts.getUint32(0, little); left > 0; left--) {
    const vertex = await take(floats);
    builder.addVertex(vertex.getFloat32(0, little), vertex.getFloat32(4, little), vertex.getFloat32(8, little));
  }
  for (let left = counts.getUint32(4, little); left > 0; left--) {
    const size = (await take(1)).getUint32(0, little);
    const face = await take(size);
    builder.addFace(
      Array.from({ length: size }, (_, k) => face.getUint32(4 * k, little)),
      0,
      size,
    );
    if (!little) await take((await take(1)).getUint32(0));
  }
}

export const off: Format = {
  name: 'OFF',
  extensions: ['.off'],
  recognises: (head) => /^(\s*#.*[\r\n])*\s*(st)?c?n?4?n?off[\s\d#]/i.test(decodeText(head)),

  async read(input) {
    const lines = new LineReader(input);
    const builder = new MeshBuilder();
    const statesDimension = DIMENSION_KEYWORD.test(decodeText(input.bytes.subarray(0, HEAD_BYTES)));
    let words = await lines.headerWords();
    const [prefixed, texture, colour, normal, homogeneous, lastN, fusedCount] = KEYWORD.exec(words[0]) ?? [];
    const anyDimension = statesDimension || lastN;
    if (prefixed) words = [fusedCount, ...words.slice(1)].filter(Boolean);
    if (words[0] === 'binary') {
      if (homogeneous || anyDimension) throw badHeader([prefixed ?? '', ...words]);
      await readBinary(input, 3 + (normal ? 3 : 0) + (colour ? 4 : 0) + (texture ? 2 : 0), builder);
      return { mesh: builder.finish() };
    }
    while (words.length < (anyDimension ? 3 : 2)) words.push(...(await lines.headerWords()));
    const [dimension, vertices, faces] = (anyDimension ? words : ['3', ...words]).map(Number);
    if (dimension !== 3 || ![vertices, faces].every((count) => Number.isInteger(count) && count >= 0))
      throw badHeader(words);
    if (LEAST_BYTES_A_LINE * (vertices + faces) > input.remaining + 1) {
      throw truncated(`too soon for the ${vertices} vertices and ${faces} faces in its header`);
    }

    builder.reserve(vertices, faces);
    const coordinates = homogeneous ? 4 : 3;
    await lines.exactly(
      vertices,
      'vertices',
      () => {
        const { values, start } = lines;
        lines.expectNumbers(0, coordinates, "a vertex's coordinates");
        const scale = homogeneous ? 1 / values[start + 3] : 1;
        builder.addVertex(scale * values[start], scale * values[start + 1], scale * values[start + 2]);
      },
      homogeneous ? undefined : vertexTable(builder),
    );
    await lines.exactly(
      faces,
      'faces',
      () => {
        const size = lines.values[lines.start];
        if (size >>> 0 !== size || size >= lines.count)
          throw lines.unexpected('a corner count and that many vertex numbers');
        builder.addFace(lines.values, lines.start + 1, size);
      },
      triangleTable(builder),
    );
    return { mesh: builder.finish() };
  },
};
