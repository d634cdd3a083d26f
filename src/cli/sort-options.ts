import type { Command } from 'commander';
import { MeshkindError } from '../base/errors.js';
import type { SortOptions } from '../node/outputs/sorting.js';

export type SortFlags = SortOptions & { sortInto?: string };

/** `each` is what gets a folder, such as a label. */
export function addSortOptions(command: Command, each: string): Command {
  return command
    .option('--sort-into <folder>', `make a folder for each ${each} here, with links to its files`)
    .option('--copy', 'with --sort-into: copy instead of linking')
    .option('--dry-run', 'with --sort-into: say what would be done, and change nothing');
}

export function checkSortFlags({ sortInto, copy, dryRun }: SortFlags): void {
  if (sortInto === undefined && (copy || dryRun))
    throw new MeshkindError('BAD_OPTION', '--copy and --dry-run go with --sort-into');
}

/** As in "3 meshes would be linked". */
export function sortingVerb({ copy, dryRun }: SortOptions): string {
  return `${dryRun ? 'would be ' : ''}${copy ? 'copied' : 'linked'}`;
}
