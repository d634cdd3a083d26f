import type { Skipped } from '../../base/errors.js';
import type { ShapeArrays } from '../../mesh/cloud.js';
import type { Linear } from '../../mesh/transform.js';

/** A path to a file, a folder or an archive; a `File`, a `Blob` or a file's bytes; or triangles or points. `name` stands for the path in results. */
export type MeshInput =
  string | Blob | Uint8Array | { bytes: Uint8Array; name?: string } | (ShapeArrays & { name?: string });

export interface FileLocation {
  file: string;
  /** Its path in `file`, if that is a zip archive. */
  entry?: string;
  /** The folder that the user named. A mesh may refer to no file outside it. */
  root: string;
  /** The same for two paths to one file. */
  identity: string;
  /** Changes whenever the file does. */
  stamp: string;
}

/** One file to work on. It has a `place`, `bytes` or `arrays`. */
export interface MeshItem {
  /** As results name it. */
  path: string;
  /** In bytes. */
  size: number;
  /** Only this part of it, from 1. */
  part?: number;
  /** Whether `part` counts the objects of a scene. */
  inScene?: boolean;
  place?: FileLocation;
  bytes?: Uint8Array;
  /** The files that `bytes` may refer to, by paths like its own. */
  givenSiblings?: Map<string, Uint8Array>;
  arrays?: ShapeArrays;
  /** Applied before it is described. */
  transform?: Linear;
}

/** Splits `plate.3mf#2` into the file and the part. */
export function splitPartName(path: string): { file: string; part?: number } {
  const [, file = path, part] = /^(.+)#(\d+)$/s.exec(path) ?? [];
  return { file, part: part === undefined ? undefined : Number(part) };
}

/** A mesh file, with the names of the folders on the way to it. An archive adds its inner folders, but not itself. */
export type Found = (MeshItem | Skipped) & { folders: string[] };

export interface FoundFiles {
  meshes: Found[];
  /** The way to every folder, whether or not it holds a mesh. */
  folders: string[][];
}
