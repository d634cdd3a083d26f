import { mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { MeshkindError } from '../base/errors.js';
import { fileError } from '../node/file-error.js';
import { addSharedOptions, READING_OPTIONS, type SharedFlags } from './options.js';
import type { Terminal } from './terminal.js';

async function writeDemoFiles(given: string | undefined, seed: number): Promise<string> {
  const { demoFiles } = await import('../demo/files.js');
  try {
    const folder = given ?? (await mkdtemp(join(tmpdir(), 'meshkind-demo-')));
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0)
      throw new MeshkindError('BAD_OPTION', `${folder} is not empty; name a new folder`);
    for (const { name, bytes } of demoFiles(seed)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), bytes);
    }
    return folder;
  } catch (error) {
    throw fileError(error, 'write', given ?? tmpdir());
  }
}

function sharedArguments({ seed, jobs, cache, json, csv, quiet }: SharedFlags): string[] {
  const values = Object.entries({ seed, jobs }).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, `${value}`],
  );
  const switches = Object.entries({ 'no-cache': !cache, json, csv, quiet }).flatMap(([name, on]) =>
    on ? [`--${name}`] : [],
  );
  return [...values, ...switches];
}

function stepsIn(folder: string): { purpose: string; args: string[] }[] {
  const [shapes, model, unseen] = ['shapes', 'shapes.meshkind', 'unseen'].map((name) => join(folder, name));
  const [scanModel, scan] = ['scans.meshkind', 'chair-on-floor.xyz'].map((name) => join(folder, name));
  return [
    { purpose: 'Learn from a folder for each class.', args: ['train', shapes, '-o', model] },
    { purpose: 'Score the model on the test folder.', args: ['evaluate', shapes, '--model', model] },
    {
      purpose: 'Label new meshes. Training saw no spring, so "unknown" is the right answer for it.',
      args: ['classify', model, unseen, '--top', '1'],
    },
    { purpose: 'Learn to recognise depth scans too.', args: ['train', shapes, '-o', scanModel, '--scans'] },
    {
      purpose: 'Label a scan of a chair, taken from one side, with the floor that it stands on.',
      args: ['classify', scanModel, scan, '--scene', '--top', '1'],
    },
  ];
}

/** `run` runs a command line and gives its exit status. */
export function addDemo(program: Command, terminal: Terminal, run: (args: string[]) => Promise<number>): void {
  const command = program
    .command('demo')
    .description('generate labelled shapes, train on them, and classify unseen ones and a scan')
    .argument('[folder]', 'a new folder for the files (default: a temporary one)');
  addSharedOptions(command, ['demo', 'demo my-demo --seed 7'], READING_OPTIONS).action(
    async (given: string | undefined, flags: SharedFlags) => {
      terminal.begin(flags);
      const folder = await writeDemoFiles(given, flags.seed ?? 0);
      terminal.note(`Wrote furniture, vessels and figures, in many sizes, rotations and formats, to ${folder}`);
      // Text reads best with short paths. Programs get paths that they can open.
      const isText = !flags.json && !flags.csv;
      if (isText) {
        terminal.note(`$ cd ${folder}`);
        process.chdir(folder);
      }
      for (const { purpose, args } of stepsIn(isText ? '.' : folder)) {
        for (const line of ['', `# ${purpose}`, `$ meshkind ${args.join(' ')}`]) terminal.note(line);
        if ((await run([...args, ...sharedArguments(flags)])) !== 0)
          throw new Error(`the demo's ${args[0]} step failed`);
      }
      terminal.conclude(
        '',
        'Next, put your own meshes in a folder for each class, and run:',
        '  meshkind train <folder> -o my.meshkind',
      );
    },
  );
}
