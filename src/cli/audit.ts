import type { Command } from 'commander';
import { audit } from '../api/audit.js';
import type { Finding } from '../evaluate/audit.js';
import { meshTitle } from '../mesh/names.js';
import { addFitOptions } from './method-options.js';
import { addSharedOptions, type SharedFlags } from './options.js';
import type { ResultView, Terminal } from './terminal.js';
import { counted, percent } from './text.js';

const HEADINGS = { conflict: 'copies with different labels:', leak: 'copies on both sides of the split:' };

const view: ResultView<Finding> = {
  text: (finding) =>
    finding.kind === 'label'
      ? [
          `doubtful label: ${meshTitle(finding)}`,
          `  labelled ${finding.label} (${percent(finding.labelProbability)} likely), but looks like ${finding.suggested} (${percent(finding.probability)})`,
        ]
      : [
          HEADINGS[finding.kind],
          ...finding.members.map(
            ({ label, split, identical, ...mesh }) =>
              `  ${meshTitle(mesh)} (${[label, split, identical && 'identical file'].filter(Boolean).join(', ')})`,
          ),
        ],
  csv: (finding) => {
    const blank = {
      kind: finding.kind,
      first: null,
      path: finding.path,
      label: null,
      split: null,
      identical: null,
      suggested: null,
      probability: null,
      labelProbability: null,
      name: null,
    };
    return finding.kind === 'label'
      ? [{ ...blank, ...finding }]
      : finding.members.map((member) => ({ ...blank, ...member, split: member.split ?? null, first: finding.path }));
  },
};

export function addAudit(program: Command, terminal: Terminal): void {
  const command = program
    .command('audit')
    .description('list likely wrong labels, conflicting copies and train/test leaks, worst first')
    .argument('<datasets...>', 'folders laid out as for train');
  addSharedOptions(addFitOptions(command), [
    'audit parts/',
    'audit meshes/ --labels labels.csv --csv > review.csv',
  ]).action(async (datasets: string[], flags: SharedFlags) => {
    const { findings, meshes } = await audit(datasets, terminal.begin(flags));
    for (const finding of findings) await terminal.print(finding, view);
    const count = (kind: Finding['kind']) => findings.filter((finding) => finding.kind === kind).length;
    terminal.conclude(
      `Found ${counted(count('label'), 'doubtful label')}, ${counted(count('conflict'), 'conflict')} between copies and ${counted(count('leak'), 'train/test leak')} among ${meshes} meshes.`,
    );
  });
}
