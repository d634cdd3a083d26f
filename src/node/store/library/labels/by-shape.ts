// Tells an edited mesh from an unrelated one that was saved in its place. docs/figures.md has the measurements.
import { spans } from '../../../../base/arrays.js';
import { groupedBy } from '../../../../base/multimap.js';
import { sizeOf } from '../../../../descriptors/descriptors.js';
import { sliceCodes, TILE_ROWS } from '../../../../learn/codes.js';
import type { Vector } from '../../../../mesh/mesh.js';
import { searchCodes, shapeSimilarities } from '../../../../search/similarity.js';
import { splitPartName } from '../../../inputs/items.js';
import { haveOneLabel } from './pairing.js';

export interface Version {
  path: string;
  label: string | null;
  fingerprint: Int8Array;
  extents: Vector;
}

/** `gap` is the distance between the extents, as a share of the larger size. */
export type EditRule = (similarity: number, gap: number) => boolean;

/** Under one name. New holes and pockets cost much similarity, so less will do where the extents have hardly changed. */
export const isEdit: EditRule = (similarity, gap) => similarity >= 0.55 || (similarity >= 0.45 && gap <= 0.05);

/** Where only the name in another folder speaks for it, which many unrelated files share. */
export const isSmallEdit: EditRule = (similarity, gap) => similarity >= 0.65 && gap <= 0.05;

/** An unchanged part has the same values, and one that was moved on its plate has the same extents but for rounding. */
const UNCHANGED_KEYS = [
  ({ extents, fingerprint }: Version) => `${extents} ${Buffer.from(fingerprint).toString('latin1')}`,
  ({ extents }: Version) => extents.map((extent) => extent.toPrecision(4)).join(),
];
/** Among parts that were all edited, keeping its number is worth this much similarity. */
const SAME_NUMBER_BONUS = 0.1;

const numberOf = ({ path }: Version) => splitPartName(path).part ?? 0;

function extentsGap(a: Pick<Version, 'extents'>, b: Pick<Version, 'extents'>): number {
  const distance = Math.hypot(...a.extents.map((extent, axis) => extent - b.extents[axis]));
  return distance / Math.max(sizeOf(a), sizeOf(b));
}

/** Each later version's likeness to the earlier ones that it may be an edit of. */
function likenesses<T extends Version>(before: T[], after: T[], rule: EditRule): Map<T, Map<T, number>> {
  const [beforeCodes, afterCodes] = [before, after].map((meshes) =>
    searchCodes(meshes.map((mesh) => mesh.fingerprint)),
  );
  const found = new Map<T, Map<T, number>>();
  for (const [start, end] of spans(after.length, TILE_ROWS)) {
    const { data, stride } = shapeSimilarities(sliceCodes(afterCodes, [start, end]), beforeCodes);
    for (const [row, later] of after.slice(start, end).entries()) {
      const scores = new Map<T, number>();
      for (const [column, earlier] of before.entries()) {
        const [similarity, gap] = [data[row * stride + column], extentsGap(earlier, later)];
        if (rule(similarity, gap)) scores.set(earlier, similarity - 2 * gap);
      }
      found.set(later, scores);
    }
  }
  return found;
}

/** For each mesh of a file's new version, the one of its old version that it is. Parts may have other numbers. */
export function pairByShape<T extends Version>(before: T[], after: T[], rule: EditRule): Map<T, T> {
  const pairs = new Map<T, T>();
  const settled = new Set<T>();
  const open = (meshes: T[]) => meshes.filter((mesh) => !settled.has(mesh)).sort((a, b) => numberOf(a) - numberOf(b));
  const pair = (later: T, earlier: T) => {
    pairs.set(later, earlier);
    settled.add(later).add(earlier);
  };

  // Equal parts can be told apart only by their order in the file.
  for (const keyOf of UNCHANGED_KEYS) {
    const earlierByKey = groupedBy(open(before), keyOf);
    for (const [key, later] of groupedBy(open(after), keyOf)) {
      const earlier = earlierByKey.get(key) ?? [];
      // Rounding may have parted equal ones, which the next key takes together.
      if (earlier.length !== later.length && keyOf === UNCHANGED_KEYS[0]) continue;
      if (earlier.length === 0 || !likenesses([earlier[0]], [later[0]], rule).get(later[0])?.size) continue;
      const byNumber = new Map(earlier.map((mesh) => [numberOf(mesh), mesh]));
      const keepsNumbers = earlier.length !== later.length && before.length === after.length;
      const isInOrder = later.length >= earlier.length || haveOneLabel(earlier);
      for (const [place, mesh] of later.entries()) {
        const match = keepsNumbers ? byNumber.get(numberOf(mesh)) : isInOrder ? earlier[place] : undefined;
        if (match) pair(mesh, match);
      }
      // One of them was taken out, and a guess at which could give its label to another.
      if (!keepsNumbers && !isInOrder) for (const mesh of [...earlier, ...later]) settled.add(mesh);
    }
  }

  const [earlier, later] = [open(before), open(after)];
  if (earlier.length === 0 || later.length === 0) return pairs;
  const candidates = [...likenesses(earlier, later, rule)].flatMap(([mesh, scores]) =>
    [...scores].map(([match, score]) => ({
      mesh,
      match,
      score: score + (numberOf(mesh) === numberOf(match) ? SAME_NUMBER_BONUS : 0),
    })),
  );
  for (const { mesh, match } of candidates.sort((a, b) => b.score - a.score))
    if (!settled.has(mesh) && !settled.has(match)) pair(mesh, match);
  return pairs;
}
