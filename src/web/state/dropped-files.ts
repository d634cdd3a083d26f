// Turns what was dropped or chosen (files, folders and zip archives) into meshes to send, each with the files it refers to.
import { COMPANION, REFERRED } from '../../browser/inputs.js';
import { INSIDE, isArchiveName, isClutter, nestedArchive } from '../../formats/archive-names.js';
import { getJson } from '../api.js';
import { fileName } from '../text.js';

export interface DroppedFile {
  path: string;
  size: number;
  read(): Promise<Blob>;
  /** Whether it came in a folder or an archive, where files that are no meshes are passed over. */
  isInner: boolean;
}

export interface Drop {
  meshes: DroppedFile[];
  /** All files, among which a mesh's companions are. */
  files: DroppedFile[];
}

export const MOST_DROPPED = 20_000;
/** The formats that keep geometry in other files. */
const REFERS = /\.(gltf|glb|ste?p|p21)$/i;

function checkCount(count: number): void {
  if (count > MOST_DROPPED)
    throw new Error(`that is more than ${MOST_DROPPED} files; drop fewer, or run meshkind classify on the folder`);
}

function droppedFile(file: File, path = file.webkitRelativePath || file.name): DroppedFile {
  return { path, size: file.size, read: async () => file, isInner: path.includes('/') };
}

/** Stands for a file that cannot be opened, and gives the reason as its answer. */
function unreadable(path: string, error: Error): DroppedFile {
  return { path, size: 0, read: () => Promise.reject(error), isInner: false };
}

async function walk(entry: FileSystemEntry, found: DroppedFile[]): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    checkCount(
      found.push(
        await file.then(
          (opened) => droppedFile(opened, path),
          (error) => unreadable(path, error),
        ),
      ),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return;
    for (const inner of entries) if (!isClutter(inner.name)) await walk(inner, found);
  }
}

async function filesIn(given: FileList | DataTransfer): Promise<DroppedFile[]> {
  if (given instanceof FileList) return Array.from(given, (file) => droppedFile(file));
  // A drop's items are gone once its event has been handled, so all are taken before the first wait.
  const items = Array.from(given.items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: DroppedFile[] = [];
  for (const item of items) {
    if (item instanceof File) found.push(droppedFile(item));
    else if (item) await walk(item, found);
  }
  return found;
}

async function unpacked(archive: DroppedFile): Promise<DroppedFile[]> {
  const { BlobReader, BlobWriter, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-native.js');
  const entries = await new ZipReader(new BlobReader(await archive.read()), { useWebWorkers: false }).getEntries();
  return entries.flatMap((entry) => {
    const path = archive.path + INSIDE + entry.filename;
    if (entry.directory) return [];
    if (isArchiveName(path)) return unreadable(path, nestedArchive());
    return { path, size: entry.uncompressedSize, read: () => entry.getData(new BlobWriter()), isInner: true };
  });
}

export async function openDrop(given: FileList | DataTransfer): Promise<Drop> {
  const isWanted = ({ path }: DroppedFile) => !path.split('/').slice(1).some(isClutter);
  const files: DroppedFile[] = [];
  for (const file of (await filesIn(given)).filter(isWanted)) {
    const failed = (error: Error) => [
      unreadable(file.path, new Error(`it is no readable zip archive (${error.message})`)),
    ];
    const inner = isArchiveName(file.path) ? await unpacked(file).catch(failed) : [file];
    checkCount(files.length + inner.length);
    files.push(...inner.filter(isWanted));
  }
  const body = JSON.stringify({ names: files.map(({ path }) => fileName(path)) });
  const { areMeshes } = await getJson<{ areMeshes: boolean[] }>('mesh-names', { method: 'POST', body });
  // A file that was picked by itself is tried whatever its name, unless it is the kind that comes with a mesh.
  const isCompanion = ({ path }: DroppedFile) => files.length > 1 && COMPANION.test(path);
  const meshes = files.filter((file, place) => areMeshes[place] || !(file.isInner || isCompanion(file)));
  if (meshes.length === 0) throw new Error('it holds no mesh files; choose another');
  return { meshes: meshes.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true })), files };
}

/** The mesh, and every other file whose name stands in it or in one of those. */
export async function uploadOf(mesh: DroppedFile, { files }: Drop, maxBytes: number): Promise<Blob | FormData> {
  const form = new FormData();
  const sent = [mesh];
  let bytes = 0;
  for (const file of sent) {
    bytes += file.size;
    if (bytes > maxBytes)
      throw new Error(`it is past the limit of ${maxBytes / 2 ** 20} MB; start the server with a higher --max-upload`);
    const blob = await file.read();
    // A file that was changed or removed since fails here, by its own name, and not as a failed request.
    await blob
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error(`the browser can no longer read ${fileName(file.path)}; choose it again`);
      });
    form.append(file === mesh ? 'mesh' : 'companion', blob, encodeURIComponent(file.path));
    const others = REFERS.test(file.path)
      ? files.filter((other) => REFERRED.test(other.path) && !sent.includes(other))
      : [];
    const text = others.length > 0 ? await blob.text() : '';
    sent.push(
      ...nearestNamesakes(
        file,
        others.filter(({ path }) => [fileName(path), encodeURI(fileName(path))].some((name) => text.includes(name))),
      ),
    );
  }
  return sent.length > 1 ? form : (form.get('mesh') as Blob);
}

/** Every folder may have its own scene.bin, so those under the file's folder rule out the others of their name. */
function nearestNamesakes(file: DroppedFile, named: DroppedFile[]): DroppedFile[] {
  const folder = file.path.slice(0, file.path.lastIndexOf('/') + 1);
  const near = new Set(named.filter(({ path }) => path.startsWith(folder)).map(({ path }) => fileName(path)));
  return named.filter(({ path }) => path.startsWith(folder) || !near.has(fileName(path)));
}
