// What the papers' methods found while fitting: a network's training curves, and Tabia's Figure 4.
import { html } from 'hono/html';
import type { Scores } from '../evaluate/evaluation.js';
import type { Epoch } from '../learn/network/schedule.js';
import { lineChart, type Series } from './charts.js';
import { type Html, section } from './markup.js';

export function trainingSection(trainings: NonNullable<Scores['trainings']>): Html {
  const linesOf = (field: keyof Epoch): Series['lines'] =>
    trainings
      .map(({ epochs }) =>
        epochs.flatMap(({ [field]: value }, index): [number, number][] => (value === null ? [] : [[index + 1, value]])),
      )
      .filter((line) => line.length > 0);
  const byEpoch = (title: string, kind: 'rate' | 'number', all: Series[]) => {
    const series = all.filter(({ lines }) => lines.length > 0);
    return series.length > 0 && lineChart({ title: 'epoch', kind: 'count' }, { title, kind }, series);
  };
  return section(
    'Training',
    `${trainings.length > 1 ? `A line for each of the ${trainings.length} fits. ` : ''}Validation is on meshes set aside from the training meshes.`,
    html`<div class="charts">${[
      byEpoch('Loss', 'number', [
        { name: 'training', style: 'first', lines: linesOf('loss') },
        { name: 'validation', style: 'second', lines: linesOf('validationLoss') },
      ]),
      byEpoch('Validation accuracy', 'rate', [{ style: 'second', lines: linesOf('validationAccuracy') }]),
      byEpoch('Learning rate', 'number', [{ style: 'first', lines: linesOf('learningRate') }]),
    ]}</div>`,
  );
}

export function alphabetSection(errors: NonNullable<Scores['alphabetErrors']>): Html {
  const hint = errors.length > 1 ? '' : ' One size was tried; --alphabet 25,50,100,200 would draw a curve.';
  const line = errors.map(({ size, error }): [number, number] => [size, error]);
  return section(
    'Error against alphabet size',
    `The error of the best alphabet of each size, by cross-validation inside the training meshes, as a mean over the fits.${hint}`,
    html`<div class="charts">${lineChart({ title: 'keyshapes', kind: 'count' }, { title: 'Error rate', kind: 'rate' }, [{ style: 'first', lines: [line] }])}</div>`,
  );
}
