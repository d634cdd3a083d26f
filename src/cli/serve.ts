import { type Command, Option } from 'commander';
import { SERVE_DEFAULTS, type ServeOptions } from '../server/options.js';
import { addSharedOptions, repeated, type SharedFlags, wholeNumber } from './options.js';
import type { ResultView, Terminal } from './terminal.js';

const view: ResultView<{ url: string; library: string | null }> = {
  text: ({ url }) => [`Serving at ${url}`],
  csv: (result) => [result],
};

export function addServe(program: Command, terminal: Terminal): void {
  const { host, port, maxUpload } = SERVE_DEFAULTS;
  const command = program
    .command('serve')
    .description('browse, label and search a folder on a local web page, with a JSON API')
    .argument('[folder]', 'the folder of meshes')
    .option('--model <file>', 'classify with this model, instead of one trained on the labels')
    .option('--library <file>', 'where to keep labels and fingerprints (default: in your data folder)')
    .option('--port <n>', `the port; 0 takes any free one (default: ${port}, if it is free)`, wholeNumber)
    .option('--host <address>', `the address to listen on (default: ${host})`)
    .addOption(
      new Option(
        '--token <text>',
        'the token that clients must send (default: a random one, in the printed address)',
      ).env('MESHKIND_TOKEN'),
    )
    .option('--no-token', 'let in every user of this machine; only on a loopback address')
    .option('--allow-host <name>', 'a further name of this server; may be repeated', repeated)
    .option('--max-upload <megabytes>', `the largest mesh that a client may send (default: ${maxUpload})`, wholeNumber)
    .option('--no-open', 'do not open the page in a browser');
  addSharedOptions(command, ['serve downloads/', 'serve --model parts.meshkind --port 8080']).action(
    async (folder: string | undefined, flags: SharedFlags & Omit<ServeOptions, 'cache'> & { open: boolean }) => {
      const { serve } = await import('../server/serve.js');
      const { browserUrl, ...result } = await serve(folder, terminal.begin(flags));
      await terminal.print(result, view);
      if (result.library) terminal.note(`Labels are saved in ${result.library}`);
      terminal.note('Press Ctrl+C to stop.');
      if (!flags.open || !process.stdout.isTTY) return;
      const { default: open } = await import('open');
      // The address is printed for a machine that has no browser.
      await open(browserUrl).then(
        (browser) => browser.on('error', () => {}),
        () => {},
      );
    },
  );
}
