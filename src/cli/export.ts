import type { Command } from 'commander';
import { loadModel } from '../api/load-model.js';
import { MeshkindError } from '../base/errors.js';
import { exportOnnx } from '../methods/aad-cnn/export.js';
import { claimOutput } from '../node/outputs/output-file.js';
import { addSharedOptions, type SharedFlags, WORK_OPTIONS } from './options.js';
import type { ResultView, Terminal } from './terminal.js';

const view: ResultView<{ path: string; classes: string[] }> = {
  text: ({ path, classes }) => [`Wrote ${path}. Its outputs are in the order ${classes.join(', ')}.`],
  csv: ({ classes }) => classes.map((label, column) => ({ column, label })),
};

export function addExport(program: Command, terminal: Terminal): void {
  const command = program
    .command('export')
    .description("write an aad-cnn model's network as ONNX")
    .argument('<model>', 'a file that train wrote')
    .requiredOption('-o, --output <file>', 'the .onnx file to write');
  addSharedOptions(command, ['export net.meshkind -o net.onnx'], WORK_OPTIONS).action(
    async (path: string, flags: SharedFlags & { output: string }) => {
      terminal.begin(flags);
      if (!/\.onnx$/i.test(flags.output)) throw new MeshkindError('BAD_OPTION', `${flags.output} must end in .onnx`);
      const output = await claimOutput(flags.output, 'onnx', [path]);
      const model = await loadModel(path);
      await output.write(await exportOnnx(model));
      await terminal.print({ path: flags.output, classes: model.classes }, view);
    },
  );
}
