// What the workbook library does not tell: which sheets a user sees, and which of their cells are merged.
import { readTags, type Tag } from '../../formats/3mf/tags.js';
import type { ArchiveEntry } from '../../formats/packing.js';

/** The top left cell of a merged range, and the range's last row, all from 0. */
export interface Merge {
  column: number;
  row: number;
  lastRow: number;
}

type Entries = Map<string, ArchiveEntry>;

const LETTERS = 26;

async function tagsNamed(wanted: string, entries: Entries, part: string): Promise<Tag['attributes'][]> {
  const found: Tag['attributes'][] = [];
  await readTags(part, entries.get(part)?.chunks() ?? [], {
    tag: ({ name, attributes }) => void (name === wanted && found.push(attributes)),
  });
  return found;
}

/** From a range such as `B2:C9`. */
function mergeOf({ ref }: Tag['attributes']): Merge | [] {
  const [, letters, first, last] = /^([A-Z]+)(\d+):[A-Z]+(\d+)$/.exec(ref) ?? [];
  if (!letters) return [];
  const column = [...letters].reduce((number, letter) => LETTERS * number + letter.charCodeAt(0) - 64, 0);
  return { column: column - 1, row: Number(first) - 1, lastRow: Number(last) - 1 };
}

/** By name. A hidden sheet is not among them. */
export async function mergesOfShownSheets(entries: Entries): Promise<Map<string, Merge[]>> {
  const relations = await tagsNamed('Relationship', entries, 'xl/_rels/workbook.xml.rels');
  const sheets = new Map<string, Merge[]>();
  for (const { name, id, state = 'visible' } of await tagsNamed('sheet', entries, 'xl/workbook.xml')) {
    const target = relations.find(({ Id }) => Id === id)?.Target;
    if (state !== 'visible' || !target) continue;
    const part = target.startsWith('/') ? target.slice(1) : `xl/${target}`;
    sheets.set(name, (await tagsNamed('mergeCell', entries, part)).flatMap(mergeOf));
  }
  return sheets;
}
