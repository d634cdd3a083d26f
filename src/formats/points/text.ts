// Points as lines of text: XYZ, Leica's PTS, and tables with a delimiter.
import { MeshkindError } from '../../base/errors.js';
import { CloudBuilder } from '../../mesh/cloud.js';
import { LineReader } from '../lines.js';
import { decodeText, type Format, truncated } from '../source.js';
import { withTokenCells } from './cells.js';
import { addLine } from './records.js';
import { SNIFFED_BYTES, textLayout } from './text-layout.js';

const OWN_EXTENSIONS = ['.xyz', '.xyzn', '.xyzrgb', '.pts'];
const HEADER_LINE = /[^\r\n]*(?:\r\n?|\n)/y;

/** The length in bytes of the first lines. */
function lengthOfLines(head: Uint8Array, count: number): number {
  // Each byte is one character here, whatever the text's encoding.
  const text = new TextDecoder('latin1').decode(head);
  HEADER_LINE.lastIndex = 0;
  for (let line = 0; line < count; line++) HEADER_LINE.test(text);
  return HEADER_LINE.lastIndex;
}

export const pointText: Format = {
  name: 'XYZ',
  extensions: OWN_EXTENSIONS,
  shared: { extensions: ['.txt', '.csv', '.tsv', '.asc'], holds: (head) => textLayout(head)?.isPlain === true },
  recognises: () => false,

  async read(input, { name }) {
    await input.fill(SNIFFED_BYTES);
    const head = input.bytes.subarray(0, SNIFFED_BYTES);
    const layout = textLayout(head);
    const isNamed = OWN_EXTENSIONS.some((extension) => name.toLowerCase().replace(/\.gz$/, '').endsWith(extension));
    if (!layout || !(isNamed || layout.isPlain))
      throw new MeshkindError(
        'UNKNOWN_FORMAT',
        'this is no mesh and no table of points; if it does hold points, head their columns x, y and z, and write plain numbers under them',
      );
    const { skippedLines, width, hasWords, places } = layout;
    const start = lengthOfLines(head, skippedLines);
    // PTS puts the number of its points before each scan.
    let promised = Number(/^\s*(\d+)\s*$/.exec(decodeText(head.subarray(0, start)))?.[1] ?? 0);
    input.consume(start);
    const lines = new LineReader(withTokenCells(input, layout, head));
    lines.skip(0, skippedLines);
    const builder = new CloudBuilder(places.length > 3);
    const leastCount = hasWords ? Math.max(...places) + 1 : width;
    const isPts = promised > 0;
    await lines.each(() => {
      if (isPts && lines.count === 1 && promised === 0) {
        promised = lines.values[lines.start];
        return;
      }
      // A separator of thousands would move the columns after it.
      if (!hasWords && lines.count > width) throw lines.unexpected(`a point as ${width} numbers`);
      addLine(builder, lines, places, leastCount);
      promised--;
    });
    if (promised > 0) throw truncated(`${promised} points short of the number before them`);
    return { mesh: builder.finish() };
  },
};
