// STL, binary and ASCII. Stated normals are ignored, since exporters often leave them zero or wrong.
import { MeshkindError } from '../base/errors.js';
import { withKernels } from '../kernels/kernels.js';
import { MeshBuilder } from '../mesh/builder.js';
import { checkMeshSize, consecutive, MAX_TRIANGLES, type Mesh, recentre } from '../mesh/mesh.js';
import { keyword, LineReader, WINDOW_BYTES } from './lines.js';
import { type ByteReader, decodeText, type Format, MAX_FILE_BYTES, truncated } from './source.js';

const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;
const NORMAL_BYTES = 12;
const CHECKED_TRIANGLES = 8;
const MAX_COORDINATE = 1e15;
const VERTEX = keyword('vertex');
const SOLID = keyword('solid');
const FACET = keyword('facet');
const END_LOOP = keyword('endloop');
const END_FACET = keyword('endfacet');
const END_SOLID = keyword('endsolid');
/** Few exporters write less for a facet. Room that is reserved and not used costs no memory. */
const USUAL_FACET_BYTES = 140;

function statedCount(head: Uint8Array): number {
  return head.length < HEADER_BYTES
    ? NaN
    : new DataView(head.buffer, head.byteOffset).getUint32(HEADER_BYTES - 4, true);
}

export function hasBinaryLength(head: Uint8Array, size: number): boolean {
  return size === HEADER_BYTES + TRIANGLE_BYTES * statedCount(head);
}

/** Binary headers often start with "solid" too, but a count within the limit has a high byte that text never has. */
function isText(head: Uint8Array): boolean {
  return !head.subarray(HEADER_BYTES - 4, HEADER_BYTES + TRIANGLE_BYTES).some((byte) => byte < 9);
}

/** Other data, read as coordinates, has absurd sizes among its first few. */
function startsWithTriangles(input: ByteReader): boolean {
  const view = input.dataView();
  const end = Math.min(view.byteLength, HEADER_BYTES + CHECKED_TRIANGLES * TRIANGLE_BYTES);
  for (let at = HEADER_BYTES; at + TRIANGLE_BYTES <= end; at += TRIANGLE_BYTES)
    for (let k = 0; k < 9; k++)
      if (!(Math.abs(view.getFloat32(at + NORMAL_BYTES + 4 * k, true)) < MAX_COORDINATE)) return false;
  // A header with nothing after it may state anything.
  return input.remaining === HEADER_BYTES || statedCount(input.bytes) <= MAX_FILE_BYTES / TRIANGLE_BYTES;
}

async function readBinary(input: ByteReader): Promise<Mesh> {
  const stated = statedCount(input.bytes);
  const room = (input.remaining - HEADER_BYTES) / TRIANGLE_BYTES;
  if (!(stated <= room) && !startsWithTriangles(input))
    throw new MeshkindError(
      'UNKNOWN_FORMAT',
      'its bytes are not STL, nor any format that meshkind reads; export it again',
    );
  if (!(stated <= room)) throw truncated(`after ${Math.max(0, Math.floor(room))} of its ${stated} triangles`);
  // Exporters that stream leave the count too low, and slicers then go by the length.
  const count = Number.isInteger(room) ? room : stated;
  checkMeshSize(3 * count, count);
  input.consume(HEADER_BYTES);
  const positions = new Float32Array(9 * count);
  let filled = 0;
  while (filled < positions.length) {
    if (!(await input.fill(TRIANGLE_BYTES))) throw truncated(`after ${filled / 9} of its ${count} triangles`);
    const view = input.dataView();
    const length = TRIANGLE_BYTES * Math.min(count - filled / 9, Math.floor(view.byteLength / TRIANGLE_BYTES));
    for (let at = NORMAL_BYTES; at < length; at += TRIANGLE_BYTES) {
      for (let k = 0; k < 9; k++) positions[filled++] = view.getFloat32(at + 4 * k, true);
    }
    input.consume(length);
  }
  // Zeros past the stated count are padding.
  while (filled > 9 * stated && positions.subarray(filled - 9, filled).every((value) => value === 0)) filled -= 9;
  return recentre(positions.subarray(0, filled), consecutive(filled / 3));
}

async function readPlainFacets(input: ByteReader, lines: LineReader, builder: MeshBuilder): Promise<void> {
  for (let facets = 1; facets > 0; ) {
    await input.fill(WINDOW_BYTES);
    const text = input.bytes.subarray(0, WINDOW_BYTES);
    facets = withKernels((kernels) => {
      const [count, bytes, lineBreaks, address] = kernels.view(
        Int32Array,
        kernels.readPlainFacets(kernels.put(text), text.length),
        4,
      );
      builder.addSoup(kernels.view(Float64Array, address, 9 * count));
      lines.skip(bytes, lineBreaks);
      return count;
    });
  }
}

async function readText(input: ByteReader): Promise<Mesh> {
  const lines = new LineReader(input);
  const builder = new MeshBuilder();
  const facets = Math.min(Math.ceil(input.remaining / USUAL_FACET_BYTES), MAX_TRIANGLES);
  builder.reserve(3 * facets, facets);
  const corners: number[] = [];
  let cornerCount = 0;
  let last = 0;
  const visit = () => {
    const { values, start } = lines;
    // Some exporters sign their name after the last solid.
    if (last === END_SOLID && ![SOLID, FACET, VERTEX].includes(lines.keyword)) return;
    last = lines.keyword;
    if (last === VERTEX) {
      lines.expectNumbers(1, 3, "a vertex's three coordinates");
      corners[cornerCount++] = builder.vertexCount;
      builder.addVertex(values[start + 1], values[start + 2], values[start + 3]);
    } else if (last === END_LOOP || (last === END_FACET && cornerCount > 0)) {
      if (cornerCount < 3) throw lines.unexpected("the facet's next vertex");
      builder.addFace(corners, 0, cornerCount);
      cornerCount = 0;
    } else if (cornerCount > 0) {
      throw lines.unexpected('one vertex, or the start or end of a facet');
    }
  };
  // The first line holds the solid's name, which may be anything.
  await lines.each(visit, 1);
  if (cornerCount === 0) await readPlainFacets(input, lines, builder);
  await lines.each(visit);
  if (last !== END_SOLID && last !== END_FACET) throw truncated('before a line that says "endsolid"');
  return builder.finish();
}

export const stl: Format = {
  name: 'STL',
  extensions: ['.stl'],
  recognises: (head, size) => hasBinaryLength(head, size) || /^\s*solid\b/i.test(decodeText(head)),
  read: async (input) => ({
    mesh: await (isText(input.bytes) && !hasBinaryLength(input.bytes, input.remaining)
      ? readText(input)
      : readBinary(input)),
  }),
};
