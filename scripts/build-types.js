// In the source an optional field may also be undefined. Under exactOptionalPropertyTypes a user's compiler would not
// assume so, and would refuse `{ jobs: settings.jobs }`. So the declarations say it outright.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const OPTIONAL_FUNCTION = /^(\s+\w+\?: )(\(.*=>.*);$/gm;
const OPTIONAL_FIELD = /^\s+(readonly )?\w+\?: (?!.*\bundefined\b)/gm;

for (const name of readdirSync('dist', { recursive: true }).filter((each) => each.endsWith('.d.ts'))) {
  const path = join('dist', name);
  const declarations = readFileSync(path, 'utf8').replace(OPTIONAL_FUNCTION, '$1($2);');
  writeFileSync(path, declarations.replace(OPTIONAL_FIELD, '$&undefined | '));
}
