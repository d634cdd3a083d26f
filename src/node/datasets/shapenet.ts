// ShapeNetCore names its classes by WordNet synset numbers, and gives their words in taxonomy.json.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import type { LabelledItem } from './listing.js';

const SYNSET = /^\d{7,8}$/;

export function isSynset(text: string): boolean {
  return SYNSET.test(text);
}

/** Spreadsheets drop the leading zero. */
export function synsetId(text: string): string {
  return isSynset(text) ? text.padStart(8, '0') : text;
}

function readTaxonomy(path: string): Map<string, string> {
  try {
    const synsets: { synsetId: string; name: string }[] = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    return new Map(synsets.map((synset) => [synset.synsetId, synset.name.split(',')[0]]));
  } catch (error) {
    throw new MeshkindError(
      'BAD_DATASET',
      `${path} is not ShapeNet's taxonomy (${(error as Error).message}); replace or remove it`,
    );
  }
}

/** Gives each synset its first word, and its number too where two would share the word. */
export function nameSynsets(roots: string[], items: LabelledItem[]): LabelledItem[] {
  const path = roots.map((root) => join(root, 'taxonomy.json')).find(existsSync);
  if (!path || !items.some(({ label }) => isSynset(label))) return items;
  const words = readTaxonomy(path);
  const ids = [...new Set(items.map(({ label }) => synsetId(label)))];
  const names = new Map(
    ids.map((id) => {
      const word = words.get(id);
      return [id, word && ids.some((other) => other !== id && words.get(other) === word) ? `${word} ${id}` : word];
    }),
  );
  return items.map((item) => ({ ...item, label: names.get(synsetId(item.label)) ?? item.label }));
}
