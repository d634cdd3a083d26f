// Builds the package: the kernels, the library, the command line and the page.
import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { buildPage } from './build-page.js';

await import('./build-kernels.js');
rmSync('dist', { recursive: true, force: true });
try {
  execSync('tsc && tsc -p src/web', { stdio: 'inherit' });
} catch {
  process.exit(1);
}
await import('./build-types.js');
await import('./build-usd.js');
await import('./build-command.js');
await buildPage('dist/page');
