import type { Command } from 'commander';
import type { Hit } from '../api/open-library.js';
import { search } from '../api/search.js';
import { addSharedOptions, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal, View } from './terminal.js';
import { ratio } from './text.js';

export function addSearch(program: Command, terminal: Terminal): void {
  const command = program
    .command('search')
    .description('find the meshes in a library that are most like one')
    .argument('<library>', 'a file that index wrote')
    .argument('<mesh>', 'the mesh to look for')
    .option('--top <n>', 'how many hits to show (default: 10)', wholeNumber)
    .option('--exact', 'compare with every mesh, even where the library has an approximate index');
  const examples = ['search models.library bracket.stl', 'search models.library bracket.stl --top 50 --csv'];
  addSharedOptions(command, examples).action(
    async (library: string, mesh: string, flags: SharedFlags & { top?: number }) => {
      const hits = await search(library, mesh, terminal.begin(flags));
      const hasSeveralQueries = hits.some(({ query }) => query !== hits[0].query);
      const view: View<Hit> = {
        text: ({ path, similarity, relativeSize, label, query }) => [
          `${hasSeveralQueries ? `${query}  ` : ''}${similarity.toFixed(3)}  size ${ratio(relativeSize).padEnd(7)} ${path}${label === null ? '' : `  (${label})`}`,
        ],
        csv: (hit) => [{ ...hit }],
      };
      for (const hit of hits) await terminal.print(hit, view);
      if (hits.length === 0) terminal.note(`${library} holds no mesh that is present.`);
    },
  );
}
