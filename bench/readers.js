import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { range } from '../dist/base/arrays.js';
import { WRITERS } from '../dist/demo/writers.js';
import { binaryPly, glb, gltfParts, meshXml, modelXml, textStl, threeMf } from '../test/support/formats.js';
import { grid, triples } from '../test/support/meshes.js';
import { inTurn, measure, megabytes, meshkind, printTable, scratch, seconds, times } from './measure.js';

/** Each writer, with about how many bytes of text or data it takes for a triangle. */
const FORMATS = {
  'text.off': [WRITERS.off, 37],
  'text.obj': [WRITERS.obj, 38],
  'text.ply': [WRITERS.ply, 37],
  'text.stl': [textStl, 155],
  'text.3mf': [(mesh) => threeMf(modelXml(`<object id="1" type="model">${meshXml(mesh)}</object>`)), 74],
  'binary.stl': [WRITERS.stl, 50],
  'binary.ply': [binaryPly, 19],
  'binary.glb': [(mesh) => glb(gltfParts(mesh)), 18],
};
const SIZES = [100e3, 30e6];

/** A band of a lumpy torus, from `from` to `to` of the way round. */
function torus(columns, rows, from = 0, to = 1) {
  return grid(columns, rows, (u, v) => {
    const [small, large] = [2 * Math.PI * u, 2 * Math.PI * (from + v * (to - from))];
    const radius = 30 + (9 + Math.sin(7 * large)) * Math.cos(small);
    return [radius * Math.cos(large), radius * Math.sin(large), 10 * Math.sin(small)].map(
      (value) => Math.round(1e6 * value) / 1e6,
    );
  });
}

/** From a path to arrays, in one warm process on each side. */
export async function readers({ python }) {
  const paths = Object.entries(FORMATS).flatMap(([name, [write, bytesATriangle]]) =>
    SIZES.map((size) => {
      const side = Math.round(Math.sqrt(size / bytesATriangle / 2));
      const path = join(scratch, `${size}-${name}`);
      writeFileSync(path, write(torus(side, side)));
      return path;
    }),
  );
  const timesBy = async (program, script) =>
    (await measure(program, [fileURLToPath(new URL(script, import.meta.url)), ...paths])).result;
  const [ours, result] = [await timesBy(process.execPath, 'read-times.js'), await timesBy(python, 'readers.py')];
  const shown = (milliseconds) => (milliseconds ? `${Number(milliseconds.toPrecision(3))} ms` : 'fails');
  const rows = paths.map((path) => {
    const { trimesh, open3d } = result[path];
    const name = path
      .split('-')
      .at(-1)
      .replace(/\.(.*)/, (_, extension) => ` ${extension.toUpperCase()}`);
    return [
      name,
      `${statSync(path).size.toPrecision(2) / 1e6} MB`,
      ...[ours[path], trimesh, open3d].map(shown),
      times(Math.min(trimesh ?? Infinity, open3d ?? Infinity) / ours[path]),
    ];
  });
  printTable(['Format', 'File', 'meshkind', 'trimesh', 'Open3D', 'Against the faster'], rows);
}

const BAND = [1000, 50];

/** Writes a torus of 100,000 triangles a band, a band at a time. */
function writeLarge(path, bands) {
  const count = Buffer.from(Uint32Array.of(2 * BAND[0] * BAND[1] * bands).buffer);
  writeFileSync(path, path.endsWith('stl') ? Buffer.concat([Buffer.alloc(80), count]) : '');
  for (const band of range(bands)) {
    const mesh = torus(...BAND, band / bands, (band + 1) / bands);
    const faces = () =>
      triples(mesh.indices).map((face) => `f ${face.map((vertex) => vertex - mesh.positions.length / 3).join(' ')}\n`);
    appendFileSync(
      path,
      path.endsWith('stl')
        ? WRITERS.stl(mesh).subarray(84)
        : `${Buffer.from(WRITERS.obj({ ...mesh, indices: [] }))}${faces().join('')}`,
    );
  }
}

/** `classify` on very large files, from process start to exit, with all processes' memory. */
export async function largeFiles() {
  await meshkind('demo', join(scratch, 'demo'));
  const rows = await inTurn(
    [
      ['stl', 25],
      ['stl', 100],
      ['obj', 40],
      ['obj', 160],
    ],
    async ([extension, bands]) => {
      const path = join(scratch, `large.${extension}`);
      writeLarge(path, bands);
      const run = await meshkind('classify', join(scratch, 'demo', 'shapes.meshkind'), path);
      const row = [
        extension.toUpperCase(),
        `${bands / 10} million`,
        megabytes(statSync(path).size),
        seconds(run.seconds),
        megabytes(run.memory),
      ];
      rmSync(path);
      return row;
    },
  );
  printTable(['Format', 'Triangles', 'File', 'Time', 'Peak memory'], rows);
}
