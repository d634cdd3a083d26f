import type { Command } from 'commander';
import { PRESETS } from '../descriptors/options.js';
import { DEVICES } from '../learn/network/runtime.js';
import { WEIGHTINGS } from '../mesh/remesh.js';
import { NETWORK_NAMES, NETWORK_NUMBERS } from '../methods/aad-cnn/settings.js';
import { ASSIGNMENTS, KERNEL_NAMES } from '../methods/bof/settings.js';
import { METHOD_NAMES } from '../methods/methods.js';
import { SIZE_MODES } from '../methods/size.js';
import { choice, decimal, wholeNumber, wholeNumbers } from './options.js';

export function addDescriptorOptions(command: Command): Command {
  return command
    .addOption(choice('--preset <name>', "start from a paper's literal settings", PRESETS))
    .option('--bins <n>', 'bins: 32 for patches, 128x16 for aad, 1024 for d2 by default', binCounts)
    .optionsGroup('Geodesic patches (the bof methods):')
    .option('--epsilon <share>', 'how near two extrema must be, as a share of the diameter (default: 0.1)', decimal)
    .addOption(choice('--weighting <what>', 'what a histogram counts (default: area)', WEIGHTINGS))
    .option('--vertices <n>', 'about how many vertices to remesh to (default: 1000)', wholeNumber)
    .optionsGroup('Shape distributions (aad, d2 and aad-cnn):')
    .option('--points <n>', 'points on the surface (default: 10000)', wholeNumber)
    .option('--pairs <n|all>', 'pairs of them (default: 1000000)', (text) =>
      text === 'all' ? text : wholeNumber(text),
    );
}

function binCounts(text: string): number | number[] {
  const counts = text.split(/[x×,]/i).map(wholeNumber);
  return counts.length === 1 ? counts[0] : counts;
}

function addNetworkOptions(command: Command): Command {
  command
    .optionsGroup('Networks (aad-cnn):')
    .addOption(choice('--network <name>', "one of the paper's, or a small one (default: compact)", NETWORK_NAMES))
    .addOption(choice('--device <name>', 'where to train; auto takes a GPU if it is faster (default: auto)', DEVICES))
    .option('--checkpoint <file>', 'saved each epoch and resumed from (default: beside the model, or in the cache)');
  for (const [name, { usual, whole, help }] of Object.entries(NETWORK_NUMBERS)) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.option(`--${flag} <n>`, `${help} (default: ${usual})`, whole ? wholeNumber : decimal);
  }
  return command;
}

export function addLabelsOption(command: Command): Command {
  return command.option(
    '--labels <file>',
    'a CSV, TSV or .cla file of labels, in place of folder names; may be repeated',
    (file, files: string[] = []) => [...files, file],
  );
}

export function addFitOptions(command: Command): Command {
  addLabelsOption(command)
    .addOption(choice('--method <name>', 'how to describe and learn (default: fingerprint)', METHOD_NAMES))
    .addOption(
      choice('--size <mode>', 'whether size counts; auto uses it where shape fails (default: auto)', SIZE_MODES),
    )
    .option(
      '--rank <n>',
      'the most meshes that a fingerprint model keeps (default: all up to 7000, then 3500)',
      wholeNumber,
    );
  addDescriptorOptions(command)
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
  return addNetworkOptions(command);
}
