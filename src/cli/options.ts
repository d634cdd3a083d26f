import { type Command, InvalidArgumentError, Option } from 'commander';
import { METHOD_NAMES } from '../methods/methods.js';
import { SIZE_MODES } from '../methods/size.js';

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

export function addFitOptions(command: Command): Command {
  return command
    .addOption(new Option('--method <name>', 'how to describe and learn (default: fingerprint)').choices(METHOD_NAMES))
    .addOption(
      new Option('--size <mode>', 'whether size counts; auto uses it where shape fails (default: auto)').choices(
        SIZE_MODES,
      ),
    );
}

/** Ends a command's definition with the options that all share, and its examples. */
export function addSharedOptions(command: Command, examples: string[]): Command {
  return command
    .optionsGroup('Shared options:')
    .option('--seed <n>', 'drives splits, rotations and fitting (default: 0)', wholeNumber)
    .option('--jobs <n>', 'cores to use (default: all)', wholeNumber)
    .option('--no-cache', 'neither read nor write the descriptor cache')
    .addOption(new Option('--json', 'print JSON Lines').conflicts('csv'))
    .option('--csv', 'print CSV')
    .option('--quiet', 'print no progress or notes')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  meshkind ${example}`).join('\n')}`);
}
