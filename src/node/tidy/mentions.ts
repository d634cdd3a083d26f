// Finds the names of mesh files in text.
import { formatHint } from '../../formats/read.js';
import { unescaped } from '../../formats/source.js';
import { fileChunks } from '../inputs/sources.js';
import { textDecoderFor } from '../inputs/text.js';

/** How much of a path before its extension is looked at. */
const PATH_LENGTH = 400;
/** Enough for any extension, and the character after it. */
const EXTENSION_LENGTH = 16;
const SNIFFED_LENGTH = 4096;

/** A mesh may bear another's name as a title, so in these only what follows such a mark is a reference. */
const REFERENCE_MARKS: Record<string, RegExp> = {
  STEP: /(DOCUMENT_FILE|EXTERNAL_IDENTIFICATION_ASSIGNMENT|EXTERNAL_SOURCE)[^;]*$/,
  DAE: /\burl\s*=\s*("[^"]*|'[^']*)$/,
  glTF: /"uri"\s*:\s*"[^"]*$/,
  USD: /@[^@\r\n]*$/,
  OBJ: /(^|[\r\n])\s*call\s[^\r\n]*$/,
};

/** These name files without needing them: toolpaths, logs, and what `tidy` and `duplicates` print. */
const RECORD_NAME = /\.(gcode|gco|log)$/i;
const RECORD_START =
  /^(path,keeps,|group,path,|\{"group":|Spare copies, the largest|Copies that stay:)|^\{"path":.*,"(keeps|error)":/;

const ENTITIES: Record<string, string> = { amp: '&', apos: "'", quot: '"', lt: '<', gt: '>' };

/** One form for paths on disk and in text, whatever their system. */
export function folded(path: string): string {
  return path
    .normalize()
    .toLowerCase()
    .replace(/[\\/]+/g, '/');
}

/** A path as it stands, and as it would be after XML, JSON or a URL were undone. */
function readings(text: string): string[] {
  const plain = text
    .replace(/&(amp|apos|quot|lt|gt);/g, (_, name) => ENTITIES[name])
    .replace(/\\u([\da-f]{4})|&#x([\da-f]{1,4});/gi, (_, json, xml) => String.fromCharCode(parseInt(json ?? xml, 16)))
    .replace(/&#(\d{1,5});/g, (_, code) => String.fromCharCode(Number(code)))
    .replace(/(%[\da-f]{2})+/gi, unescaped)
    .replace(/\\([" ])|"(")/g, '$1$2');
  return [...new Set([text, plain].map(folded))];
}

/** The text of each line up to the end of one of these extensions, folded. A binary file has none. */
export function* mentionsIn(path: string, extensions: string[]): Generator<string> {
  const format = formatHint(path);
  const mark = format === undefined ? undefined : REFERENCE_MARKS[format];
  if ((format !== undefined && !mark) || RECORD_NAME.test(path)) return;
  const ending = new RegExp(`\\.(${extensions.join('|')})(?![a-z0-9])`, 'gi');
  function* found(text: string, start: number, end: number) {
    for (const { 0: extension, index } of text.matchAll(ending)) {
      if (index < start || index >= end) continue;
      const before = text.slice(Math.max(0, index - PATH_LENGTH), index);
      if (mark && !mark.test(before)) continue;
      yield* readings(before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1) + extension);
    }
  }
  let decoder: ReturnType<typeof textDecoderFor> | undefined;
  let [text, start] = ['', 0];
  for (const chunk of fileChunks(path)) {
    const isFirst = !decoder;
    decoder ??= textDecoderFor(chunk);
    text += decoder.decode(chunk, { stream: true });
    const head = text.slice(0, SNIFFED_LENGTH);
    if (isFirst && (head.includes('\0') || RECORD_START.test(head))) return;
    // A name may run across two chunks, so the end of each is looked at with the next.
    const end = Math.max(start, text.length - EXTENSION_LENGTH);
    yield* found(text, start, end);
    const dropped = Math.max(0, end - PATH_LENGTH);
    [text, start] = [text.slice(dropped), end - dropped];
  }
  yield* found(text, start, text.length);
}
