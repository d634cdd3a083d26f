import type { Command } from 'commander';
import { DEFAULT_TOLERANCE } from '../align/relation.js';
import {
  type DuplicateGroup,
  type DuplicateMember,
  type Duplicates,
  duplicates,
  type NearPair,
} from '../api/duplicates.js';
import { groupBy } from '../base/arrays.js';
import { meshTitle } from '../mesh/names.js';
import { traitsOf } from '../report/difference-wording.js';
import { addSharedOptions, decimal, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { byteSize, counted, table } from './text.js';

/** Groups and near pairs share one table, in this order of columns. */
const EMPTY_ROW = {
  group: null,
  path: null,
  kind: null,
  identical: null,
  scale: null,
  mirrored: null,
  remeshed: null,
  deviation: null,
  transform: null,
  relation: null,
  distance: null,
  bytes: null,
  triangles: null,
  identicalTo: null,
  copyOf: null,
  nearTo: null,
  name: null,
};

function likeness(member: DuplicateMember, first: DuplicateMember, above: DuplicateMember): string {
  const { identical, identicalTo, copyOf } = member;
  const named = (path: string) => (path === above.path ? 'the one above' : path);
  if (identical) return 'identical file';
  if (identicalTo) return `identical to ${named(identicalTo)}`;
  return copyOf && copyOf !== first.path ? `copy of ${named(copyOf)}` : traitsOf(member);
}

const groupView: ResultView<DuplicateGroup & { group: number }> = {
  text: ({ members: [first, ...others] }) => {
    // The copies come first, and then each variant with its own copies.
    const families = groupBy([first, ...others], ({ path, copyOf, identicalTo }) => copyOf ?? identicalTo ?? path);
    const members = families.flat();
    const rows = members
      .slice(1)
      .map((member, above) => [
        '',
        member.relation,
        meshTitle(member),
        byteSize(member.bytes),
        likeness(member, first, members[above]),
      ]);
    return [`${meshTitle(first)}  ${byteSize(first.bytes)}`, ...table(rows, 'lllrl')];
  },
  csv: ({ group, members }) =>
    members.map(({ transform, triangles = null, ...member }, index) => ({
      ...EMPTY_ROW,
      ...member,
      group,
      kind: index === 0 ? 'first' : member.relation,
      transform: transform.join(' '),
      triangles,
    })),
};

const nearView: ResultView<NearPair> = {
  text: ({ near, names, ...match }) => {
    const [a, b] = near.map((path, side) => meshTitle({ path, name: names?.[side] ?? undefined }));
    return [a, `  near  ${b}  ${traitsOf({ ...match, relation: 'near' })}`];
  },
  csv: ({ near: [nearTo, path], names, transform, ...match }) => [
    {
      ...EMPTY_ROW,
      ...match,
      path,
      nearTo,
      kind: 'near',
      relation: 'near',
      transform: transform.join(' '),
      name: names?.[1] ?? null,
    },
  ],
};

function summaryOf({ groups, nearPairs, meshes, skipped }: Duplicates, listsNear = false): string[] {
  const hasVariants = groups.some(({ members }) => members.some(({ relation }) => relation === 'variant'));
  const sentences = [
    `${counted(groups.length, 'group')} of copies and ${counted(nearPairs, 'near pair')} among ${counted(meshes, 'mesh', 'meshes')}.`,
    hasVariants && 'A variant is scaled or mirrored, and may be a different part.',
    nearPairs > 0 &&
      `A near pair aligns but differs${listsNear ? '; `meshkind compare` shows where' : '; --near lists them'}.`,
    skipped.length > 0 && `${skipped.length} could not be read or compared, so there may be more.`,
  ];
  return sentences.filter((sentence) => sentence !== false);
}

export function addTolerance(command: Command): Command {
  return command.option(
    '--tolerance <mm>',
    `the gap to allow between copies, beyond what tessellation and rounding explain (default: ${DEFAULT_TOLERANCE})`,
    decimal,
  );
}

export function addDuplicates(program: Command, terminal: Terminal): void {
  const command = program
    .command('duplicates')
    .description('find meshes that are one shape, and prove it by aligning them; deletes nothing')
    .argument('<inputs...>', 'mesh files, folders and libraries')
    .option('--near', 'also list the pairs that align but differ, such as revisions')
    .option('--same-size', 'leave out copies of another size')
    .option('--same-hand', 'leave out mirror images');
  const examples = [
    'duplicates downloads/',
    'duplicates parts.library --near',
    'duplicates downloads/ backup/ --same-size --same-hand --csv',
  ];
  addSharedOptions(addTolerance(command), examples).action(
    async (inputs: string[], flags: SharedFlags & { near?: boolean }) => {
      const found = await duplicates(inputs, terminal.begin(flags));
      for (const [index, group] of found.groups.entries())
        await terminal.print({ group: index + 1, ...group }, groupView);
      for (const pair of found.near) await terminal.print(pair, nearView);
      if (found.meshes > 0) terminal.conclude(...summaryOf(found, flags.near));
    },
  );
}
