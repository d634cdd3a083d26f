import type { Command } from 'commander';
import { cluster, type MeshCluster } from '../api/cluster.js';
import { type SortedCluster, sortClusters } from '../api/sort-clusters.js';
import { meshTitle } from '../mesh/names.js';
import { addSharedOptions, READING_OPTIONS, type SharedFlags, wholeNumber } from './options.js';
import { addSortOptions, checkSortFlags, type SortFlags, sortingVerb } from './sort-options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted } from './text.js';

const SHOWN_MEMBERS = 5;

const view: ResultView<MeshCluster> = {
  text: ({ cluster: number, name, members }) => [
    `Cluster ${number}${name === `cluster ${number}` ? '' : ` (${name})`}: ${counted(members.length, 'mesh', 'meshes')}`,
    `  ${meshTitle(members[0])} (the most typical)`,
    ...members
      .slice(1, 1 + SHOWN_MEMBERS)
      .map((member) => `  ${meshTitle(member)} (similarity ${member.similarity.toFixed(2)})`),
    ...(members.length > 1 + SHOWN_MEMBERS
      ? [`  and ${members.length - 1 - SHOWN_MEMBERS} more; --csv lists all`]
      : []),
  ],
  csv: ({ cluster: number, name: group, typical, members }) =>
    members.map(({ path, name = '', similarity, label }) => ({
      path,
      cluster: number,
      typical: path === typical,
      similarity,
      label,
      group,
      name,
    })),
};

function sortedView(flags: SortFlags): ResultView<Omit<SortedCluster, 'skipped'>> {
  return {
    text: ({ folder, members }) => {
      const added = members.filter((member) => member.added).length;
      const done = `${counted(added, 'mesh', 'meshes')} ${sortingVerb(flags)}`;
      return [`${folder}: ${done}${added < members.length ? `, ${members.length - added} already there` : ''}`];
    },
    csv: (group) =>
      view
        .csv(group)
        .map((row, place) => ({ ...row, target: group.members[place].target, added: group.members[place].added })),
  };
}

export function addCluster(program: Command, terminal: Terminal): void {
  const command = program
    .command('cluster')
    .description("propose and name groups for a library's meshes")
    .argument('<library>', 'a file that index wrote')
    .option('--clusters <n>', 'how many groups to make (default: the number that fits best)', wholeNumber);
  addSortOptions(command, 'group');
  const examples = [
    'cluster models.library',
    'cluster models.library --clusters 40 --csv > groups.csv',
    'cluster models.library --sort-into sorted/ --dry-run',
  ];
  addSharedOptions(command, examples, READING_OPTIONS).action(
    async (library: string, flags: SharedFlags & SortFlags & { clusters?: number }) => {
      const options = terminal.begin(flags);
      checkSortFlags(flags);
      const clusters = await cluster(library, options);
      if (flags.sortInto === undefined) {
        for (const group of clusters) await terminal.print(group, view);
        return;
      }
      for (const { skipped, ...group } of await sortClusters(clusters, flags.sortInto, options)) {
        for (const failure of skipped) terminal.skip(failure);
        if (group.members.length > 0) await terminal.print(group, sortedView(flags));
      }
    },
  );
}
