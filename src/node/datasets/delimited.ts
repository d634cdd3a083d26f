// CSV and its kin, as spreadsheets save them.
import { argMax } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { headerRow, type NamesMesh, SAMPLED_ROWS } from './columns.js';
import { type LabelTable, trimmedCells } from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A quoted cell, whose line ends are its own, or a line end between rows. */
const QUOTED_OR_LINE_END = /((?<=^|[,;\t|\r\n])"[^"]*(?:""[^"]*)*")|\r\n?/g;

export async function delimitedTable(name: string, text: string, namesMesh: NamesMesh): Promise<LabelTable> {
  const { default: papa } = await import('papaparse');
  // The library takes one kind of line end a file, and files that were pasted together have two.
  const lines = text.replace(QUOTED_OR_LINE_END, (_, quoted) => quoted ?? '\n');
  const parse = (delimiter: string, preview = 0) => papa.parse<string[]>(lines, { delimiter, newline: '\n', preview });
  // A title row misleads the library's own guess, so each delimiter is tried.
  const samples = DELIMITERS.map((delimiter) => trimmedCells(parse(delimiter, SAMPLED_ROWS).data));
  const headed = samples.findIndex((sample) => headerRow(sample) >= 0);
  const filled = samples.map(
    (sample) => sample.filter((row) => row.length > 1 && row.some((cell) => cell && namesMesh(cell))).length,
  );
  const delimiter = DELIMITERS[headed >= 0 ? headed : argMax(filled)];
  const { data, errors } = parse(delimiter);
  const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
  if (unclosed)
    throw new MeshkindError(
      'BAD_DATASET',
      `row ${(unclosed.row ?? 0) + 1} of ${name} opens a quotation mark and never closes it; mend that row`,
    );
  return { name, cells: data, delimiter };
}
