import type { Command } from 'commander';
import { type Comparison, compare } from '../api/compare.js';
import type { Copy } from '../duplicates/find-copies.js';
import { isVariant, relationText } from './duplicates.js';
import { addSharedOptions, type SharedFlags } from './options.js';
import type { Terminal, View } from './terminal.js';
import { ratio, table } from './text.js';

const comparisonView: View<Comparison> = {
  text: (result) => {
    const heading = `similarity ${result.similarity.toFixed(3)}, size ${ratio(result.relativeSize)}`;
    const { transform } = result;
    if (!transform) return [heading, 'They are not copies of one shape.'];
    const rows = [0, 1, 2].map((row) => [
      '',
      ...[0, 4, 8, 12].map((column) => `${Number(transform[column + row].toFixed(6))}`),
    ]);
    return [
      heading,
      `${result.b} is a ${isVariant(result as Copy) ? 'variant' : 'copy'} of ${result.a}: ${relationText(result as Copy)}`,
      'This takes the first to the second:',
      ...table(rows),
    ];
  },
  csv: ({ transform, ...result }) => [{ ...result, transform: transform?.join(' ') ?? null }],
};

export function addCompare(program: Command, terminal: Terminal): void {
  const command = program
    .command('compare')
    .description('tell how alike two meshes are and, for copies, how they differ')
    .argument('<a>', 'a mesh')
    .argument('<b>', 'another');
  addSharedOptions(command, ['compare left.stl right.stl', 'compare plate.3mf#2 bracket.step --json']).action(
    async (a: string, b: string, flags: SharedFlags) => {
      await terminal.print(await compare(a, b, terminal.begin(flags)), comparisonView);
    },
  );
}
