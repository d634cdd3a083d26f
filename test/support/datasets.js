import { join } from 'node:path';
import { listDataset } from '../../src/node/datasets/dataset.js';
import { folderWith } from './files.js';
import { cube } from './meshes.js';

/** Lists `meshes` under set/, labelled by the other files. */
export async function listed(meshes, labelFiles = {}, options = {}) {
  const folder = folderWith({ ...Object.fromEntries(meshes.map((name) => [`set/${name}`, cube])), ...labelFiles });
  const labels = Object.keys(labelFiles)
    .filter((name) => !name.startsWith('set/'))
    .map((name) => join(folder, name));
  const { items, strays, notes } = await listDataset(join(folder, 'set'), { labels, ...options });
  const short = (path) => path.replace(`${folder}/set/`, '');
  return {
    rows: items.map(({ path, label, split }) => [short(path), label, split].join(' ').trim()),
    strays: strays.map(({ path, error }) => `${short(path)}: ${error.message}`),
    notes,
  };
}
