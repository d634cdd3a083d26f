import type { Command } from 'commander';
import { type DescribeOptions, recipeFor } from '../api/describe.js';
import { product } from '../base/arrays.js';
import { DESCRIPTOR_NAMES, rowLayout } from '../descriptors/descriptors.js';
import { expandInputs } from '../node/inputs/expand.js';
import { encoderFor } from '../node/outputs/array-files.js';
import { claimOutput } from '../node/outputs/output-file.js';
import { describeItems } from '../node/run/describe-items.js';
import { rowsOf } from '../node/store/spool.js';
import { addDescriptorOptions } from './method-options.js';
import { addQueueOptions, addSharedOptions, choice, type SharedFlags } from './options.js';
import type { Terminal, View } from './terminal.js';

type Flags = SharedFlags & Omit<DescribeOptions, 'cache'> & { output: string };

/** A .npy file has no room for names, so each row's mesh is printed. */
const view: View<{ path: string; row: number; cached: boolean }> = {
  text: ({ path, row }) => [`${row}  ${path}`],
  csv: (result) => [result],
};

export function addDescribe(program: Command, terminal: Terminal): void {
  const command = program
    .command('describe')
    .description("write each mesh's descriptor to an array file, and print which row is which")
    .argument('<inputs...>', 'mesh files and folders')
    .requiredOption('-o, --output <file>', 'a .npy, .npz, .csv or .parquet file')
    .addOption(choice('--descriptor <name>', 'what to compute (default: fingerprint)', DESCRIPTOR_NAMES));
  const examples = [
    'describe parts/ -o parts.npz',
    'describe parts/ -o parts.npy --csv > rows.csv',
    'describe hand.ply --descriptor patches -o patches.csv',
  ];
  addSharedOptions(addQueueOptions(addDescriptorOptions(command)), examples).action(
    async (inputs: string[], flags: Flags) => {
      const options = terminal.begin(flags);
      const encode = encoderFor(flags.output);
      const output = await claimOutput(flags.output, 'arrays', inputs);
      const recipe = recipeFor(options);
      const { meshes, skipped } = await describeItems(await expandInputs(inputs), recipe, options);
      for (const entry of skipped) terminal.skip(entry);
      const { shape, leadingColumns } = rowLayout(recipe);
      const rows = rowsOf(meshes, product(shape));
      if (rows.length === 0) return;
      await output.write(encode({ rows, shape, leadingColumns }));
      for (const [row, { path, cached }] of rows.entries()) await terminal.print({ path, row, cached }, view);
      terminal.note(`Wrote ${flags.output}: ${[rows.length, ...shape].join(' × ')} values.`);
    },
  );
}
