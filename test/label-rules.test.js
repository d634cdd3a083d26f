// Random sequences of what users do to their files, against a plain model of the rules in docs/libraries.md.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { undoLabels } from '../src/index.js';
import { workspace } from './support/libraries.js';
import { cylinder, generated, scaled } from './support/meshes.js';

/** No two are related. */
const SHAPES = [...['chair', 'mug', 'bottle', 'person', 'bookcase'].map((kind) => generated(kind, 0)), cylinder];
const SEEDS = Number(process.env.MESHKIND_TEST_SEEDS ?? 8);
const STEPS = 45;

/** The model knows which mesh each file is, where the library has to work it out. */
class World {
  /** By path: `shape` and `edits` give its bytes, and `seen` is how it was at the last index. */
  meshes = new Map();
  deleted = [];
  folders = ['A', 'B'];
  log = [];
  names = 0;
  shapes = 0;

  constructor(seed) {
    this.random = seededRandom(seed);
    this.space = workspace({});
    for (const folder of this.folders) mkdirSync(this.space.at(folder));
    for (const _ of range(3)) this.create(this.freshPath());
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  freshPath() {
    return `${this.pick(this.folders)}/${this.names++}.stl`;
  }

  write(path, mesh) {
    this.meshes.set(path, mesh);
    this.space.save(path, scaled(SHAPES[mesh.shape], 1 + mesh.edits / 100));
  }

  create(path) {
    if (this.shapes < SHAPES.length) this.write(path, { shape: this.shapes++, edits: 0, label: null });
  }

  rename(from, to) {
    this.space.move(from, to);
    for (const [path, mesh] of [...this.meshes]) {
      if (path !== from && dirname(path) !== from) continue;
      this.meshes.delete(path);
      this.meshes.set(to + path.slice(from.length), mesh);
    }
  }

  swap(first, second) {
    if (first === second) return;
    this.rename(first, 'aside');
    this.rename(second, first);
    this.rename('aside', second);
  }

  delete(path) {
    this.space.remove(path);
    this.deleted.push({ ...this.meshes.get(path), isNews: true });
    this.meshes.delete(path);
  }

  async label(path, label) {
    if (this.meshes.get(path).seen?.path !== path || !this.isIndexed) await this.index();
    const mesh = this.meshes.get(path);
    await this.space.label({ [path]: label });
    if (mesh.label !== label) Object.assign(mesh, { label, isDecided: true });
  }

  /** What a mesh may have after an index. There is more than one answer only where identical files disagree. */
  allowed(path, mesh, isWhole) {
    const bytes = bytesOf(mesh);
    const known = [...this.meshes.values(), ...this.deleted].filter(({ seen }) => seen);
    if (mesh.seen && mesh.isDecided) return [mesh.label];
    const identical = known.filter((other) => other !== mesh && [other.seen.bytes, bytesOf(other)].includes(bytes));
    // Another version of it was under this name.
    const replaced = known.filter(
      (other) => other !== mesh && other.shape === mesh.shape && other.names.has(nameOf(path)),
    );
    const isMoved = mesh.seen?.path !== path || mesh.seen.bytes !== bytes;
    const inherited = isMoved ? replaced.flatMap(({ labels, label }) => [label, ...labels]) : [];
    const everHad = identical.flatMap(({ label, labels }) => [label, ...labels]);
    // One that never had a label is forgotten once its folder is read without it.
    if (!mesh.seen || (!isWhole && isMoved)) {
      const hasOriginal = identical.some((other) => other.seen.bytes === bytes && !other.isPast);
      return [...everHad, ...inherited, ...(hasOriginal && isWhole ? [] : [null])];
    }
    const lost = identical.filter((other) => (this.deleted.includes(other) || !isWhole) && other.label !== null);
    const isSurvivor = isWhole && identical.length === 1 && lost[0]?.isNews && lost[0].seen.bytes === bytes;
    const hasHeir = [...this.meshes.values()].some((other) => !other.seen && other.shape === mesh.shape);
    if (isSurvivor && !hasHeir && inherited.length === 0) return [lost[0].label];
    return [null, ...lost.map(({ label }) => label), ...inherited];
  }

  async index(isWhole = true) {
    const reports = [];
    for (const roots of isWhole ? [[]] : this.folders.map((folder) => [folder]))
      reports.push(await this.space.index(...roots));
    const entries = await this.space.entries();
    const story = this.log.join('; ');
    for (const [path, mesh] of this.meshes) {
      const allowed = this.allowed(path, mesh, isWhole);
      assert.ok(
        allowed.includes(entries[path].label),
        `${path} has ${entries[path].label}, not [${allowed}]: ${story}`,
      );
    }
    if (isWhole) {
      const present = Object.keys(entries).filter((path) => !path.endsWith('?'));
      assert.deepEqual(present.sort(), [...this.meshes.keys()].sort(), story);
      const unplaced = reports[0].unplaced.map(({ path, label }) => `${relative(this.space.folder, path)} ${label}`);
      for (const { shape, label, seen } of this.deleted.filter((mesh) => mesh.isNews && mesh.label !== null))
        if (![...this.meshes.values()].some((mesh) => mesh.shape === shape))
          assert.ok(unplaced.includes(`${seen.path} ${label}`), `${seen.path} is not reported: ${story}`);
    }
    for (const mesh of this.deleted) Object.assign(mesh, { isNews: false, isPast: true });
    for (const [path, mesh] of this.meshes) {
      const { label, origin } = entries[path];
      Object.assign(mesh, { label, isDecided: origin !== null, seen: { path, bytes: bytesOf(mesh) } });
      mesh.names = new Set(mesh.names).add(nameOf(path));
      mesh.labels = [...(mesh.labels ?? []), label];
    }
    this.isIndexed = true;
  }

  async step() {
    const path = this.pick([...this.meshes.keys()]);
    const mesh = this.meshes.get(path);
    const [other, fresh] = [this.pick([...this.meshes.keys()]), this.freshPath()];
    const label = this.pick(['keep', 'reject', 'spare', 'maybe']);
    const actions = {
      label: () => this.label(path, label),
      relabel: () => this.label(path, label),
      clear: () => this.label(path, null),
      undo: async () => {
        await this.index();
        await this.space.label({ [path]: 'mistake' });
        await undoLabels(this.space.library);
      },
      copy: () => {
        const twin = `${dirname(fresh)}/${nameOf(path)}`;
        const to = this.meshes.has(twin) ? fresh : twin;
        this.space.copy(path, to);
        this.meshes.set(to, { shape: mesh.shape, edits: mesh.edits, label: null });
      },
      move: () => this.rename(path, fresh),
      swap: () => this.swap(path, other),
      edit: () => this.write(path, Object.assign(mesh, { edits: ++this.names })),
      delete: () => this.meshes.size > 1 && this.delete(path),
      replace: () => {
        if (this.shapes === SHAPES.length) return;
        this.delete(path);
        this.create(path);
      },
      renameFolder: () => {
        const from = this.folders.shift();
        this.folders.push(`folder-${this.names++}`);
        this.rename(from, this.folders[1]);
      },
      swapFolders: () => this.swap(...this.folders),
      index: () => this.index(),
      indexEach: () => this.index(false),
    };
    const name = this.pick([...Object.keys(actions), 'copy']);
    this.log.push(`${name} ${path} ${{ swap: other, move: fresh, copy: fresh }[name] ?? label}`);
    if (!/label|clear|undo|index/.test(name)) this.isIndexed = false;
    await actions[name]();
  }
}

const bytesOf = ({ shape, edits }) => `${shape} ${edits}`;
const nameOf = (path) => path.split('/')[1];

for (const seed of range(SEEDS)) {
  test(`labels obey the rules through random changes to the files, seed ${seed}`, async () => {
    const world = new World(seed);
    for (const _ of range(STEPS)) await world.step();
    await world.index();
  });
}
