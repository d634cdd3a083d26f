// Loaded into a worker and its children. It logs each mesh that is opened, and misbehaves by the mesh's name.
const fs = require('node:fs');
const { join } = require('node:path');

const { openSync } = fs;
const folder = process.env.WATCHED_FOLDER;
const pause = new Int32Array(new SharedArrayBuffer(4));

fs.openSync = (path, ...rest) => {
  if (/\.(stl|gltf|bin)$/.test(path)) {
    fs.appendFileSync(join(folder, 'reads.log'), `${process.ppid} ${path}\n`);
    if (/crash\.stl/.test(path)) process.kill(process.pid, 'SIGKILL');
    if (/fatal\.stl/.test(path)) process.kill(-process.ppid, 'SIGKILL');
    while (/gate\.stl/.test(path) && !fs.existsSync(join(folder, 'open'))) Atomics.wait(pause, 0, 0, 20);
  }
  return openSync(path, ...rest);
};
