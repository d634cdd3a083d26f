/** Runs pure jobs, perhaps on other cores. A job's result never depends on where it ran. */
export interface Executor {
  /** Calls `job` on each input and gives the results in order. */
  map<Input, Output>(job: (input: Input) => Output | Promise<Output>, inputs: readonly Input[]): Promise<Output[]>;
  /** Zeroed memory that jobs read and write in place. Other arrays may be copied on their way to a job. */
  allocate(bytes: number): ArrayBufferLike;
}

/** Runs every job on the calling thread. */
export const inlineExecutor: Executor = {
  async map(job, inputs) {
    const outputs = [];
    for (const input of inputs) outputs.push(await job(input));
    return outputs;
  },
  allocate: (bytes) => new ArrayBuffer(bytes),
};
