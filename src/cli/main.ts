import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { MeshkindError } from '../base/errors.js';
import { printable } from '../base/text.js';
import { addAudit } from './audit.js';
import { addClassify } from './classify.js';
import { addCluster } from './cluster.js';
import { addCompare } from './compare.js';
import { addDemo } from './demo.js';
import { addDescribe } from './describe.js';
import { addDuplicates } from './duplicates.js';
import { addEvaluate } from './evaluate.js';
import { addExport } from './export.js';
import { addIndex } from './index-command.js';
import { addInspect } from './inspect.js';
import { addLabels } from './labels.js';
import { addSceneOption } from './options.js';
import { addSearch } from './search.js';
import { addServe } from './serve.js';
import { addSplit } from './split.js';
import { EXIT, Terminal } from './terminal.js';
import { addTidy } from './tidy.js';
import { addTrain } from './train.js';
import { addWorker } from './worker.js';

const HELP = `
Examples:
  meshkind demo                               see it work, with no data of your own
  meshkind train parts/ -o parts.meshkind     learn from parts/<class>/*.stl
  meshkind classify parts.meshkind inbox/     label new meshes
  meshkind evaluate parts/                    measure how well that works
  meshkind duplicates downloads/              find copies, with no labels
  meshkind tidy downloads/                    see which of them can go
  meshkind serve downloads/                   browse and label them on a web page

Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some files were skipped.`;

const COMMANDS = {
  'Start here:': [addServe, addInspect],
  'Classify:': [addTrain, addClassify, addEvaluate, addAudit, addSplit],
  'Find copies:': [addDuplicates, addTidy, addCompare],
  'Search and label a library:': [addIndex, addSearch, addCluster, addLabels],
  'Other:': [addDescribe, addExport, addWorker],
};

const SCENE_COMMANDS = ['train', 'classify', 'evaluate', 'describe', 'search'];

/** Runs a command line, and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  const terminal = new Terminal();
  const program = new Command('meshkind')
    .description('Classifies, searches and de-duplicates 3D shapes.')
    .version(createRequire(import.meta.url)('../../package.json').version)
    .addHelpText('after', HELP)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showHelpAfterError('(add --help for usage and examples)')
    // A mistyped option is echoed, and may hold a queue's password.
    .configureOutput({
      outputError: (text, write) => write(text.replace(/(rediss?:\/\/).*@/gi, '$1').replace(/[^\n]+/g, printable)),
    })
    .exitOverride();
  program.commandsGroup('Start here:');
  addDemo(program, terminal, main);
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program, terminal);
  }
  program.helpCommand('help [command]', "show a command's options and examples");
  for (const command of program.commands) if (SCENE_COMMANDS.includes(command.name())) addSceneOption(command);
  try {
    await program.parseAsync(args, { from: 'user' });
    return terminal.exitStatus();
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    terminal.fail(error instanceof Error ? error.message : String(error));
    return error instanceof MeshkindError && error.code === 'BAD_OPTION' ? EXIT.usage : EXIT.failed;
  }
}
