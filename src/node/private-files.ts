// Keeps other users of the machine out of the places that meshkind chooses. Those that the user names keep their modes.
import { appendFileSync, chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Creates the file and its folder if they are absent, and leaves both to their owner alone. */
export function makePrivate(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  chmodSync(dirname(file), 0o700);
  // Closing a file drops the locks that SQLite holds on it in this process, so one that exists is not opened.
  if (!existsSync(file)) appendFileSync(file, '');
  chmodSync(file, 0o600);
}
