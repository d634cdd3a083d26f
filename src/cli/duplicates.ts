import type { Command } from 'commander';
import { type DuplicateGroup, duplicates } from '../api/duplicates.js';
import { type Copy, isSameSize } from '../duplicates/find-copies.js';
import { addSharedOptions, type SharedFlags } from './options.js';
import type { Terminal, View } from './terminal.js';
import { counted, percent, ratio, table } from './text.js';

export function isVariant(copy: Copy): boolean {
  return copy.mirrored || !isSameSize(copy);
}

export function relationText(copy: Copy): string {
  if (copy.identical) return 'identical file';
  const traits = [
    !isSameSize(copy) && `size ${ratio(copy.scale)}`,
    copy.mirrored && 'mirrored',
    copy.remeshed ? 'remeshed' : 'same triangles',
  ];
  return `${traits.filter(Boolean).join(', ')}, within ${percent(copy.deviation, 3)}`;
}

const groupView: View<DuplicateGroup & { group: number }> = {
  text: ({ members: [first, ...others] }) => {
    const rows = (kind: string, members: typeof others) =>
      members.map((member) => ['', kind, member.path, relationText(member)]);
    return [
      first.path,
      ...table(
        [
          ...rows(
            'copy',
            others.filter((member) => !isVariant(member)),
          ),
          ...rows('variant', others.filter(isVariant)),
        ],
        'llll',
      ),
    ];
  },
  csv: ({ group, members }) =>
    members.map(({ path, transform, ...copy }, index) => ({
      group,
      path,
      kind: index === 0 ? 'first' : isVariant({ ...copy, transform }) ? 'variant' : 'copy',
      ...copy,
      transform: transform.join(' '),
    })),
};

export function addDuplicates(program: Command, terminal: Terminal): void {
  const command = program
    .command('duplicates')
    .description('find meshes that are one shape, and prove it by aligning them; deletes nothing')
    .argument('<inputs...>', 'mesh files and folders')
    .option('--same-size', 'leave out copies of another size')
    .option('--same-hand', 'leave out mirror images');
  const examples = ['duplicates downloads/', 'duplicates downloads/ backup/ --same-size --same-hand --csv'];
  addSharedOptions(command, examples).action(async (inputs: string[], flags: SharedFlags) => {
    const { groups, meshes } = await duplicates(inputs, terminal.begin(flags));
    for (const [index, group] of groups.entries()) await terminal.print({ group: index + 1, ...group }, groupView);
    const variants = groups.some(({ members }) => members.some(isVariant))
      ? ' A variant has another size or hand, and may be a different part.'
      : '';
    if (meshes > 0)
      terminal.conclude(
        `${counted(groups.length, 'group')} of copies among ${counted(meshes, 'mesh', 'meshes')}.${variants}`,
      );
  });
}
