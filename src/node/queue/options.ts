export interface QueueOptions {
  queue: string;
  /** In seconds. */
  queueWait?: number;
  signal?: AbortSignal;
  onWarning?(message: string): void;
}

export const DEFAULT_QUEUE_WAIT = 120;
