// Decides which of a set of likely copies stay. It reads no file, and asks for each proof that it needs.
import { basename, sep } from 'node:path';
import type { PairResult } from '../../align/relation.js';
import { groupBy } from '../../base/arrays.js';
import { isSkipped, type Skipped } from '../../base/errors.js';
import type { LooseFile } from './files.js';

export interface TidyCandidate extends LooseFile {
  hash: string;
  companions: string;
  /** Its labels and its parts', as one text; empty if it has none. */
  labels: string;
  hasPartLabels: boolean;
  isCadSource: boolean;
  /** Why it stays whatever else does. */
  pinned?: string;
  /** Why only the same bytes can stand in for it. */
  extras?: string;
  /** The kinds of defect that it has. Known only where there are other bytes to compare it with. */
  defects?: string[];
}

export interface TidyChoice {
  /** Each spare, and the file that stays in its place. */
  spares: Map<TidyCandidate, TidyCandidate>;
  /** Why each of the others stays. */
  kept: Map<TidyCandidate, string>;
}

export type KeptAndSpare = [kept: TidyCandidate, spare: TidyCandidate];
type Proving<Result> = Generator<KeptAndSpare, Result, PairResult | Skipped>;

/** A file is aligned with at most this many that stay, so that the work grows no faster than the files. */
const MAX_TRIES = 8;
/** How systems and people name a second copy. */
const COPY_MARK =
  /\(\d+\)|(?<!\p{L})(copy|copia|copie|kopie|duplicate|backup|bak|old|tmp|temp)(?!\p{L})|копия|副本|コピー/giu;

/** In order of weight. A lower rank is kept sooner. */
const PREFERENCES: { reason: string; rank(file: TidyCandidate): number }[] = [
  { reason: 'it is in a folder to keep', rank: (file) => Number(!file.isProtected) },
  { reason: 'it must stay', rank: (file) => Number(!file.pinned) },
  { reason: 'it is labelled', rank: (file) => Number(!file.labels) },
  { reason: 'it has the plainer name', rank: ({ inner }) => inner.match(COPY_MARK)?.length ?? 0 },
  { reason: 'it has the plainer name', rank: ({ inner }) => basename(inner).lastIndexOf('.') },
  { reason: 'it lies less deep', rank: ({ inner }) => inner.split(sep).length },
  { reason: 'it is smaller', rank: ({ size }) => size },
];

function firstDifference(a: TidyCandidate, b: TidyCandidate) {
  return PREFERENCES.find(({ rank }) => rank(a) !== rank(b));
}

function byPreference(a: TidyCandidate, b: TidyCandidate): number {
  const preference = firstDifference(a, b);
  return preference ? preference.rank(a) - preference.rank(b) : a.real < b.real ? -1 : 1;
}

export function areIdentical(a: TidyCandidate, b: TidyCandidate): boolean {
  return a.hash === b.hash && a.companions === b.companions;
}

/** Why `kept` stays, and not `spare`. */
export function reasonToPrefer(kept: TidyCandidate, spare: TidyCandidate): string {
  if (kept.pinned) return kept.pinned;
  if (kept.extras && !areIdentical(kept, spare)) return kept.extras;
  if (byPreference(kept, spare) > 0)
    return (kept.defects?.length ?? 0) < (spare.defects?.length ?? 0) ? 'it has fewer defects' : 'it is finer';
  return firstDifference(kept, spare)?.reason ?? 'its path comes first';
}

/** Among files of one content, one stays for each set of labels. Gives each file the one that it follows. */
function leadersOf(files: TidyCandidate[]): Map<TidyCandidate, TidyCandidate> {
  const leaders = new Map<TidyCandidate, TidyCandidate>();
  for (const twins of groupBy(files, ({ hash, companions }) => hash + companions)) {
    const byLabels = new Map([['', twins[0]]]);
    for (const file of twins) {
      if (!byLabels.has(file.labels)) byLabels.set(file.labels, file);
      leaders.set(file, file.pinned ? file : (byLabels.get(file.labels) as TidyCandidate));
    }
  }
  return leaders;
}

class Judge {
  /** What last stood in the way of each file's being a spare. */
  readonly objections = new Map<TidyCandidate, string>();
  private readonly proofs = new Map<string, PairResult | Skipped>();

  /** The first of `keepers` beside which nothing is lost with `file`. */
  *standIn(keepers: TidyCandidate[], file: TidyCandidate): Proving<TidyCandidate | undefined> {
    for (const keeper of keepers.slice(0, MAX_TRIES)) {
      const objection = yield* this.objection(keeper, file);
      if (!objection) return keeper;
      this.objections.set(file, objection);
    }
    return undefined;
  }

  private *objection(keeper: TidyCandidate, file: TidyCandidate): Proving<string | undefined> {
    if (file.pinned) return file.pinned;
    if (file.labels && (file.labels !== keeper.labels || file.hasPartLabels)) return 'it has a label of its own';
    if (file.hash === keeper.hash && file.extras) return 'the files that it needs may differ';
    if (file.extras) return file.extras;
    // Slicers and viewers would have to tessellate the source again, and many cannot.
    if (keeper.isCadSource) return 'it is the mesh of a CAD source';
    // The proof cleans both meshes, so it cannot see that one is the other repaired.
    const mended = keeper.defects?.find((defect) => !file.defects?.includes(defect));
    if (mended) return `it has none of the ${mended} of ${keeper.path}`;
    const key = keeper.hash + keeper.companions + file.hash;
    const proof = this.proofs.get(key) ?? (yield [keeper, file]);
    this.proofs.set(key, proof);
    if (isSkipped(proof)) return 'it could not be compared';
    if (proof.match?.relation !== 'copy') return `it is no proved copy of ${keeper.path}`;
    return proof.finer === 'second' ? `it is finer than ${keeper.path}` : undefined;
  }
}

/** Each spare is proved against the very file that stays for it, so that small differences never add up. */
export function* chooseSpares(candidates: TidyCandidate[]): Proving<TidyChoice> {
  const files = candidates.toSorted(byPreference);
  const leaders = leadersOf(files);
  const distinct = files.filter((file) => leaders.get(file) === file);
  const judge = new Judge();
  // CAD sources stand in for nothing, so they come last.
  const withAdded = (keepers: TidyCandidate[], file: TidyCandidate) =>
    file.isCadSource
      ? keepers.push(file)
      : keepers.splice(keepers.findLastIndex((each) => !each.isCadSource) + 1, 0, file);

  const keepers: TidyCandidate[] = [];
  for (const file of distinct) {
    if (yield* judge.standIn(keepers, file)) continue;
    // A finer or richer file takes the place of those before it.
    for (const earlier of keepers.slice(0, MAX_TRIES))
      if (yield* judge.standIn([file], earlier)) keepers.splice(keepers.indexOf(earlier), 1);
    withAdded(keepers, file);
  }

  const standIns = new Map(keepers.map((file) => [file, file]));
  for (const file of distinct.filter((each) => !standIns.has(each))) {
    const standIn = yield* judge.standIn(keepers, file);
    if (!standIn) withAdded(keepers, file);
    standIns.set(file, standIn ?? file);
  }

  const choice: TidyChoice = { spares: new Map(), kept: new Map() };
  for (const file of files) {
    const keeper = standIns.get(leaders.get(file) as TidyCandidate) as TidyCandidate;
    if (keeper !== file) choice.spares.set(file, keeper);
    else if (keepers.length > 1)
      choice.kept.set(file, judge.objections.get(file) ?? 'no other file can stand in for it');
  }
  return choice;
}
