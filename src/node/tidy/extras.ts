// What a mesh file holds beside its geometry. Only what is known to be geometry passes, so a doubt keeps the file.
import { extname } from 'node:path';
import { formatHint } from '../../formats/read.js';
import { ByteReader, decodeText } from '../../formats/source.js';
import { hasBinaryLength } from '../../formats/stl.js';
import { fileChunks } from '../inputs/sources.js';

const STL_HEADER_BYTES = 84;
const STL_TRIANGLE_BYTES = 50;
/** What exporters leave in a triangle's spare two bytes when they mean no colour: zeros, or spaces. */
const STL_BLANK_ATTRIBUTES = [0, 0x2020];
const PLY_HEADER_BYTES = 1 << 16;
const PLY_GEOMETRY =
  /^(ply|format .*|element (vertex|face) \d+|element \w+ 0|property \w+ n?[xyz]|property list \w+ \w+ vertex_ind(ex|ices))$/;
/** No line of plain geometry is this long. */
const MAX_LINE_LENGTH = 1 << 20;

const COLOURS = 'it holds colours or other data';
const NAMED_PARTS = 'it names its parts';

/** Each line's words. A file with no line ends gives one word that matches nothing. */
function* wordsOf(path: string): Generator<string[]> {
  let rest = '';
  const split = (line: string) => line.trim().split(/\s+/);
  for (const chunk of fileChunks(path)) {
    const lines = (rest + decodeText(chunk)).split(/[\r\n]+/);
    rest = lines.pop() as string;
    for (const line of lines) if (line.trim()) yield split(line);
    if (rest.length > MAX_LINE_LENGTH) return yield ['?'];
  }
  if (rest.trim()) yield split(rest);
}

async function inBinaryStl(input: ByteReader): Promise<string | undefined> {
  if (/COLOR=|MATERIAL=/.test(decodeText(input.bytes.subarray(0, STL_HEADER_BYTES)))) return COLOURS;
  input.consume(STL_HEADER_BYTES);
  while (await input.fill(STL_TRIANGLE_BYTES)) {
    const view = input.dataView();
    const length = view.byteLength - (view.byteLength % STL_TRIANGLE_BYTES);
    for (let at = STL_TRIANGLE_BYTES - 2; at < length; at += STL_TRIANGLE_BYTES)
      if (!STL_BLANK_ATTRIBUTES.includes(view.getUint16(at))) return COLOURS;
    input.consume(length);
  }
  return undefined;
}

function inTextStl(path: string): string | undefined {
  let solids = 0;
  for (const [word] of wordsOf(path)) {
    if (!/^(vertex|facet|outer|endloop|endfacet|solid|endsolid)$/i.test(word)) return COLOURS;
    if (word.toLowerCase() === 'solid' && ++solids > 1) return NAMED_PARTS;
  }
  return undefined;
}

function inObj(path: string): string | undefined {
  const names = { o: new Set<string>(), g: new Set<string>() };
  for (const [word, ...values] of wordsOf(path)) {
    if (word === 'o' || word === 'g') {
      if (values.length > 0) names[word].add(values.join(' '));
      if (names[word].size > 1) return NAMED_PARTS;
    } else if (/^(vt|mtllib|usemtl)$/.test(word)) {
      return 'it holds materials or textures';
    } else if (word === 'v' ? values.length !== 3 : !/^(f|vn|s|#(?!MRGB).*)$/.test(word)) {
      // ZBrush writes its paint in comments that start with #MRGB.
      return COLOURS;
    }
  }
  return undefined;
}

function inPly(head: Uint8Array): string | undefined {
  const text = decodeText(head.subarray(0, PLY_HEADER_BYTES));
  const end = text.indexOf('end_header');
  const lines = text
    .slice(0, end)
    .trim()
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/\s+/g, ' '));
  const isPlain = (line: string) => PLY_GEOMETRY.test(line) || /^(comment|obj_info)\b(?! TextureFile)/i.test(line);
  return end > 0 && lines.every(isPlain) ? undefined : COLOURS;
}

function inOff(path: string): string | undefined {
  let header = '';
  let verticesLeft: number | undefined;
  for (const line of wordsOf(path)) {
    const comment = line.findIndex((word) => word.startsWith('#'));
    const words = comment < 0 ? line : line.slice(0, comment);
    if (words.length === 0) continue;
    if (verticesLeft === undefined) {
      header += `${words.join(' ')} `;
      if (header === 'OFF ') continue;
      const counts = /^OFF ?(\d+) \d+ (\d+ )?$/.exec(header);
      if (!counts) return COLOURS;
      verticesLeft = Number(counts[1]);
    } else if (words.length !== (verticesLeft-- > 0 ? 3 : Number(words[0]) + 1)) {
      return COLOURS;
    }
  }
  return undefined;
}

export function isCadSource(path: string): boolean {
  return ['STEP', 'IGES'].includes(formatHint(path) ?? '');
}

/** Why a file is more than its geometry, or undefined if it is no more. */
export async function extrasIn(path: string, size: number): Promise<string | undefined> {
  if (isCadSource(path)) return 'it is a CAD source';
  const input = new ByteReader({ size, chunks: () => fileChunks(path) });
  try {
    await input.fill(PLY_HEADER_BYTES);
    switch (extname(path).toLowerCase()) {
      case '.stl':
        return hasBinaryLength(input.bytes, size) ? await inBinaryStl(input) : inTextStl(path);
      case '.obj':
        return inObj(path);
      case '.ply':
        return inPly(input.bytes);
      case '.off':
        return inOff(path);
      case '.3mf':
        return 'it may hold colours or slicer settings';
      default:
        return 'its format may hold more than geometry';
    }
  } finally {
    await input.close();
  }
}
