/** Runs pure tasks, perhaps on other cores. A task's result never depends on where it ran. */
export interface Executor {
  /** Calls `task` on each input and gives the results in order. */
  map<Input, Output>(task: (input: Input) => Output | Promise<Output>, inputs: readonly Input[]): Promise<Output[]>;
  /** Zeroed memory that tasks read and write in place. Other arrays may be copied on their way to a task. */
  allocate(bytes: number): ArrayBufferLike;
}

/** Runs every task on the calling thread. */
export const inlineExecutor: Executor = {
  async map(task, inputs) {
    const outputs = [];
    for (const input of inputs) outputs.push(await task(input));
    return outputs;
  },
  allocate: (bytes) => new ArrayBuffer(bytes),
};
