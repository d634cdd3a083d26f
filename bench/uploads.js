import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { range } from '../dist/base/arrays.js';
import { WRITERS } from '../dist/demo/writers.js';
import { brick } from '../test/support/meshes.js';
import { startServer } from '../test/support/server.js';
import { inTurn, megabytes, printTable, scratch } from './measure.js';

/** A wavy sheet of 400,000 triangles, which is 20 MB of STL. */
function sheet(side = 448) {
  const corners = range(side * side).map((at) => [at % side, Math.floor(at / side)]);
  const cells = corners.flatMap(([x, y], at) => (x < side - 1 && y < side - 1 ? [at] : []));
  return {
    positions: Float32Array.from(corners.flatMap(([x, y]) => [x, y, 20 * Math.sin(x / 30) * Math.cos(y / 50)])),
    indices: Uint32Array.from(cells.flatMap((at) => [at, at + 1, at + side, at + 1, at + side + 1, at + side])),
  };
}

/** The peak memory of the server's own process while it answers many searches that were sent at once. Linux only. */
export async function uploads() {
  const body = WRITERS.stl(sheet());
  const rows = await inTurn([50, 200], async (count) => {
    const cwd = mkdtempSync(join(scratch, 'uploads-'));
    mkdirSync(join(cwd, 'meshes'));
    writeFileSync(join(cwd, 'meshes/brick.stl'), WRITERS.stl(brick));
    const server = await startServer(cwd, ['meshes']);
    await server.settled();
    const peak = () => megabytes(1024 * /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]);
    // Unlike `fetch`, this does not copy the body for each request.
    const send = () =>
      new Promise((resolve, reject) => {
        request(`${server.url}/api/search`, { method: 'POST' }, (answer) => resolve(answer.resume().statusCode))
          .on('error', reject)
          .end(body);
      });
    const idle = peak();
    const statuses = await Promise.all(range(count).map(send));
    const row = [
      `${count} × ${megabytes(body.length)}`,
      statuses.filter((status) => status === 200).length,
      idle,
      peak(),
    ];
    await server.stop();
    return row;
  });
  printTable(['Uploads', 'Answered', 'Peak before', 'Peak'], rows);
}
