import type { Command } from 'commander';
import { DEFAULT_DESCRIPTOR, DESCRIBABLE, type DescribeOptions, describeRows } from '../api/describe.js';
import { product } from '../base/arrays.js';
import { isSkipped } from '../base/errors.js';
import { type MeshName, meshName, meshTitle } from '../mesh/names.js';
import { encoderFor } from '../node/outputs/array-files.js';
import { claimOutput } from '../node/outputs/output-file.js';
import type { DescribedRow } from '../node/run/describe-inputs.js';
import { rowsOf } from '../node/store/spool.js';
import { addDescriptorOptions, addLabelsOption } from './method-options.js';
import { addQueueOptions, addSharedOptions, choice, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';

type Flags = SharedFlags & Omit<DescribeOptions, 'cache'> & { output: string };

/** A .npy file has no room for names, so each row's mesh is printed. The other files hold them. */
const view: ResultView<MeshName & { row: number; cached: boolean; label?: string | null }> = {
  text: (mesh) => [`row ${mesh.row}  ${meshTitle(mesh)}${mesh.label ? `  (${mesh.label})` : ''}`],
  csv: ({ name = '', incomplete = false, ...result }) => [{ ...result, name, incomplete }],
};

export function addDescribe(program: Command, terminal: Terminal): void {
  const command = program
    .command('describe')
    .description("write each mesh's descriptor to an array file")
    .argument('<inputs...>', 'mesh files, folders and libraries')
    .requiredOption('-o, --output <file>', 'a .npy, .npz, .csv or .parquet file')
    .addOption(choice('--descriptor <name>', `what to compute (default: ${DEFAULT_DESCRIPTOR})`, DESCRIBABLE))
    .option('--library <file>', "give an embedding in this library's space (default: one fitted to the inputs)")
    .option('--folder-labels', 'add a column of labels from the class folders, as train reads them');
  const examples = [
    'describe parts/ -o parts.npz',
    'describe parts/ -o parts.npy --csv > rows.csv',
    'describe parts.library --descriptor embedding -o parts.parquet',
    'describe new/ --descriptor embedding --library parts.library -o new.npz',
    'describe hand.ply --descriptor patches -o patches.csv',
  ];
  addSharedOptions(addQueueOptions(addDescriptorOptions(addLabelsOption(command))), examples).action(
    async (inputs: string[], flags: Flags) => {
      const options = terminal.begin(flags);
      const encode = encoderFor(flags.output);
      const output = await claimOutput(flags.output, 'arrays', [inputs, flags.labels, flags.library]);
      const { results, shape, leadingColumns } = await describeRows(inputs, options);
      for (const entry of results.filter(isSkipped)) terminal.skip(entry);
      const meshes = results.filter((result): result is DescribedRow => !isSkipped(result));
      const rows = rowsOf(meshes, product(shape));
      if (rows.length === 0) return;
      const hasLabels = rows.some(({ label }) => typeof label === 'string');
      await output.write(encode({ rows, shape, leadingColumns, hasLabels }));
      const isListed = flags.json || flags.csv || /\.npy$/i.test(flags.output);
      for (const [row, mesh] of isListed ? rows.entries() : []) {
        const { cached, label = null } = mesh;
        await terminal.print({ ...meshName(mesh), row, cached, ...(hasLabels && { label }) }, view);
      }
      terminal.conclude(`Wrote ${flags.output}: ${[rows.length, ...shape].join(' × ')} values.`);
    },
  );
}
