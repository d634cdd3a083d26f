// usage: node bench/run.js --data FOLDER --python PROGRAM --torch PROGRAM [section…]
// Prints the tables that the docs show. docs/benchmarks.md says how to set it up.
import { parseArgs } from 'node:util';

// The benchmarks borrow the tests' helpers, which import from src/. Here those imports must find the real build.
process.env.COMPILED_SOURCE = 'dist';
await import('../test/support/source.js');
const { SECTIONS } = await import('./sections.js');

const { values, positionals } = parseArgs({
  options: {
    data: { type: 'string' },
    python: { type: 'string', default: 'python3' },
    torch: { type: 'string', default: 'python3' },
    device: { type: 'string', default: 'cpu' },
  },
  allowPositionals: true,
});
if (!values.data || positionals.some((name) => !SECTIONS[name])) {
  console.error(
    `usage: node bench/run.js --data FOLDER --python PROGRAM --torch PROGRAM [${Object.keys(SECTIONS).join('|')}…]`,
  );
  process.exit(2);
}
for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) await SECTIONS[name](values);
