// The contents of a library that may hold a query, or lie within it. Only the postings of the query's keys are read.
import type { Containment } from '../../../align/containment/containment.js';
import { likelihoodOf } from '../../../align/containment/screening.js';
import { nearCellKeys, type Sketch } from '../../../descriptors/sketch.js';
import type { Connection } from '../transaction.js';
import { lastSketch, postingsOf, sketchesWithIds } from './sketches.js';

/** A key that more sketches have says little, and its further postings are not read. */
const MAX_POSTINGS = 2000;
const MAX_SKETCHES = 4000;
/** A small library cannot show how rare a key is, so it is taken to have this many more meshes that lack it. */
const UNSEEN_MESHES = 300;
/** A sketch is read if the keys that it shares are together this rare, as a logarithm, or if it has a like component. */
const LEAST_RARITY = 7;

/** Their hashes, the likeliest first. `relation` is that of a candidate to the query. */
export function sketchCandidates(database: Connection, query: Sketch, relation: Containment['relation']): string[] {
  const keys = Array.from(query.keys);
  const cells = [...new Set(query.components.flatMap(nearCellKeys))];
  const lists = postingsOf(database, [...keys, ...cells], MAX_POSTINGS);
  const total = lastSketch(database) + UNSEEN_MESHES;
  const chances = new Map(keys.map((key, index) => [key, lists[index].length / total]));
  const rarities = new Map<number, number>();
  for (const [index, ids] of lists.entries()) {
    const rarity = Math.log(total / ids.length) + (index < keys.length ? 0 : LEAST_RARITY);
    for (const id of ids) rarities.set(id, (rarities.get(id) ?? 0) + rarity);
  }
  const ids = [...rarities]
    .filter(([, rarity]) => rarity >= LEAST_RARITY)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_SKETCHES)
    .map(([id]) => id);
  const chanceOf = (key: number) => chances.get(key) as number;
  return sketchesWithIds(database, ids)
    .map(({ hash, sketch }) => ({
      hash,
      likelihood:
        relation === 'contains' ? likelihoodOf(query, sketch, chanceOf) : likelihoodOf(sketch, query, chanceOf),
    }))
    .filter(({ likelihood }) => likelihood > 0)
    .sort((a, b) => b.likelihood - a.likelihood)
    .map(({ hash }) => hash);
}
