import type { Command } from 'commander';
import { saveModel } from '../api/save-model.js';
import { type TrainOptions, train } from '../api/train.js';
import type { TrainingSummary } from '../methods/model.js';
import type { MixedUnits } from '../methods/units.js';
import { claimOutput } from '../node/outputs/output-file.js';
import { alphabetLines } from './evaluation-view.js';
import { addFitOptions } from './method-options.js';
import { addQueueOptions, addSharedOptions, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted, listed, percent } from './text.js';

interface Result extends TrainingSummary {
  model: string;
  method: string;
  classes: string[];
  heldBack: number;
  unlabelled: number;
}

function mixedUnitsNote({ label, meshes, example, ratio }: MixedUnits): string {
  const times = `${Number(Math.max(ratio, 1 / ratio).toPrecision(2))} times ${ratio > 1 ? 'larger' : 'smaller'}`;
  return `The class ${label} may mix units: ${counted(meshes, 'mesh is', 'meshes are')} about ${times} than most, such as ${example}. If size matters, save them in one unit.`;
}

function findings({
  heldOutAccuracy,
  heldBack,
  copies,
  sizeDecides,
  mixedUnits = [],
  indistinguishable,
  singleMeshClasses,
  alphabet,
  training,
}: Result): string[] {
  return [
    heldOutAccuracy !== null &&
      `Tested on meshes that it had not learned from, it got ${percent(heldOutAccuracy)} right.`,
    alphabet !== undefined &&
      `The alphabet has ${alphabet.size} keyshapes${alphabet.cost === null ? '' : `, and the SVM's C is ${Number(alphabet.cost.toPrecision(3))}`}.`,
    training !== undefined &&
      `The network trained for ${counted(training.epochs.length, 'epoch')} on the ${training.device.toUpperCase()}, to a loss of ${training.epochs.at(-1)?.loss.toFixed(3)}.`,
    heldBack > 0 &&
      `Left out the ${counted(heldBack, 'mesh', 'meshes')} of the test and val splits, for evaluate to score.`,
    copies > 0 && `Left out ${counted(copies, 'exact copy', 'exact copies')} of another mesh in the same class.`,
    ...sizeDecides.map(
      (group) =>
        `The model uses size to tell ${listed(group)} apart. It takes a file with no unit to be in millimetres, unless you give --units.`,
    ),
    ...mixedUnits.map(mixedUnitsNote),
    ...indistinguishable.map(
      (group) =>
        `The model cannot tell ${listed(group)} apart. If they are mirror images or one shape, merge them; if not, add examples.`,
    ),
    singleMeshClasses.length > 0 &&
      `There is only one example of ${listed(singleMeshClasses)}. Add a different mesh for reliable results.`,
  ].filter((line) => line !== false);
}

const view: ResultView<Result> = {
  text: (result) => [
    `Wrote ${result.model}: ${result.classes.length} classes from ${result.meshes} meshes${result.unlabelled > 0 ? `, and ${result.unlabelled} unlabelled` : ''}.`,
    ...findings(result),
    ...alphabetLines(result.alphabet?.errors),
  ],
  csv: (result) => {
    const { model, method, meshes, classes, heldOutAccuracy } = result;
    return [{ model, method, meshes, classes: classes.length, heldOutAccuracy, notes: findings(result).join(' ') }];
  },
};

export function addTrain(program: Command, terminal: Terminal): void {
  const command = program
    .command('train')
    .description('learn the classes of a data set, and write a model')
    .argument(
      '<datasets...>',
      'folders with a subfolder for each class, or labelled libraries; train, val and test folders may be above or below the classes',
    )
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--unlabelled <inputs...>', 'also learn from these meshes, folders or libraries, which need no labels');
  const examples = [
    'train parts/ -o parts.meshkind',
    'train meshes/ --labels labels.csv -o parts.meshkind',
    'train parts.library more-parts/ -o parts.meshkind',
    'train labelled/ --unlabelled downloads/ -o parts.meshkind',
    'train bolts/ -o bolts.meshkind --size use',
    'train animals/ -o animals.meshkind --method bof-svm --alphabet 50,100,250',
    'train furniture/ -o net.meshkind --method aad-cnn --epochs 10',
  ];
  addSharedOptions(addQueueOptions(addFitOptions(command)), examples).action(
    async (datasets: string[], flags: SharedFlags & TrainOptions & { output: string }) => {
      const options = { checkpoint: `${flags.output}.checkpoint`, ...terminal.begin(flags) };
      await claimOutput(flags.output, 'model', [datasets, flags.labels, flags.unlabelled]);
      const { model, heldBack, unlabelled } = await train(datasets, options);
      await saveModel(model, flags.output);
      await terminal.print(
        { model: flags.output, method: model.method, classes: model.classes, ...model.summary, heldBack, unlabelled },
        view,
      );
    },
  );
}
