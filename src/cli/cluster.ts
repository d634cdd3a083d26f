import type { Command } from 'commander';
import { cluster, type MeshCluster } from '../api/cluster.js';
import { type SortedCluster, sortClusters } from '../api/sort-clusters.js';
import { MeshkindError } from '../base/errors.js';
import { meshTitle } from '../mesh/names.js';
import type { SortOptions } from '../node/outputs/sorting.js';
import { addSharedOptions, READING_OPTIONS, type SharedFlags, wholeNumber } from './options.js';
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

function sortedView({ copy, dryRun }: SortOptions): ResultView<Omit<SortedCluster, 'skipped'>> {
  return {
    text: ({ folder, members }) => {
      const added = members.filter((member) => member.added).length;
      const done = `${counted(added, 'mesh', 'meshes')} ${dryRun ? 'would be ' : ''}${copy ? 'copied' : 'linked'}`;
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
    .option('--clusters <n>', 'how many groups to make (default: the number that fits best)', wholeNumber)
    .option('--sort-into <folder>', 'make a folder for each group here, with links to its files')
    .option('--copy', 'with --sort-into: copy instead of linking')
    .option('--dry-run', 'with --sort-into: say what would be done, and change nothing');
  const examples = [
    'cluster models.library',
    'cluster models.library --clusters 40 --csv > groups.csv',
    'cluster models.library --sort-into sorted/ --dry-run',
  ];
  addSharedOptions(command, examples, READING_OPTIONS).action(
    async (library: string, flags: SharedFlags & SortOptions & { clusters?: number; sortInto?: string }) => {
      const options = terminal.begin(flags);
      if (flags.sortInto === undefined && (flags.copy || flags.dryRun))
        throw new MeshkindError('BAD_OPTION', '--copy and --dry-run go with --sort-into');
      const clusters = await cluster(library, options);
      if (flags.sortInto === undefined) {
        for (const group of clusters) await terminal.print(group, view);
        return;
      }
      for (const { skipped, ...group } of await sortClusters(clusters, flags.sortInto, flags)) {
        for (const failure of skipped) terminal.skip(failure);
        if (group.members.length > 0) await terminal.print(group, sortedView(flags));
      }
    },
  );
}
