import type { Command } from 'commander';
import { type Inspection, inspectEach, type LibraryInspection, type ModelInspection } from '../api/inspect.js';
import { isSkipped, MeshkindError } from '../base/errors.js';
import { meshTitle } from '../mesh/names.js';
import { addSharedOptions, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted, listed, percent, table } from './text.js';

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

const meshView: ResultView<Inspection> = {
  text: (facts) => {
    const box = `box ${facts.box.map(rounded).join(' × ')}, diagonal ${rounded(facts.diagonal)}`;
    const unit = `unit ${facts.unit}${facts.unitStated ? '' : ' (not stated in the file)'}`;
    if (facts.triangles === 0)
      return [
        meshTitle(facts),
        `  ${facts.format}, a cloud of ${counted(facts.vertices, 'point')}`,
        `  ${box}, ${unit}`,
      ];
    return [
      meshTitle(facts),
      `  ${facts.format}, ${counted(facts.triangles, 'triangle')}, ${counted(facts.components, 'component')}, ${facts.watertight ? '' : 'not '}watertight`,
      `  ${box}, area ${rounded(facts.area)}${facts.volume === null ? '' : `, volume ${rounded(facts.volume)}`}, ${unit}`,
      `  defects: ${defectsOf(facts).join(', ') || 'none'}`,
    ];
  },
  csv: ({ box: [boxX, boxY, boxZ], name = '', incomplete = false, ...facts }) => [
    { ...facts, boxX, boxY, boxZ, name, incomplete },
  ],
};

function modelLines(model: ModelInspection): string[] {
  const { version, method, descriptor, descriptorVersion, classes, meshes, heldOutAccuracy, sizeDecides } = model;
  return [
    `model, format ${version}, method ${method}, descriptor ${descriptor} version ${descriptorVersion}`,
    `${counted(classes.length, 'class', 'classes')} from ${counted(meshes, 'mesh', 'meshes')}${heldOutAccuracy === null ? '' : `, ${percent(heldOutAccuracy)} right on meshes that it had not learned from`}`,
    ...sizeDecides.map((group) => `uses size to tell ${listed(group)} apart`),
  ];
}

function libraryLines({ version, parts, meshes, labelled, missing, classes }: LibraryInspection): string[] {
  return [
    `library, schema ${version}, of ${parts ? 'parts' : 'whole files'}`,
    `${counted(meshes, 'mesh', 'meshes')}, ${labelled} labelled in ${counted(classes.length, 'class', 'classes')}${missing > 0 ? `, and ${missing} labelled but missing` : ''}`,
  ];
}

const storedView: ResultView<ModelInspection | LibraryInspection> = {
  text: (facts) => {
    const classes = facts.classes.map(({ label, meshes }) => [`  ${label}`, `${meshes ?? ''}`]);
    const lines = [...(facts.kind === 'model' ? modelLines(facts) : libraryLines(facts)), ...table(classes)];
    return [facts.path, ...lines.map((line) => `  ${line}`)];
  },
  csv: (facts) => {
    const { path, kind, version } = facts;
    const unlabelled = kind === 'library' ? [{ label: null, meshes: facts.meshes - facts.labelled }] : [];
    const method = kind === 'model' ? facts.method : null;
    return [...facts.classes, ...unlabelled].map(({ label, meshes }) => ({
      path,
      kind,
      version,
      method,
      label,
      meshes,
    }));
  },
};

export function addInspect(program: Command, terminal: Terminal): void {
  const command = program
    .command('inspect')
    .description("show what each mesh, model or library holds, and a mesh's defects")
    .argument('<inputs...>', 'mesh files, folders, models and libraries');
  addSharedOptions(command, [
    'inspect bracket.stl',
    'inspect parts.meshkind',
    'inspect downloads/ --csv > meshes.csv',
  ]).action(async (inputs: string[], flags: SharedFlags) => {
    const views = new Set<object>();
    for await (const result of inspectEach(inputs, terminal.begin(flags))) {
      if (!isSkipped(result)) views.add('kind' in result ? storedView : meshView);
      if (flags.csv && views.size > 1)
        throw new MeshkindError(
          'BAD_OPTION',
          'meshes have other columns than models and libraries; inspect them apart, or use --json',
        );
      await ('kind' in result ? terminal.print(result, storedView) : terminal.print(result, meshView));
    }
  });
}
