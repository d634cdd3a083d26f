import { type Command, Option } from 'commander';
import type { ServeOptions } from '../server/serve.js';
import { addSharedOptions, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal, View } from './terminal.js';

const view: View<{ url: string; library: string | null }> = {
  text: ({ url }) => [`Serving at ${url}`],
  csv: (result) => [result],
};

export function addServe(program: Command, terminal: Terminal): void {
  const command = program
    .command('serve')
    .description('browse, label and search a folder on a local web page, with a JSON API')
    .argument('[folder]', 'the meshes; it is only read')
    .option('--model <file>', 'classify with this model, instead of one trained on the labels')
    .option('--library <file>', 'where to keep labels and fingerprints (default: in your data folder)')
    .option('--port <n>', 'the port; 0 takes any free one (default: 7460, if it is free)', wholeNumber)
    .option('--host <address>', 'the address to listen on; any but loopback needs a token (default: 127.0.0.1)')
    .addOption(
      new Option(
        '--token <text>',
        'the token that clients must send (default: none on loopback, else a random one)',
      ).env('MESHKIND_TOKEN'),
    )
    .option('--allow-host <name>', 'a further name of this server; repeatable', (name, names: string[] = []) => [
      ...names,
      name,
    ])
    .option('--max-upload <megabytes>', 'the largest mesh that a client may send (default: 256)', wholeNumber)
    .option('--no-open', 'do not open the page in a browser');
  addSharedOptions(command, ['serve downloads/', 'serve --model parts.meshkind --port 8080']).action(
    async (folder: string | undefined, flags: SharedFlags & Omit<ServeOptions, 'cache'> & { open: boolean }) => {
      const { serve } = await import('../server/serve.js');
      const result = await serve(folder, terminal.begin(flags));
      await terminal.print(result, view);
      if (result.library) terminal.note(`Labels are saved in ${result.library}`);
      terminal.note('Press Ctrl+C to stop.');
      if (!flags.open || !process.stdout.isTTY) return;
      const { default: open } = await import('open');
      // The address is printed for a machine that has no browser.
      await open(result.url).then(
        (browser) => browser.on('error', () => {}),
        () => {},
      );
    },
  );
}
