import type { Command } from 'commander';
import { type Indexing, type IndexOptions, index } from '../api/index-files.js';
import { addLabelsOption } from './method-options.js';
import { addQueueOptions, addSharedOptions, type SharedFlags } from './options.js';
import type { Terminal, View } from './terminal.js';
import { counted } from './text.js';

type Result = Omit<Indexing, 'skipped'> & { library: string };

const view: View<Result> = {
  text: ({ library, meshes, labelled, missing, read, unchanged, moved }) => [
    `${library} holds ${counted(meshes, 'mesh', 'meshes')}, ${labelled} with a label. Read ${counted(read, 'file')}; ${unchanged} unchanged, ${moved} moved.`,
    ...(missing > 0 ? [`Missing, and kept for their labels: ${missing}. They are not searched.`] : []),
  ],
  csv: (result) => [result],
};

export function addIndex(program: Command, terminal: Terminal): void {
  const command = program
    .command('index')
    .description('add meshes to a searchable library, or bring it up to date')
    .argument('<inputs...>', 'mesh files and folders')
    .requiredOption('-o, --output <library>', 'the library file')
    .option('--folder-labels', 'label the meshes by their class folders');
  const examples = ['index downloads/ -o models.library', 'index plates/ -o models.library --parts'];
  addSharedOptions(addQueueOptions(addLabelsOption(command)), examples).action(
    async (inputs: string[], flags: SharedFlags & Omit<IndexOptions, 'cache'> & { output: string }) => {
      const { skipped, ...result } = await index(inputs, flags.output, terminal.begin(flags));
      if (result.meshes + result.missing > 0 || skipped.length === 0)
        await terminal.print({ library: flags.output, ...result }, view);
    },
  );
}
