import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { MeshkindError } from '../base/errors.js';
import { printable } from '../base/text.js';
import { optimiseLess } from '../node/workers/compiler.js';
import { addSceneOption } from './options.js';
import { EXIT, Terminal } from './terminal.js';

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

type AddCommand = (program: Command, terminal: Terminal, run: typeof main) => void;

/** By their headings in the help. Each is loaded on demand, since most runs need one. */
const COMMANDS: Record<string, Record<string, () => Promise<AddCommand>>> = {
  'Start here:': {
    demo: async () => (await import('./demo.js')).addDemo,
    serve: async () => (await import('./serve.js')).addServe,
    inspect: async () => (await import('./inspect.js')).addInspect,
  },
  'Classify:': {
    train: async () => (await import('./train.js')).addTrain,
    classify: async () => (await import('./classify.js')).addClassify,
    evaluate: async () => (await import('./evaluate.js')).addEvaluate,
    audit: async () => (await import('./audit.js')).addAudit,
    split: async () => (await import('./split.js')).addSplit,
  },
  'Find copies:': {
    duplicates: async () => (await import('./duplicates.js')).addDuplicates,
    tidy: async () => (await import('./tidy.js')).addTidy,
    compare: async () => (await import('./compare.js')).addCompare,
  },
  'Search and label a library:': {
    index: async () => (await import('./index-command.js')).addIndex,
    search: async () => (await import('./search.js')).addSearch,
    cluster: async () => (await import('./cluster.js')).addCluster,
    labels: async () => (await import('./labels.js')).addLabels,
  },
  'Other:': {
    describe: async () => (await import('./describe.js')).addDescribe,
    export: async () => (await import('./export.js')).addExport,
    worker: async () => (await import('./worker.js')).addWorker,
  },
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
  const isNamed = Object.values(COMMANDS).some((commands) => Object.hasOwn(commands, args[0]));
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(commands))
      if (!isNamed || name === args[0]) (await load())(program, terminal, main);
  }
  program.hook('preAction', optimiseLess);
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
