// Tells which of a search's hits are copies of the query, and puts those first.
import type { Relation } from '../../align/relation.js';
import { isSkipped, type Skipped } from '../../base/errors.js';
import { type Description, sizeOf } from '../../descriptors/descriptors.js';
import { isWorthAligning } from '../../duplicates/candidates.js';
import type { MeshItem } from '../inputs/items.js';
import { sizeFilter } from '../store/library/filters.js';
import type { MeshFilter } from '../store/library/ranker.js';
import type { RunOptions } from './options.js';
import { alignItems } from './prover.js';

export interface ProofQuery extends Pick<Description, 'extents'> {
  hash: string;
  item: MeshItem;
}

export interface HitCandidate extends Pick<Description, 'extents'> {
  hash: string;
  score: number;
  similarity: number;
}

export interface HitCandidates<Mesh> {
  hits: Mesh[];
  /** They missed the cut, and only a proof can tell that they are no copies. */
  lookAlikes: Mesh[];
}

export interface HitSource<Mesh> {
  /** Ranks again, among the meshes that also pass `filter`. */
  rankAmong(filter: MeshFilter): Promise<HitCandidates<Mesh>>;
  itemOf(mesh: Mesh): Promise<MeshItem | Skipped>;
  keyOf(mesh: Mesh): string;
}

/** Null for a likely copy whose file could not be read. */
export type Related<Mesh> = Mesh & { relation: Relation | null };

/** Two tessellations of one part agree in size to this share. */
const SAME_SIZE = 0.02;
const FIRST: (Relation | null)[] = ['copy', 'variant'];

const sizeGap = (query: ProofQuery, mesh: HitCandidate) => Math.abs(sizeOf(mesh) / sizeOf(query) - 1);
const isLikely = (query: ProofQuery, mesh: HitCandidate) => isWorthAligning(query, mesh, mesh.similarity);

/** The hits, and the other meshes that may be copies. */
async function withLikelyCopies<Mesh extends HitCandidate>(
  query: ProofQuery,
  { hits, lookAlikes }: HitCandidates<Mesh>,
  source: HitSource<Mesh>,
): Promise<Mesh[]> {
  let others = lookAlikes;
  // One shape in many sizes, as a range of bolts is, may have crowded out the query's own size.
  if (lookAlikes.some((mesh) => isLikely(query, mesh) && sizeGap(query, mesh) > SAME_SIZE)) {
    const ofSameSize = await source.rankAmong(sizeFilter(sizeOf(query), SAME_SIZE));
    others = [...ofSameSize.hits, ...ofSameSize.lookAlikes];
  }
  const shown = new Set(hits.map(source.keyOf));
  const mayBeCopy = (mesh: Mesh) => isLikely(query, mesh) && sizeGap(query, mesh) <= SAME_SIZE;
  return [...hits, ...others.filter((mesh) => mayBeCopy(mesh) && !shown.has(source.keyOf(mesh)))];
}

/** Meshes with the same bytes and size need one proof between them. */
const contentOf = (mesh: HitCandidate) => `${mesh.hash} ${sizeOf(mesh)}`;

async function relationsOf<Mesh extends HitCandidate>(
  query: ProofQuery,
  meshes: Mesh[],
  source: HitSource<Mesh>,
  options: RunOptions,
): Promise<(Relation | null)[]> {
  const items = new Map<string, MeshItem | Skipped>();
  for (const mesh of meshes.filter((each) => each.hash !== query.hash && isLikely(query, each))) {
    const known = items.get(contentOf(mesh));
    if (!known || isSkipped(known)) items.set(contentOf(mesh), await source.itemOf(mesh));
  }
  const readable = [...items].filter((entry): entry is [string, MeshItem] => !isSkipped(entry[1]));
  const pairs = readable.map(([, item]): [MeshItem, MeshItem] => [query.item, item]);
  const proofs =
    pairs.length > 0 ? await alignItems(pairs, { ...options, parts: false, scene: false, measuredUpTo: 0 }) : [];
  const proofOf = new Map(readable.map(([content], place) => [content, proofs[place]]));
  const relations = new Map<string, Relation | null>();
  for (const [content, item] of items) {
    const result = proofOf.get(content) ?? (item as Skipped);
    if (isSkipped(result))
      options.onWarning?.(`${result.path} may be a copy, but could not be compared: ${result.error.message}`);
    relations.set(content, isSkipped(result) ? null : (result.match?.relation ?? 'different'));
  }
  return meshes.map((mesh) => {
    // The same bytes have another size only if they were read in another unit.
    if (mesh.hash === query.hash) return sizeGap(query, mesh) <= SAME_SIZE ? 'copy' : 'variant';
    return relations.has(contentOf(mesh)) ? (relations.get(contentOf(mesh)) as Relation | null) : 'different';
  });
}

/** The best `top`, with copies and then variants first. Those score 1. */
export async function proveHits<Mesh extends HitCandidate>(
  query: ProofQuery,
  found: HitCandidates<Mesh>,
  source: HitSource<Mesh>,
  options: RunOptions & { top: number },
): Promise<Related<Mesh>[]> {
  const meshes = await withLikelyCopies(query, found, source);
  const relations = await relationsOf(query, meshes, source, options);
  const related = meshes.map((mesh, place) => ({ ...mesh, relation: relations[place] }));
  const identicalFirst = related.toSorted((a, b) => Number(b.hash === query.hash) - Number(a.hash === query.hash));
  const proved = FIRST.flatMap((first) => identicalFirst.filter(({ relation }) => relation === first));
  const others = related.slice(0, found.hits.length).filter(({ relation }) => !FIRST.includes(relation));
  return [...proved.map((mesh) => ({ ...mesh, score: 1 })), ...others].slice(0, options.top);
}
