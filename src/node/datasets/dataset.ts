import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { checkChoice, checkInteger, isSkipped, MeshkindError } from '../../base/errors.js';
import { listed } from '../../base/text.js';
import { type Labelled, SPLIT_NAMES } from '../../evaluate/splits.js';
import { FORMAT_NAMES } from '../../formats/read.js';
import { fileError } from '../file-error.js';
import { expandInput } from '../inputs/expand.js';
import { findMeshes } from '../inputs/find-meshes.js';
import type { MeshInput } from '../inputs/items.js';
import { labelByTables, splitByLists, withoutRepeats } from './files.js';
import { labelByFolders, splitNamed, topClasses } from './folders.js';
import { type LabelFile, readLabelFile, splitInName } from './label-file.js';
import { type DatasetFolder, joinListings, type LabelledItem, type Listing } from './listing.js';
import { MeshLookup } from './lookup.js';
import { nameSynsets } from './shapenet.js';
import { unifySpelling } from './spelling.js';

type Example = Labelled & { mesh: MeshInput };

/** A folder or zip archive of meshes, several of those, or a list of labelled meshes. */
export type Dataset = string | string[] | Example[];

export interface DatasetOptions {
  /** CSV, TSV, .xlsx or .cla files that label the meshes in place of their folders, or lists such as train.txt. */
  labels?: string | string[];
  /** How many levels of folders name a class. At 2, `Passive/Resistor` is one. Default: 1. */
  depth?: number;
}

const MAX_DEPTH = 100;

async function openFolder(root: string): Promise<DatasetFolder> {
  const findings = await findMeshes(root).catch((error) => {
    throw fileError(error, 'read', `the data set ${root}`);
  });
  if (findings.meshes.length === 0)
    throw new MeshkindError('BAD_DATASET', `${root} holds no mesh files (${FORMAT_NAMES}); check the path`);
  return { root, ...findings };
}

async function readLabelFiles(paths: string[], lookup: MeshLookup): Promise<LabelFile[]> {
  const files = [];
  for (const path of paths) files.push(await readLabelFile(path, (name) => lookup.knows(name, path)));
  return files;
}

/** A data set may bring its split as train.txt and test.txt, beside its class folders. */
async function withOwnLists(folder: DatasetFolder, listing: Listing): Promise<Listing> {
  const names = await readdir(folder.root).catch(() => []);
  const paths = names
    .filter((name) => /\.txt$/i.test(name) && splitNamed(name.slice(0, -4)))
    .sort()
    .map((name) => join(folder.root, name));
  if (paths.length === 0 || listing.items.some(({ split }) => split)) return listing;
  const lookup = new MeshLookup([folder]);
  const lists: LabelFile[] = [];
  // Nobody asked for these files, so one that is something else is no error.
  for (const path of paths)
    lists.push(...(await readLabelFiles([path], lookup).catch(() => [])).filter((file) => file.isList));
  if (lists.every(({ path, rows }) => splitInName(path) === 'train' || rows.length === 0)) return listing;
  const note = `The split is taken from ${listed(lists.map(({ path }) => path))}.`;
  return splitByLists({ ...listing, notes: [...listing.notes, note] }, lookup, lists, true);
}

async function listFolders(folders: DatasetFolder[], labelPaths: string[], depth: number | undefined, known: string[]) {
  const byFolders = (folder: DatasetFolder) => {
    const others = folders.filter((other) => other !== folder).flatMap(topClasses);
    // The first data set is read as it would be alone, unless its only folder is a class of another.
    const beside = folder === folders[0] ? others.filter((name) => name === folder.meshes[0].folders[0]) : others;
    return labelByFolders(folder, { depth, known: [...known, ...beside] });
  };
  if (labelPaths.length === 0)
    return joinListings(await Promise.all(folders.map(async (folder) => withOwnLists(folder, byFolders(folder)))));

  const lookup = new MeshLookup(folders);
  const files = await readLabelFiles(labelPaths, lookup);
  const [lists, tables] = [files.filter(({ isList }) => isList), files.filter(({ isList }) => !isList)];
  const byTables = tables.length > 0 ? labelByTables(lookup, tables) : undefined;
  const untabled = folders.filter(({ meshes }) => !meshes.some((mesh) => byTables?.named.has(mesh)));
  if (depth !== undefined && untabled.length === 0)
    throw new MeshkindError('BAD_OPTION', 'depth is for class folders, and the labels come from a file; leave it out');
  const listing = joinListings([...(byTables ? [byTables] : []), ...untabled.map(byFolders)]);
  if (byTables) {
    const meshes = folders.filter((folder) => !untabled.includes(folder)).flatMap((folder) => folder.meshes);
    const unlisted = meshes.filter((mesh) => !byTables.named.has(mesh));
    if (unlisted.length > 0)
      listing.notes.push(
        `${unlisted.length} of the ${meshes.length} meshes have no label and are left out, such as ${unlisted[0].path}.`,
      );
    for (const { root } of untabled)
      listing.notes.push(`No label file names a mesh of ${root}, so its folders label it.`);
  }
  if (lists.length === 0) return listing;
  return splitByLists(listing, lookup, lists, !lists.some(({ path }) => splitInName(path) === 'train'));
}

/** Within one data set each path counts, as its author laid it out. Across several, a file counts once. */
function withoutOverlap(listing: Listing): Listing {
  const owners = new Map<string, string>();
  const identities = new Map<LabelledItem, unknown>();
  for (const item of listing.items) {
    if (isSkipped(item) || !item.place) continue;
    const identity = `${item.place.identity} ${item.part} ${item.place.entry}`;
    if (!owners.has(identity) || owners.get(identity) !== item.place.root) identities.set(item, identity);
    if (!owners.has(identity)) owners.set(identity, item.place.root);
  }
  return withoutRepeats(listing, (item) => identities.get(item) ?? item);
}

async function listExamples(examples: Example[]): Promise<Listing> {
  const items = [];
  for (const [position, example] of examples.entries()) {
    const { mesh, label, split }: Example = Object(example);
    if (typeof label !== 'string' || label.trim() === '')
      throw new MeshkindError('BAD_DATASET', `example ${position} needs a label that is text`);
    checkChoice('split', split, SPLIT_NAMES);
    items.push((await expandInput(mesh, position)).map((item) => ({ ...item, label, split })));
  }
  return { items: items.flat(), strays: [], notes: [] };
}

/** `known` are class names whose spelling wins over the data set's. */
export async function listDataset(
  dataset: Dataset,
  { labels = [], depth }: DatasetOptions,
  known: string[] = [],
): Promise<Listing> {
  checkInteger('depth', depth, 1, MAX_DEPTH);
  const labelPaths = [labels].flat();
  const given: unknown[] = [dataset].flat();
  if (given.length > 0 && given.every((root) => typeof root === 'string')) {
    const roots = [...new Set(given)];
    const folders = [];
    for (const root of roots) folders.push(await openFolder(root));
    const listing = await listFolders(folders, labelPaths, depth, known);
    const named = { ...listing, items: nameSynsets(roots, listing.items) };
    return unifySpelling(roots.length > 1 ? withoutOverlap(named) : named, known);
  }
  if (!Array.isArray(dataset) || labelPaths.length > 0 || given.some((entry) => typeof entry === 'string'))
    throw new MeshkindError(
      'BAD_OPTION',
      'a data set must be one path or several, or an array of {mesh, label} with no label files',
    );
  return unifySpelling(await listExamples(given as Example[]), known);
}
