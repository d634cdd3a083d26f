import { clearLine, cursorTo } from 'node:readline';
import type { Progress } from '../api/run.js';

const BAR_WIDTH = 24;
const TERMINAL_MILLISECONDS = 100;
const LOG_MILLISECONDS = 5000;

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** Shows progress on stderr: one line that is redrawn on a terminal, and a plain line now and then elsewhere. */
export class ProgressLine {
  private stage = '';
  private startedAt = 0;
  private shownAt = 0;
  private readonly stream = process.stderr;

  update({ stage, done, total }: Progress): void {
    const now = performance.now();
    const isNew = stage !== this.stage;
    if (isNew) [this.stage, this.startedAt] = [stage, now];
    if (done === total) {
      this.clear();
      return;
    }
    if (!isNew && now - this.shownAt < (this.stream.isTTY ? TERMINAL_MILLISECONDS : LOG_MILLISECONDS)) return;
    this.shownAt = now;
    const rate = (1000 * done) / (now - this.startedAt);
    const pace = done > 0 ? `, ${rate.toFixed(rate < 10 ? 1 : 0)}/s, ${duration((total - done) / rate)} left` : '';
    const counts = total > 1 ? ` ${done}/${total}${pace}` : '';
    if (this.stream.isTTY) {
      const bar = total > 1 ? ` ${'█'.repeat((BAR_WIDTH * done) / total).padEnd(BAR_WIDTH, '░')}` : '…';
      this.clear();
      this.stream.write(`${stage}${bar}${counts}`.slice(0, (this.stream.columns || Infinity) - 1));
    } else {
      this.stream.write(`${stage}${counts}\n`);
    }
  }

  /** Makes way for other output. */
  clear(): void {
    if (!this.stream.isTTY || this.stage === '') return;
    cursorTo(this.stream, 0);
    clearLine(this.stream, 0);
  }
}
