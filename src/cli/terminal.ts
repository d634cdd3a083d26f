import { once } from 'node:events';
import { isSkipped, type Skipped } from '../base/errors.js';
import { type Cell, toCsv } from '../node/outputs/csv.js';
import type { RunOptions } from '../node/run/options.js';
import type { SharedFlags } from './options.js';
import { ProgressLine } from './progress.js';
import { printable, printableJson } from './text.js';

export const EXIT = { done: 0, failed: 1, usage: 2, skipped: 3 };

/** How one kind of result looks as text and as CSV. JSON is the result itself. */
export interface ResultView<Result> {
  /** What stands above the first result's text. */
  header?(first: Result): string[];
  text(result: Result): string[];
  /** Rows with the same keys for every result. */
  csv(result: Result): Record<string, Cell>[];
}

function printableCell(cell: Cell): Cell {
  return typeof cell === 'string' ? printable(cell) : cell;
}

/** Results go to stdout; progress, notes and errors to stderr. */
export class Terminal {
  private flags: SharedFlags = { cache: true };
  private readonly progress = new ProgressLine();
  private printed = 0;
  private skipped = 0;
  private hasHeader = false;
  private isConcluded = false;

  /** Takes a command's flags, and gives them back as the library's options. */
  begin<Flags extends SharedFlags>(flags: Flags): Flags & RunOptions {
    this.flags = flags;
    const megabytes = process.env.MESHKIND_CACHE_MB;
    return {
      ...flags,
      cacheMegabytes: megabytes ? Number(megabytes) : undefined,
      onProgress: flags.quiet ? undefined : (progress) => this.progress.update(progress),
      onWarning: (message) => this.note(message),
      onSkipped: (skipped) => this.skip(skipped),
    };
  }

  async print<Result extends object>(result: Result | Skipped, view: ResultView<Result>): Promise<void> {
    if (isSkipped(result)) return this.skip(result);
    if (this.flags.json) {
      this.write(process.stdout, `${printableJson(result)}\n`);
    } else if (this.flags.csv) {
      const rows = view.csv(result);
      const header = this.hasHeader ? [] : rows.slice(0, 1).map((row) => Object.keys(row));
      const lines = [...header, ...rows.map((row) => Object.values(row))];
      this.hasHeader ||= rows.length > 0;
      if (rows.length > 0) this.write(process.stdout, await toCsv(lines.map((cells) => cells.map(printableCell))));
    } else {
      const header = this.printed === 0 ? (view.header?.(result) ?? []) : [];
      this.explain([...header, ...view.text(result)]);
    }
    this.printed++;
    // Node queues in memory whatever a pipe's slow reader has yet to take.
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }

  skip(skipped: Skipped): void {
    this.skipped++;
    if (this.flags.json) this.write(process.stdout, `${printableJson(skipped)}\n`);
    this.write(process.stderr, `${printable(`skipped ${skipped.path}: ${skipped.error.message}`)}\n`);
  }

  note(message: string): void {
    if (!this.flags.quiet) this.write(process.stderr, `${printable(message)}\n`);
  }

  /** Lines that belong to a text result, and are notes beside JSON or CSV. */
  explain(lines: string[]): void {
    if (this.flags.json || this.flags.csv) for (const line of lines) this.note(line);
    else this.write(process.stdout, `${lines.map(printable).join('\n')}\n`);
  }

  /** Ends a command whose work was done even if it found nothing to print. */
  conclude(...summary: string[]): void {
    this.isConcluded = true;
    for (const line of summary) this.note(line);
  }

  fail(message: string): void {
    this.write(process.stderr, `meshkind: ${printable(message)}\n`);
  }

  exitStatus(): number {
    if (this.skipped === 0) return EXIT.done;
    return this.printed > 0 || this.isConcluded ? EXIT.skipped : EXIT.failed;
  }

  private write(stream: NodeJS.WriteStream, text: string): void {
    this.progress.clear();
    stream.write(text);
  }
}
