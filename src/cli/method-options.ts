import type { Command } from 'commander';
import { aadSettings, d2Settings } from '../descriptors/aad.js';
import { PRESETS } from '../descriptors/options.js';
import { patchSettings } from '../descriptors/patches.js';
import { DEVICES } from '../learn/network/runtime.js';
import { WEIGHTINGS } from '../mesh/remesh.js';
import { DEFAULT_DEVICE, DEFAULT_NETWORK, NETWORK_NAMES, NETWORK_NUMBERS } from '../methods/aad-cnn/settings.js';
import { ASSIGNMENTS, BOF_DEFAULTS, KERNEL_NAMES } from '../methods/bof/settings.js';
import { USUAL_RANK } from '../methods/fingerprint/settings.js';
import { DEFAULT_METHOD, METHOD_NAMES } from '../methods/methods.js';
import { DEFAULT_SIZE_MODE, SIZE_MODES } from '../methods/size.js';
import { DEFAULT_DEPTH } from '../node/datasets/folders.js';
import { choice, decimal, repeated, wholeNumber, wholeNumbers } from './options.js';

export function addDescriptorOptions(command: Command): Command {
  const [patches, aad, d2] = [patchSettings({}), aadSettings({}), d2Settings({})];
  return command
    .addOption(choice('--preset <name>', "start from a paper's literal settings", PRESETS))
    .option(
      '--bins <n>',
      `bins: ${patches.bins} for patches, ${aad.bins.join('x')} for aad, ${d2.bins[0]} for d2 by default`,
      binCounts,
    )
    .optionsGroup('Geodesic patches (the bof methods):')
    .option(
      '--epsilon <share>',
      `how near two extrema must be, as a share of the diameter (default: ${patches.epsilon})`,
      decimal,
    )
    .addOption(choice('--weighting <what>', `what a histogram counts (default: ${patches.weighting})`, WEIGHTINGS))
    .option('--vertices <n>', `about how many vertices to remesh to (default: ${patches.vertices})`, wholeNumber)
    .optionsGroup('Shape distributions (aad, d2 and aad-cnn):')
    .option('--points <n>', `points on the surface (default: ${aad.points})`, wholeNumber)
    .option('--pairs <n|all>', `pairs of them (default: ${aad.pairs})`, (text) =>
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
    .addOption(
      choice('--network <name>', `one of the paper's, or a small one (default: ${DEFAULT_NETWORK})`, NETWORK_NAMES),
    )
    .addOption(
      choice(
        '--device <name>',
        `where to train; auto takes a GPU if it is faster (default: ${DEFAULT_DEVICE})`,
        DEVICES,
      ),
    )
    .option('--checkpoint <file>', 'saved each epoch and resumed from (default: beside the model, or in the cache)');
  for (const [name, { usual, whole, help }] of Object.entries(NETWORK_NUMBERS)) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.option(`--${flag} <n>`, `${help} (default: ${usual})`, whole ? wholeNumber : decimal);
  }
  return command;
}

export function addLabelsOption(command: Command): Command {
  return command
    .option(
      '--labels <file>',
      'a CSV, TSV, .xlsx or .cla file of labels, or a list such as train.txt; may be repeated',
      repeated,
    )
    .option(
      '--depth <n>',
      `how many levels of folders name a class, as in Passive/Resistor (default: ${DEFAULT_DEPTH})`,
      wholeNumber,
    );
}

export function addFitOptions(command: Command): Command {
  addLabelsOption(command)
    .addOption(choice('--method <name>', `how to describe and learn (default: ${DEFAULT_METHOD})`, METHOD_NAMES))
    .addOption(
      choice(
        '--size <mode>',
        `whether size counts; auto uses it for classes that shape cannot tell apart (default: ${DEFAULT_SIZE_MODE})`,
        SIZE_MODES,
      ),
    )
    .option('--scans', 'also learn from simulated one-sided depth scans of each mesh, to recognise real ones')
    .option(
      '--rank <n>',
      `the most meshes that a fingerprint model keeps (default: all up to ${2 * USUAL_RANK}, then ${USUAL_RANK})`,
      wholeNumber,
    );
  addDescriptorOptions(command)
    .optionsGroup('Bag of keyshapes (the bof methods):')
    .option(
      '--alphabet <k,...>',
      `keyshapes, or a list of sizes to compare and choose among (default: ${BOF_DEFAULTS.alphabet})`,
      wholeNumbers,
    )
    .option('--restarts <n>', `alphabets of each size to choose among (default: ${BOF_DEFAULTS.restarts})`, wholeNumber)
    .addOption(
      choice(
        '--assignment <how>',
        `whether a patch votes for one keyshape only (default: ${BOF_DEFAULTS.assignment})`,
        ASSIGNMENTS,
      ),
    )
    .addOption(choice('--kernel <name>', `the SVM's kernel (default: ${BOF_DEFAULTS.kernel})`, KERNEL_NAMES))
    .option('-C, --cost <c>', "the SVM's C (default: chosen by validation)", decimal);
  return addNetworkOptions(command);
}
