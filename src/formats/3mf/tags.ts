// A 3MF model is millions of tags of two shapes. Matching those directly is ten times as fast as an XML parser.
import { MeshkindError } from '../../base/errors.js';
import { type Chunks, quoted } from '../source.js';

export interface Tag {
  /** Both are without namespace prefixes. A closing tag's name starts with a slash. */
  name: string;
  attributes: Record<string, string>;
  /** What stands between the tag before and this one. */
  textBefore: string;
}

export interface TagHandler {
  tag(tag: Tag): void;
  /** Plain `vertex` and `triangle` tags go here instead, if these are given. */
  vertex?(x: number, y: number, z: number): void;
  triangle?(a: number, b: number, c: number): void;
}

const VERTEX = /\s*<vertex x="([^"\s,]+)" y="([^"\s,]+)" z="([^"\s,]+)" ?\/>/y;
const TRIANGLE = /\s*<triangle v1="(\d+)" v2="(\d+)" v3="(\d+)"(?: [\w:]+="[^"]*"){0,8} ?\/>/y;
const ANY =
  /([^<]*)<(?:!--[\s\S]*?-->|!\[CDATA\[[\s\S]*?\]\]>|\?[^>]*>|!DOCTYPE[^>]*>|(\/?)(?:[\w.-]+:)?([\w.-]+)((?:\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(\/?)>)/y;
const ATTRIBUTE = /(?:[\w.-]+:)?([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const MAX_CODE_POINT = 0x10ffff;
/** A stretch this long without a whole tag is not XML. */
const MAX_TAG_LENGTH = 1 << 24;

function characterOf(entity: string): string | undefined {
  if (Object.hasOwn(ENTITIES, entity)) return ENTITIES[entity];
  const code = Number(entity.replace(/^#/, '0'));
  return entity.startsWith('#') && code <= MAX_CODE_POINT ? String.fromCodePoint(code) : undefined;
}

function attributesOf(text: string): Record<string, string> {
  const attributes: Record<string, string> = Object.create(null);
  for (const [, name, double, single] of text.matchAll(ATTRIBUTE))
    attributes[name] = (double ?? single).replace(/&(#?\w+);/g, (whole, entity) => characterOf(entity) ?? whole);
  return attributes;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Handles the whole tags at the start of `text`, and gives what is left. */
function scan(text: string, handler: TagHandler): string {
  const { vertex, triangle } = handler;
  for (let at = 0; ; ) {
    for (let found = vertex && matchAt(VERTEX, text, at); found; found = VERTEX.exec(text)) {
      vertex?.(Number(found[1]), Number(found[2]), Number(found[3]));
      at = VERTEX.lastIndex;
    }
    for (let found = triangle && matchAt(TRIANGLE, text, at); found; found = TRIANGLE.exec(text)) {
      triangle?.(Number(found[1]), Number(found[2]), Number(found[3]));
      at = TRIANGLE.lastIndex;
    }
    const found = matchAt(ANY, text, at);
    if (!found) return text.slice(at);
    at = ANY.lastIndex;
    const [, textBefore, slash, name, attributes, isEmpty] = found;
    if (name) handler.tag({ name: slash + name, attributes: attributesOf(attributes), textBefore });
    if (isEmpty) handler.tag({ name: `/${name}`, attributes: {}, textBefore: '' });
  }
}

/** Visits an XML document's tags. Only character numbers and the five built-in entities are expanded. */
export async function readTags(name: string, chunks: Chunks, handler: TagHandler): Promise<void> {
  const decoder = new TextDecoder();
  let rest = '';
  let scannedLength = 0;
  for await (const chunk of chunks) {
    rest += decoder.decode(chunk, { stream: true });
    // Waiting for an unfinished tag to double keeps the time linear.
    if (rest.length < 2 * scannedLength) continue;
    rest = scan(rest, handler);
    scannedLength = rest.length;
    if (scannedLength > MAX_TAG_LENGTH) break;
  }
  rest = scan(rest, handler).trim();
  if (rest) throw new MeshkindError('MALFORMED', `${name} is not sound XML at ${quoted(rest)}; export the file again`);
}
