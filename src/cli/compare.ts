import type { Command } from 'commander';
import { type Comparison, compare } from '../api/compare.js';
import { differenceRows, measureRows, regionRows, verdictOf } from '../report/difference-wording.js';
import { addTolerance } from './duplicates.js';
import { addSharedOptions, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted, ratio, table } from './text.js';

const LISTED_REGIONS = 10;

function regionLines({ regions = [], dimensions }: Comparison): string[] {
  if (regions.length === 0) return [];
  const others = regions.length - LISTED_REGIONS;
  return [
    '',
    ...table(regionRows(regions.slice(0, LISTED_REGIONS), dimensions[1][0]), 'rll'),
    ...(others > 0 ? [`and ${counted(others, 'smaller region')}, which --json lists`] : []),
  ];
}

function transformLines({ transform }: Comparison): string[] {
  if (!transform) return [];
  const rows = [0, 1, 2].map((row) => [
    '',
    ...[0, 4, 8, 12].map((column) => `${Number(transform[column + row].toFixed(6))}`),
  ]);
  return ['', 'This matrix moves the first onto the second:', ...table(rows)];
}

function sizeText({ relativeSize }: Comparison): string {
  return ratio(relativeSize) === '1×'
    ? 'they are the same size'
    : `the second is ${ratio(relativeSize)} the size of the first`;
}

const comparisonView: ResultView<Comparison> = {
  text: (result) => [
    verdictOf(result),
    `Their similarity is ${result.similarity.toFixed(3)}, and ${sizeText(result)}.`,
    ...(result.relation === 'near' ? ['', ...table(differenceRows(result), 'll')] : []),
    ...regionLines(result),
    '',
    ...table(measureRows(result), 'llll'),
    ...transformLines(result),
  ],
  csv: ({ a, b, similarity, relativeSize, copy, relation, dimensions, volumes, ...result }) => [
    {
      ...{ a, b, similarity, relativeSize, copy },
      identical: result.identical ?? null,
      scale: result.scale ?? null,
      mirrored: result.mirrored ?? null,
      remeshed: result.remeshed ?? null,
      deviation: result.deviation ?? null,
      transform: result.transform?.join(' ') ?? null,
      relation,
      distance: result.distance ?? null,
      meanDistance: result.meanDistance ?? null,
      changedArea: result.changedArea ?? null,
      regions: result.regions?.length ?? null,
      occurrences: result.occurrences ?? null,
      share: result.share ?? null,
      aDimensions: dimensions[0].join(' '),
      bDimensions: dimensions[1].join(' '),
      aVolume: volumes[0],
      bVolume: volumes[1],
      aName: result.aName ?? null,
      bName: result.bName ?? null,
    },
  ],
};

export function addCompare(program: Command, terminal: Terminal): void {
  const command = program
    .command('compare')
    .description('tell whether two meshes are copies, and where and by how much they differ')
    .argument('<a>', 'a mesh')
    .argument('<b>', 'another')
    .option('--report <html>', 'write a page that shows the differences in colour');
  const examples = [
    'compare left.stl right.stl',
    'compare v1.stl v2.stl --report changes.html',
    'compare plate.3mf#2 bracket.step --json',
  ];
  addSharedOptions(addTolerance(command), examples).action(
    async (a: string, b: string, flags: SharedFlags & { report?: string }) => {
      await terminal.print(await compare(a, b, terminal.begin(flags)), comparisonView);
      if (flags.report) terminal.note(`Wrote ${flags.report}.`);
    },
  );
}
