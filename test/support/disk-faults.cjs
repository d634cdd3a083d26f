// Loaded before the command line. At the FAULT_AT-th change under the hidden folder of `tidy`, the process is killed,
// or the disk is full from then on.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { FAULT, FAULT_AT } = process.env;
const NEEDS_SPACE = ['mkdirSync', 'writeFileSync', 'renameSync', 'linkSync'];
let changes = 0;

for (const name of [...NEEDS_SPACE, 'unlinkSync', 'rmSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (!String(args[0]).includes('.meshkind-tidy') || ++changes < Number(FAULT_AT)) return original(...args);
    if (name === 'writeFileSync') original(args[0], args[1].slice(0, 20));
    if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
    if (NEEDS_SPACE.includes(name)) throw Object.assign(new Error('full'), { code: 'ENOSPC' });
    return original(...args);
  };
}
syncBuiltinESMExports();
