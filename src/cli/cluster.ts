import type { Command } from 'commander';
import { cluster, type MeshCluster } from '../api/cluster.js';
import { addSharedOptions, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal, View } from './terminal.js';
import { counted } from './text.js';

const SHOWN_MEMBERS = 5;

const view: View<MeshCluster> = {
  text: ({ cluster: number, typical, members }) => [
    `Cluster ${number}: ${counted(members.length, 'mesh', 'meshes')}, like ${typical}`,
    ...members.slice(1, 1 + SHOWN_MEMBERS).map(({ path, similarity }) => `  ${similarity.toFixed(2)}  ${path}`),
    ...(members.length > 1 + SHOWN_MEMBERS
      ? [`  and ${members.length - 1 - SHOWN_MEMBERS} more; --csv lists all`]
      : []),
  ],
  csv: ({ cluster: number, typical, members }) =>
    members.map(({ path, similarity, label }) => ({
      path,
      cluster: number,
      typical: path === typical,
      similarity,
      label,
    })),
};

export function addCluster(program: Command, terminal: Terminal): void {
  const command = program
    .command('cluster')
    .description("propose groups for a library's meshes")
    .argument('<library>', 'a file that index wrote')
    .option('--clusters <n>', 'how many groups to make (default: what parts them best)', wholeNumber);
  const examples = ['cluster models.library', 'cluster models.library --clusters 40 --csv > groups.csv'];
  addSharedOptions(command, examples).action(async (library: string, flags: SharedFlags & { clusters?: number }) => {
    for (const group of await cluster(library, terminal.begin(flags))) await terminal.print(group, view);
  });
}
