// The Princeton Shape Benchmark's .cla: "PSB 1", the numbers of classes and models, and then for each class a line
// of its name, its parent and its number of models, followed by their ids.
import { MeshkindError } from '../../base/errors.js';
import type { LabelRow } from './listing.js';

export function isPrinceton(text: string): boolean {
  return /^\s*PSB\s+\d/i.test(text);
}

/** A class without models of its own is only a parent of others. */
export function princetonRows(name: string, text: string): LabelRow[] {
  const words = text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.match(/\S+/g) ?? []).map((word) => ({ word, line: index + 1 })));
  const rows: LabelRow[] = [];
  const bad = (why: string) => new MeshkindError('BAD_DATASET', `${name} ${why}; mend it or download it again`);
  for (let at = 4; at < words.length; ) {
    const { word: label, line } = words[at];
    const count = Number(words[at + 2]?.word);
    const ids = words.slice(at + 3, at + 3 + count);
    if (!Number.isInteger(count) || count < 0)
      throw bad(`should give a class, its parent and its number of models in line ${line}`);
    if (ids.length < count) throw bad(`ends after ${ids.length} of the ${count} models of ${label}`);
    for (const id of ids)
      rows.push({ names: [`m${id.word}`, id.word, `T${id.word}`], label, where: `row ${id.line} of ${name}` });
    at += 3 + count;
  }
  if (rows.length !== Number(words[3]?.word))
    throw bad(`lists ${rows.length} models, where its header says ${words[3]?.word}`);
  return rows;
}
