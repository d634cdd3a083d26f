/** Where a mesh's file goes under a number. */
export type PathOf = (number: number, name: string) => string;

export interface Disk {
  isTaken(path: string): boolean;
  /** A hash of what a taken path holds. */
  contentAt(path: string): Promise<string>;
}

/** The taken numbers that agree on their first few files, and those parted again by what each holds under a name. */
interface Branch {
  numbers: number[];
  forks: Map<string, { sorted: number; byContent: Map<string | undefined, Branch> }>;
}

const newBranch = (): Branch => ({ numbers: [], forks: new Map() });

/**
 * The places `name (2)`, `name (3)` and so on. Each of their files is looked at once, so that a mesh need not be
 * compared with all its namesakes: ShapeNet calls every model `model_normalized.obj`.
 */
export class NumberedNames {
  private readonly taken = newBranch();
  private readonly free = new Set<number>();
  private next = 2;

  constructor(
    private readonly pathOf: PathOf,
    private readonly disk: Disk,
  ) {}

  /** In order and without end, the numbers at which no file was seen to differ from these. The mesh's own is first. */
  async *numbersFor(files: { name: string; content: string }[]): AsyncGenerator<number> {
    const look = (number: number) => {
      if (!this.disk.isTaken(this.pathOf(number, files[0].name))) return this.free.add(number);
      this.free.delete(number);
      return this.taken.numbers.push(number);
    };
    for (const number of this.free) look(number);
    while (this.free.size === 0) look(this.next++);

    let branches = [this.taken];
    for (const file of files) {
      const narrowed = [];
      for (const branch of branches) narrowed.push(...(await this.narrow(branch, file)));
      branches = narrowed;
    }
    yield* [...branches.flatMap(({ numbers }) => numbers), ...this.free].sort((a, b) => a - b);
    for (;;) {
      look(this.next);
      yield this.next++;
    }
  }

  /** The parts of a branch that have this file, or room for it. */
  private async narrow({ numbers, forks }: Branch, { name, content }: { name: string; content: string }) {
    const fork = forks.get(name) ?? { sorted: 0, byContent: new Map<string | undefined, Branch>() };
    forks.set(name, fork);
    for (; fork.sorted < numbers.length; fork.sorted++) {
      const path = this.pathOf(numbers[fork.sorted], name);
      const found = this.disk.isTaken(path) ? await this.disk.contentAt(path) : undefined;
      const branch = fork.byContent.get(found) ?? newBranch();
      fork.byContent.set(found, branch);
      branch.numbers.push(numbers[fork.sorted]);
    }
    return [content, undefined].flatMap((key) => fork.byContent.get(key) ?? []);
  }
}
