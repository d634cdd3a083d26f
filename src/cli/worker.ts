import { dirname } from 'node:path';
import type { Command } from 'commander';
import { MeshkindError } from '../base/errors.js';
import { jobsOf } from '../node/run/options.js';
import { repeated, type SharedFlags, wholeNumber } from './options.js';
import type { Terminal } from './terminal.js';

const EXAMPLES = `
Examples:
  meshkind worker --queue redis://queue-host --root /mnt/meshes
  meshkind worker --queue rediss://queue-host:6380 --root /mnt/a --root /mnt/b --jobs 8

A password goes in the URL, or in MESHKIND_QUEUE_PASSWORD.`;

/** Services and containers start in `/`, which nobody means to open by default. */
function currentFolder(): string {
  if (dirname(process.cwd()) !== process.cwd()) return process.cwd();
  throw new MeshkindError('BAD_OPTION', "the current folder is the whole disk; name the meshes' folder with --root");
}

export function addWorker(program: Command, terminal: Terminal): void {
  program
    .command('worker')
    .description('describe meshes for commands that run elsewhere with --queue, until stopped')
    .requiredOption('--queue <url>', 'a redis:// or rediss:// server')
    .option('--root <folder>', 'read only under this folder; may be repeated (default: the current folder)', repeated)
    .option('--jobs <n>', 'cores to use (default: all)', wholeNumber)
    .option('--quiet', 'print no notes')
    .addHelpText('after', EXAMPLES)
    .action(async (flags: SharedFlags & { queue: string; root?: string[] }) => {
      const jobs = jobsOf(terminal.begin(flags));
      const roots = flags.root ?? [currentFolder()];
      const { serveQueue } = await import('../node/queue/worker.js');
      const stop = new AbortController();
      for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
      const onNote = (message: string) => terminal.note(message);
      await serveQueue({ queue: flags.queue, roots, jobs, signal: stop.signal, onNote }).catch((error) => {
        if (!stop.signal.aborted) throw error;
      });
    });
}
