import { type Command, InvalidArgumentError } from 'commander';
import { type Hit, type Library, openLibrary, type SearchOptions } from '../api/open-library.js';
import { isSkipped } from '../base/errors.js';
import { meshTitle } from '../mesh/names.js';
import { SEARCH_DEFAULTS } from '../node/run/search-library.js';
import type { Details } from '../node/store/library/details.js';
import { addSharedOptions, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal, View } from './terminal.js';
import { ratio } from './text.js';

type Flags = SharedFlags & Omit<SearchOptions, 'cache'>;

const SIDES_WIDTH = 24;

function percentage(text: string): number {
  const [, digits] = /^\s*(\d*\.?\d+)\s*%\s*$/.exec(text) ?? [];
  if (digits === undefined) throw new InvalidArgumentError('Give a percentage, such as 5%.');
  return Number(digits) / 100;
}

const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

function sidesText({ dimensions }: Details): string {
  const sides = dimensions?.map((side) => Number(side.toPrecision(side < 1000 ? 3 : 4)));
  return sides ? `${`${sides.join(' × ')} mm`.padEnd(SIDES_WIDTH)}  ` : '';
}

function sidesCells({ dimensions }: Details) {
  const [length = null, width = null, height = null] = dimensions ?? [];
  return { length, width, height };
}

function titleOf(hit: Pick<Hit, 'path' | 'name' | 'label'>): string {
  return `${meshTitle(hit)}${hit.label === null ? '' : `  (${hit.label})`}`;
}

/** With several queries, each one's hits stand under its name. */
function hitView(hasHeading: (hit: Hit) => boolean): View<Hit> {
  return {
    text: (hit) => {
      const relation = hit.relation === 'different' ? '' : (hit.relation ?? 'unread');
      const line = `${hit.score.toFixed(3)}  ${relation.padEnd(7)}  size ${ratio(hit.relativeSize).padEnd(7)} ${sidesText(hit)}${titleOf(hit)}`;
      return hasHeading(hit) ? [`${hit.query}:`, line] : [line];
    },
    csv: (hit) => {
      const { path, similarity, relativeSize, label, query, score, relation, name = null } = hit;
      return [{ path, similarity, relativeSize, label, query, score, relation, ...sidesCells(hit), name }];
    },
  };
}

async function searchMeshes(library: Library, inputs: string[], flags: Flags, terminal: Terminal): Promise<void> {
  let query = inputs.length === 1 ? inputs[0] : undefined;
  let count = 0;
  const view = hitView((hit) => hit.query !== query);
  for await (const result of library.searchEach(inputs.length === 1 ? inputs[0] : inputs, flags)) {
    await terminal.print(result, view);
    if (isSkipped(result)) continue;
    query = result.query;
    count++;
  }
  if (count > 0) return;
  const isFiltered = flags.label || flags.path || flags.sizeWithin !== undefined;
  terminal.note(isFiltered ? 'No mesh passes the filters.' : 'The library holds no other mesh that is present.');
}

export function addSearch(program: Command, terminal: Terminal): void {
  const command = program
    .command('search')
    .description('find the meshes in a library that are like others, and tell which are copies')
    .argument('<library>', 'a file that index wrote')
    .argument('<inputs...>', 'the mesh files and folders to look for')
    .option('--top <n>', `how many hits to show for each (default: ${SEARCH_DEFAULTS.top})`, wholeNumber)
    .option('--exact', 'compare with every mesh, even where the library has an approximate index')
    .optionsGroup('Filters:')
    .option('--label <label>', 'only meshes with this label; repeatable', repeated)
    .option('--path <folder or text>', 'only meshes in this folder, or with this in their paths; repeatable', repeated)
    .option('--size-within <percent>', "only meshes this close to the query's size, such as 5%", percentage);
  const examples = [
    'search models.library bracket.stl',
    'search models.library inbox/ --top 1 --csv',
    'search models.library bolt.step --label fastener --size-within 5%',
  ];
  addSharedOptions(command, examples).action(async (path: string, inputs: string[], flags: Flags) => {
    const options = terminal.begin(flags);
    const library = await openLibrary(path);
    await searchMeshes(library, inputs, options, terminal).finally(library.close);
  });
}
