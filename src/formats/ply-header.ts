import { MeshkindError } from '../base/errors.js';
import type { LineReader } from './lines.js';
import { type Scalar, scalarNamed } from './scalars.js';

export interface Property {
  name: string;
  type: Scalar;
  /** The type of a list's length; absent from a single value. */
  lengthType?: Scalar;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface PlyHeader {
  encoding: (typeof ENCODINGS)[number];
  elements: Element[];
}

const MAX_HEADER_LINES = 10_000;

export function badHeader(why: string): MeshkindError {
  return new MeshkindError('MALFORMED', `the PLY header ${why}; export the file again`);
}

function scalar(name: string): Scalar {
  const found = scalarNamed(name);
  if (!found) throw badHeader(`names the unknown type ${JSON.stringify(name)}`);
  return found;
}

export async function readPlyHeader(lines: LineReader): Promise<PlyHeader> {
  if ((await lines.headerWords())[0] !== 'ply') throw badHeader('does not start with "ply"');
  let encoding: PlyHeader['encoding'] | undefined;
  const elements: Element[] = [];
  for (let line = 0; line < MAX_HEADER_LINES; line++) {
    const [kind, ...words] = await lines.headerWords();
    if (kind === 'format') {
      encoding = ENCODINGS.find((known) => known === words[0]);
    } else if (kind === 'element') {
      if (!/^\d+$/.test(words[1])) throw badHeader(`gives no count for the element ${JSON.stringify(words[0])}`);
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (kind === 'property') {
      const isList = words[0] === 'list';
      const property = isList
        ? { name: words[3], type: scalar(words[2]), lengthType: scalar(words[1]) }
        : { name: words[1], type: scalar(words[0]) };
      elements.at(-1)?.properties.push(property);
    } else if (kind === 'end_header') {
      if (!encoding) throw badHeader('names no known format');
      return { encoding, elements };
    }
  }
  throw badHeader(`has no end_header in its first ${MAX_HEADER_LINES} lines`);
}
