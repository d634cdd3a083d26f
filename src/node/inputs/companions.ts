// The files that a mesh needs beside it: materials, textures, buffers and an assembly's parts.
import { posix } from 'node:path';
import { stepReferences } from '../../formats/cad/step.js';
import { ByteReader, decodeText, readBeside, type Source, unescaped } from '../../formats/source.js';

/** Text formats name their companions near the top. */
const HEAD_BYTES = 1 << 22;

function matches(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, name]) => name.trim());
}

/** Names may hold spaces, and options come before them, so every ending and every word of the line is a guess. */
function guesses(line: string): string[] {
  const words = line.split(/\s+/);
  return [...words.map((_, start) => words.slice(start).join(' ')), ...words];
}

function namesIn(name: string, text: string): string[] {
  if (/\.obj(\.gz)?$/i.test(name)) return matches(text, /^\s*mtllib\s+(.+)/gim).flatMap(guesses);
  if (/\.mtl$/i.test(name))
    return matches(text, /^\s*(?:map_\w+|bump|disp|decal|refl|norm)\s+(.+)/gim).flatMap(guesses);
  if (/\.ply$/i.test(name)) return matches(text, /^comment\s+TextureFile\s+(.+)/gim);
  if (/\.dae$/i.test(name)) return matches(text, /<init_from>(?:<ref>)?([^<]+)</g).map(unescaped);
  if (/\.fbx$/i.test(name)) return matches(text, /RelativeFilename(?::\s*"|S[\s\S]{4})([^"\0]+?\.[a-z]{3,4})/g);
  if (/\.gl(tf|b)$/i.test(name))
    return matches(text, /"uri"\s*:\s*"(?!data:)((?:[^"\\]|\\.)+)"/g).map((uri) =>
      unescaped(uri.replace(/\\(.)/g, '$1')),
    );
  return /\.(ste?p|p21)$/i.test(name) ? stepReferences(text) : [];
}

/** By their path from the mesh's folder. A companion that is absent, or outside the folder given, is left out. */
export async function companionsOf(source: Source, searchedBytes = HEAD_BYTES): Promise<Map<string, Uint8Array>> {
  const input = new ByteReader(source);
  await input.fill(/\.(gltf|ste?p|p21)$/i.test(source.name) ? source.size : searchedBytes);
  const waiting = namesIn(source.name, decodeText(input.bytes));
  await input.close();
  const found = new Map<string, Uint8Array>();
  for (const given of waiting) {
    const name = posix.normalize(given.replaceAll('\\', '/'));
    if (!source.sibling || found.has(name) || posix.isAbsolute(name)) continue;
    const bytes = await readBeside(source.sibling, name).catch(() => undefined);
    if (!bytes) continue;
    found.set(name, bytes);
    if (/\.(mtl|ste?p|p21)$/i.test(name))
      waiting.push(
        ...namesIn(name, decodeText(bytes)).map((inner) =>
          posix.join(posix.dirname(name), inner.replaceAll('\\', '/')),
        ),
      );
  }
  return found;
}
