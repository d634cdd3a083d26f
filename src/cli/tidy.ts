import { type Command, Option } from 'commander';
import { type Spare, type Tidying, type TidyOptions, tidy } from '../api/tidy.js';
import { addSharedOptions, repeated, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { byteSize, counted, padded } from './text.js';

type Flags = SharedFlags & Omit<TidyOptions, 'cache'>;

const SIZE_WIDTH = 9;
const INDENT = ' '.repeat(SIZE_WIDTH + 4);

function sized({ path, bytes }: { path: string; bytes: number }): string {
  return `${padded(byteSize(bytes), SIZE_WIDTH, 'r')}  ${path}`;
}

const spareView: ResultView<Spare> = {
  text: (spare) => [
    sized(spare),
    ...(spare.reason
      ? [`${INDENT}${spare.identical ? 'same bytes as' : 'copy of'} ${spare.keeps}, which stays: ${spare.reason}`]
      : []),
  ],
  csv: (spare) => [{ ...spare }],
};

function summary({ spares, bytes, meshes, skipped }: Tidying, { apply, undo }: Flags): string {
  const total = (noun: string) => `${counted(spares.length, noun)}, ${byteSize(bytes)}`;
  const others =
    skipped.length > 0
      ? ` ${counted(skipped.length, 'file')} could not be ${undo ? 'put back' : apply ? 'compared or moved' : 'compared'}.`
      : '';
  if (undo)
    return spares.length + skipped.length > 0
      ? `Put back ${total('file')}.${others}`
      : 'Nothing is set aside in this folder.';
  const among = `among ${counted(meshes, 'mesh', 'meshes')}${skipped.length > 0 ? ' that were read' : ''}`;
  if (spares.length === 0) return `${apply ? 'Moved' : 'Found'} no spare copy ${among}.${others}`;
  return `${apply ? 'Moved ' : ''}${total('spare')}, ${among}.${others}`;
}

function nextStep({ spares, holding }: Tidying, { apply, undo }: Flags): string[] {
  if (holding) return [`They are in ${holding}`, 'Delete that folder to free the space, or put them back with --undo.'];
  return spares.length > 0 && !apply && !undo ? ['Nothing was changed. --apply sets the spares aside.'] : [];
}

export function addTidy(program: Command, terminal: Terminal): void {
  const command = program
    .command('tidy')
    .description('find the copies that can go without loss, and set them aside; deletes nothing')
    .argument('<folder>', 'a folder of meshes')
    .option('--apply', 'move the spares into a hidden, dated folder')
    .addOption(new Option('--undo', 'put back every file that --apply moved').conflicts('apply'))
    .option('--keep <folder>', 'keep all of this folder, and prefer its files; may be repeated', repeated)
    .option('--library <file>', "respect this library's labels, as well as the page's; may be repeated", repeated);
  const examples = ['tidy downloads/', 'tidy downloads/ --keep downloads/sorted --apply', 'tidy downloads/ --undo'];
  addSharedOptions(command, examples, ['parts']).action(async (folder: string, flags: Flags) => {
    const result = await tidy(folder, terminal.begin(flags));
    if (result.kept.length > 0)
      terminal.explain([
        'Copies that stay:',
        ...result.kept.flatMap((file) => [sized(file), INDENT + file.reason]),
        '',
      ]);
    if (result.spares.length > 0 && !flags.undo) terminal.explain(['Spare copies, the largest first:']);
    for (const spare of result.spares) await terminal.print(spare, spareView);
    terminal.explain([summary(result, flags)]);
    if (result.meshes > 0) terminal.conclude(...nextStep(result, flags));
  });
}
