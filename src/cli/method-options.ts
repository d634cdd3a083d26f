import type { Command } from 'commander';
import { PRESETS } from '../descriptors/patches.js';
import { WEIGHTINGS } from '../mesh/remesh.js';
import { ASSIGNMENTS, KERNEL_NAMES } from '../methods/bof/settings.js';
import { METHOD_NAMES } from '../methods/methods.js';
import { SIZE_MODES } from '../methods/size.js';
import { choice, decimal, wholeNumber, wholeNumbers } from './options.js';

export function addDescriptorOptions(command: Command): Command {
  return command
    .addOption(choice('--preset <name>', "start from the paper's literal settings", PRESETS))
    .optionsGroup('Geodesic patches (the bof methods):')
    .option('--epsilon <share>', 'how near two extrema must be, as a share of the diameter (default: 0.1)', decimal)
    .option('--bins <n>', 'bins in each histogram (default: 32)', wholeNumber)
    .addOption(choice('--weighting <what>', 'what a histogram counts (default: area)', WEIGHTINGS))
    .option('--vertices <n>', 'about how many vertices to remesh to (default: 1000)', wholeNumber);
}

export function addFitOptions(command: Command): Command {
  command
    .addOption(choice('--method <name>', 'how to describe and learn (default: fingerprint)', METHOD_NAMES))
    .addOption(
      choice('--size <mode>', 'whether size counts; auto uses it where shape fails (default: auto)', SIZE_MODES),
    );
  return addDescriptorOptions(command)
    .optionsGroup('Bag of keyshapes (the bof methods):')
    .option(
      '--alphabet <k,...>',
      'keyshapes, or a list of sizes to compare and choose among (default: 100)',
      wholeNumbers,
    )
    .option('--restarts <n>', 'alphabets of each size to choose among (default: 10)', wholeNumber)
    .addOption(choice('--assignment <how>', 'whether a patch votes for one keyshape only (default: soft)', ASSIGNMENTS))
    .addOption(choice('--kernel <name>', "the SVM's kernel (default: cubic)", KERNEL_NAMES))
    .option('-C, --cost <c>', "the SVM's C (default: chosen by validation)", decimal);
}
