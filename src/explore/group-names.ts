// Names groups of meshes by the words that set each apart.
import { namesInPath, singular, tellingWords } from '../search/words.js';

/** A word must be in this share of a group's paths, which may be mostly numbers, and this many times as rare outside. */
const LEAST_SHARE = 0.15;
const LEAST_CONTRAST = 2;
const MOST_WORDS = 2;
/** A further word must serve this well beside the best. */
const RUNNER_UP = 0.7;

interface Usage {
  paths: number;
  spellings: Map<string, number>;
  inFileNames: number;
  /** Summed over the paths: how many words come before it. */
  places: number;
}

/** How a group's paths use each word, by its singular. */
function usageIn(paths: string[]): Map<string, Usage> {
  const usages = new Map<string, Usage>();
  for (const path of paths) {
    const names = namesInPath(path).map(tellingWords);
    const inFileName = new Set(names.at(-1)?.map(singular));
    const spellings = new Map(names.flat().map((word) => [singular(word), word]));
    for (const [place, [key, spelling]] of [...spellings].entries()) {
      const usage = usages.get(key) ?? { paths: 0, spellings: new Map(), inFileNames: 0, places: 0 };
      usages.set(key, usage);
      usage.paths++;
      usage.spellings.set(spelling, (usage.spellings.get(spelling) ?? 0) + 1);
      usage.inFileNames += Number(inFileName.has(key));
      usage.places += place;
    }
  }
  return usages;
}

/**
 * Given each group's paths, gives it a name of one or two words in lower case, or undefined if no word sets it apart.
 * Two groups may get the same name.
 */
export function groupNames(groups: string[][]): (string | undefined)[] {
  const usages = groups.map(usageIn);
  const totals = new Map<string, number>();
  for (const [key, { paths }] of usages.flatMap((usage) => [...usage])) totals.set(key, (totals.get(key) ?? 0) + paths);
  const count = groups.reduce((total, group) => total + group.length, 0);

  return groups.map(({ length: size }, group) => {
    const candidates = [...usages[group]].flatMap(([key, usage]) => {
      const total = totals.get(key) as number;
      const [inside, outside] = [usage.paths / size, (total - usage.paths) / Math.max(1, count - size)];
      if (usage.paths < Math.min(2, size) || inside < Math.max(LEAST_SHARE, LEAST_CONTRAST * outside)) return [];
      // A file's name says what it is, and a folder's often only where it came from.
      const weight = 1 + usage.inFileNames / usage.paths;
      return [{ ...usage, score: weight * (inside - outside) * Math.sqrt(usage.paths / total) }];
    });
    const words = candidates
      .sort((a, b) => b.score - a.score)
      .filter(({ score }, rank) => rank < MOST_WORDS && score >= RUNNER_UP * candidates[0].score)
      .sort((a, b) => a.places / a.paths - b.places / b.paths)
      .map(({ spellings }) => [...spellings].sort(([, a], [, b]) => b - a)[0][0]);
    return words.join(' ') || undefined;
  });
}
