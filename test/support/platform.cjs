// Loaded before the command line and its workers, to stand in for the platforms that PLATFORM names.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');

function wrap(object, name, wrapper) {
  const original = object[name];
  object[name] = (...args) => wrapper(original.bind(object), ...args);
}

function forbid(name) {
  wrap(fs, name, () => {
    throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
  });
}

const PLATFORMS = {
  // What Windows does to the part of a path that lies in an archive.
  backslashes() {
    for (const name of ['resolve', 'join', 'dirname', 'basename'])
      wrap(path, name, (original, ...args) =>
        original(...args.map((text) => text?.replaceAll('\\', '/'))).replace(/(?<=\.zip!).*/, (inner) =>
          inner.replaceAll('/', '\\'),
        ),
      );
  },
  'no-symbolic-links': () => forbid('symlinkSync'),
  'no-hard-links': () => forbid('linkSync'),
  'no-inodes'() {
    for (const name of ['statSync', 'lstatSync'])
      wrap(fs, name, (original, ...args) => {
        const stats = original(...args);
        return stats && Object.assign(stats, { ino: typeof stats.ino === 'bigint' ? 0n : 0 });
      });
  },
  'no-sqlite': () =>
    wrap(Module, '_resolveFilename', (original, name, ...rest) =>
      original(name.replace('@libsql/', '@absent/'), ...rest),
    ),
};

for (const name of process.env.PLATFORM.split(',')) PLATFORMS[name]();
Module.syncBuiltinESMExports();
