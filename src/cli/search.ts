import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Hit, type Library, type NamedHit, openLibrary, type SearchOptions } from '../api/open-library.js';
import { isSkipped, MeshkindError } from '../base/errors.js';
import { meshTitle } from '../mesh/names.js';
import { SEARCH_DEFAULTS } from '../node/run/search-options.js';
import type { Details } from '../node/store/library/entry.js';
import { addSharedOptions, repeated, type SharedFlags, wholeNumber } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { percent, ratio } from './text.js';

type Flags = SharedFlags & Omit<SearchOptions, 'cache'> & { words?: string };

const SIDES_WIDTH = 21;
const NEARLY_ALL = 0.995;

function percentage(text: string): number {
  const [, digits] = /^\s*(\d*\.?\d+)\s*%\s*$/.exec(text) ?? [];
  if (digits === undefined) throw new InvalidArgumentError('Give a percentage, such as 5%.');
  return Number(digits) / 100;
}

function sidesText({ dimensions }: Details): string {
  const sides = dimensions?.map((side) => Number(side.toPrecision(side < 1000 ? 3 : 4)));
  return sides?.join(' × ') ?? '-';
}

function sidesCells({ dimensions }: Details) {
  const [length = null, width = null, height = null] = dimensions ?? [];
  return { length, width, height };
}

function titleOf(hit: Pick<Hit, 'path' | 'name' | 'label'>): string {
  return `${meshTitle(hit)}${hit.label === null ? '' : `  (${hit.label})`}`;
}

function likenessRow(score: string, relation: string, size: string, sides: string, mesh: string): string {
  return [score, relation.padEnd(8), size.padEnd(7), sides.padEnd(SIDES_WIDTH), mesh].join('  ');
}

function wordRow(score: string, match: string, sides: string, mesh: string): string {
  return [score, match.padEnd(11), sides.padEnd(SIDES_WIDTH), mesh].join('  ');
}

function likenessLine(hit: Hit): string {
  const relation = hit.relation === 'different' ? '-' : (hit.relation ?? 'unproved');
  return likenessRow(hit.score.toFixed(3), relation, ratio(hit.relativeSize), sidesText(hit), titleOf(hit));
}

function containmentLine({ relation, occurrences = 1, share = 1, scale = 1, mirrored, ...hit }: Hit): string {
  const notes = [
    `${relation === 'contains' ? 'holds it' : 'is in it'} ${occurrences === 1 ? 'once' : `${occurrences} times`}`,
    share < NEARLY_ALL && `${percent(share)} of its surface`,
    ratio(scale) !== '1×' && `at ${ratio(relation === 'contains' ? scale : 1 / scale)} its size`,
    mirrored && 'mirrored',
  ];
  return `${titleOf(hit)}  ${notes.filter(Boolean).join(', ')}`;
}

const wordView: ResultView<NamedHit> = {
  header: () => [wordRow('score', 'match', 'dimensions, mm', 'mesh')],
  text: (hit) => [wordRow(hit.score.toFixed(3), hit.named ? 'named' : 'looks alike', sidesText(hit), titleOf(hit))],
  csv: ({ path, score, named, label, name = null, ...hit }) => [
    { path, score, named, label, ...sidesCells(hit), name },
  ],
};

/** With several queries, each one's hits stand under its name. */
function hitView(hasHeading: (hit: Hit) => boolean): ResultView<Hit> {
  return {
    header: (hit) =>
      hit.share === undefined ? [likenessRow('score', 'relation', 'size', 'dimensions, mm', 'mesh')] : [],
    text: (hit) => {
      const line = hit.share === undefined ? likenessLine(hit) : containmentLine(hit);
      return hasHeading(hit) ? [`${hit.query}:`, line] : [line];
    },
    csv: (hit) => {
      const {
        path,
        similarity,
        relativeSize,
        label,
        query,
        score,
        relation,
        name = null,
        occurrences = null,
        share,
      } = hit;
      const containment = share !== undefined && { occurrences, share };
      return [
        { path, similarity, relativeSize, label, query, score, relation, ...sidesCells(hit), name, ...containment },
      ];
    },
  };
}

function nothingFound({ words, containing, within, label, path, sizeWithin }: Flags): string {
  const mesh = label || path || sizeWithin !== undefined ? 'mesh that passes the filters' : 'mesh';
  if (words !== undefined) return `No ${mesh} has all of these words in its names.`;
  if (containing || within) return `No ${mesh} ${containing ? 'holds' : 'is part of'} the query.`;
  return `The library holds no other ${mesh}.`;
}

async function searchMeshes(library: Library, inputs: string[], flags: Flags, terminal: Terminal): Promise<void> {
  let query = inputs.length === 1 ? inputs[0] : undefined;
  const counts = { hits: 0, skipped: 0 };
  const view = hitView((hit) => hit.query !== query);
  for await (const result of library.searchEach(inputs.length === 1 ? inputs[0] : inputs, flags)) {
    await terminal.print(result, view);
    if (!isSkipped(result)) query = result.query;
    counts[isSkipped(result) ? 'skipped' : 'hits']++;
  }
  if (counts.hits === 0 && counts.skipped !== inputs.length) terminal.conclude(nothingFound(flags));
}

async function searchNames(library: Library, words: string, flags: Flags, terminal: Terminal): Promise<void> {
  const hits = await library.searchWords(words, flags);
  for (const hit of hits) await terminal.print(hit, wordView);
  if (hits.length === 0) terminal.conclude(nothingFound(flags));
}

export function addSearch(program: Command, terminal: Terminal): void {
  const command = program
    .command('search')
    .description("find a library's meshes by shape, by a part of them, or by name")
    .argument('<library>', 'a file that index wrote')
    .argument('[inputs...]', 'the mesh files and folders to look for')
    .addOption(
      new Option('--containing', 'find the meshes that contain the query, such as print plates').conflicts('within'),
    )
    .option('--within', 'find the meshes that the query contains')
    .addOption(
      new Option('--words <text>', 'find meshes by name, and the unnamed ones like them').conflicts([
        'containing',
        'within',
        'sizeWithin',
      ]),
    )
    .option(
      '--top <n>',
      `how many hits to show for each (default: ${SEARCH_DEFAULTS.top}; ${SEARCH_DEFAULTS.containmentTop} with --containing or --within)`,
      wholeNumber,
    )
    .option('--exact', 'compare with every mesh, even where the library has an approximate index')
    .optionsGroup('Filters:')
    .option('--label <label>', 'only meshes with this label; may be repeated', repeated)
    .option(
      '--path <folder or text>',
      'only meshes in this folder, or with this in their paths; may be repeated',
      repeated,
    )
    .option('--size-within <percent>', "only meshes this close to the query's size, such as 5%", percentage);
  const examples = [
    'search models.library bracket.stl',
    'search models.library inbox/ --top 1 --csv',
    'search models.library bolt.step --label fastener --size-within 5%',
    'search models.library clip.stl --containing',
    'search models.library --words "fan duct"',
  ];
  addSharedOptions(command, examples).action(async (path: string, inputs: string[], flags: Flags) => {
    const options = terminal.begin(flags);
    const { words } = flags;
    if (inputs.length > 0 === (words !== undefined))
      throw new MeshkindError('BAD_OPTION', 'give either meshes to look for, or --words');
    const library = await openLibrary(path);
    const search =
      words === undefined
        ? searchMeshes(library, inputs, options, terminal)
        : searchNames(library, words, options, terminal);
    await search.finally(library.close);
  });
}
