import type { Command } from 'commander';
import { type Inspection, inspectEach } from '../api/inspect.js';
import { addSharedOptions, type SharedFlags } from './options.js';
import type { Terminal, View } from './terminal.js';
import { counted } from './text.js';

function rounded(value: number): number {
  return Number(value.toPrecision(5));
}

function defectsOf(facts: Inspection): string[] {
  // An STL file repeats every vertex by design.
  const defects: [number, string, string?][] = [
    [facts.format === 'STL' ? 0 : facts.weldedVertices, 'repeated vertex', 'repeated vertices'],
    [facts.degenerateFaces, 'degenerate face'],
    [facts.doubledFaces, 'doubled face'],
    [facts.flippedFaces, 'flipped face'],
    [facts.boundaryEdges, 'boundary edge'],
    [facts.nonManifoldEdges, 'non-manifold edge'],
  ];
  return defects.filter(([count]) => count > 0).map((defect) => counted(...defect));
}

const view: View<Inspection> = {
  text: (facts) => [
    facts.path,
    `  ${facts.format}, ${counted(facts.triangles, 'triangle')}, ${counted(facts.components, 'component')}, ${facts.watertight ? '' : 'not '}watertight`,
    `  box ${facts.box.map(rounded).join(' × ')}, diagonal ${rounded(facts.diagonal)}, area ${rounded(facts.area)}, unit ${facts.unit}${facts.unitStated ? '' : ' (not stated in the file)'}`,
    `  defects: ${defectsOf(facts).join(', ') || 'none'}`,
  ],
  csv: ({ box: [boxX, boxY, boxZ], ...facts }) => [{ ...facts, boxX, boxY, boxZ }],
};

export function addInspect(program: Command, terminal: Terminal): void {
  const command = program
    .command('inspect')
    .description('show what each file holds, and its defects')
    .argument('<inputs...>', 'mesh files and folders');
  addSharedOptions(command, ['inspect bracket.stl', 'inspect downloads/ --csv > meshes.csv']).action(
    async (inputs: string[], flags: SharedFlags) => {
      for await (const result of inspectEach(inputs, terminal.begin(flags))) await terminal.print(result, view);
    },
  );
}
