// Apart from the server, so that the help text can read the defaults without loading it.
import type { TaskOptions } from './background/tasks.js';

export interface ServeOptions extends TaskOptions {
  model?: string;
  library?: string;
  host?: string;
  port?: number;
  /** What every request must bring, or `false` for nothing. Default: a random one. */
  token?: string | false;
  allowHost?: string[];
  /** In megabytes. */
  maxUpload?: number;
}

export const SERVE_DEFAULTS = { host: '127.0.0.1', port: 7460, maxUpload: 256 };
