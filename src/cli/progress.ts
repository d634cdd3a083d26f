import { clearLine, cursorTo } from 'node:readline';
import type { Progress } from '../base/progress.js';
import { percent } from './text.js';

const BAR_WIDTH = 24;
const TERMINAL_MILLISECONDS = 100;
/** A log is told only of work that takes long enough to wonder about. */
const LOG_MILLISECONDS = 60_000;

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** `rate` is NaN until there is one. */
function describeProgress({ done, total, epoch, loss, validationAccuracy }: Progress, rate: number): string {
  if (total === 1) return '';
  const left = duration((total - done) / rate);
  const parts = epoch
    ? [
        `epoch ${epoch}`,
        `loss ${loss?.toFixed(3)}`,
        validationAccuracy !== undefined && `validation ${percent(validationAccuracy)}`,
        rate > 0 && `${left} or more left`,
      ]
    : [`${done} of ${total}`, rate > 0 && `${rate.toFixed(rate < 10 ? 1 : 0)} a second, ${left} left`];
  return ` ${parts.filter(Boolean).join(', ')}`;
}

/** Shows progress on stderr: one line that is redrawn on a terminal, and a line a minute elsewhere. */
export class ProgressLine {
  private first: (Progress & { time: number }) | undefined;
  private shown = { epoch: 0, time: performance.now() };
  private readonly stream = process.stderr;

  update(progress: Progress): void {
    const { stage, done, total, epoch = 0 } = progress;
    const time = performance.now();
    const isNew = stage !== this.first?.stage || epoch < this.shown.epoch;
    const first = isNew || !this.first ? { ...progress, time } : this.first;
    this.first = first;
    const waited = time - this.shown.time;
    const isDue = this.stream.isTTY ? isNew || waited >= TERMINAL_MILLISECONDS : waited >= LOG_MILLISECONDS;
    if (done === total) this.clear();
    if (done === total || !isDue) return;
    this.shown = { epoch, time };
    const text = describeProgress(progress, (1000 * (done - first.done)) / (time - first.time));
    if (this.stream.isTTY) {
      const width = epoch ? BAR_WIDTH / 3 : BAR_WIDTH;
      const bar = total > 1 ? ` ${'█'.repeat((width * done) / total).padEnd(width, '░')}` : '…';
      this.clear();
      this.stream.write(`${stage}${bar}${text}`.slice(0, (this.stream.columns || Infinity) - 1));
    } else {
      this.stream.write(`Still ${stage}${text && ':'}${text}.\n`);
    }
  }

  /** Makes way for other output. */
  clear(): void {
    if (!this.stream.isTTY || !this.first) return;
    cursorTo(this.stream, 0);
    clearLine(this.stream, 0);
  }
}
