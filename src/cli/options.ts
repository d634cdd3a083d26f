import { type Command, InvalidArgumentError, Option } from 'commander';
import { UNIT_NAMES } from '../mesh/units.js';
import { DEFAULT_QUEUE_WAIT } from '../node/queue/options.js';
import { BASE_SECONDS } from '../node/workers/batches.js';

export interface SharedFlags {
  seed?: number;
  jobs?: number;
  cache: boolean;
  json?: boolean;
  csv?: boolean;
  quiet?: boolean;
}

/** Ranges are checked by the library. */
export function wholeNumber(text: string): number {
  if (!/^\s*\d+\s*$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function wholeNumbers(text: string): number[] {
  return text.split(',').map(wholeNumber);
}

export function decimal(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('Give a number, such as 0.05.');
  return Number(text);
}

export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** For the commands that can leave describing to `meshkind worker`. */
export function addQueueOptions(command: Command): Command {
  return command
    .optionsGroup('Many machines:')
    .option('--queue <url>', 'have the workers of this redis:// or rediss:// server describe the meshes')
    .option(
      '--queue-wait <seconds>',
      `how long to wait for a worker, or for a lost server (default: ${DEFAULT_QUEUE_WAIT})`,
      decimal,
    );
}

export function addSceneOption(command: Command): Command {
  return command.option(
    '--scene',
    'remove the floor or table, and take each object as file#1, file#2, …, the largest first',
  );
}

export const READING_OPTIONS = ['parts', 'units', 'time-limit'];
export const WORK_OPTIONS = [...READING_OPTIONS, 'seed', 'jobs', 'no-cache'];

/**
 * Ends a command's definition with the options that all share, and its examples. Those named `unused` are accepted,
 * so that a script can give every command the same ones, and are left out of the help.
 */
export function addSharedOptions(command: Command, examples: string[], unused: string[] = []): Command {
  command
    .optionsGroup('Shared options:')
    .option('--seed <n>', 'the seed of every random choice (default: 0)', wholeNumber)
    .option('--jobs <n>', 'cores to use (default: all)', wholeNumber)
    .option('--parts', 'treat each build item or separate body as a mesh, named file#1, file#2, …')
    .addOption(choice('--units <unit>', 'the unit of files that state none (default: mm)', UNIT_NAMES))
    .option(
      '--time-limit <seconds>',
      `when to give up on a file (default: ${BASE_SECONDS}, and more for a large one)`,
      decimal,
    )
    .option('--no-cache', 'neither read nor write the descriptor cache')
    .addOption(new Option('--json', 'print JSON Lines').conflicts('csv'))
    .option('--csv', 'print CSV')
    .option('--quiet', 'print no progress or notes')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  meshkind ${example}`).join('\n')}`);
  for (const option of command.options) if (unused.includes(option.name())) option.hideHelp();
  return command;
}
