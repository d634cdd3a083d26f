import { spans } from '../../src/base/arrays.js';
import { readSource } from '../../src/formats/read.js';
import { inspectMesh } from '../../src/mesh/inspect.js';

export async function read(name, content, chunkBytes = Infinity) {
  const bytes = Buffer.from(content);
  const chunks = spans(bytes.length, Math.min(chunkBytes, bytes.length || 1)).map((span) => bytes.subarray(...span));
  return (await readSource({ name, size: bytes.length, chunks: () => chunks })).mesh;
}

export async function factsOf(name, content, chunkBytes) {
  return inspectMesh(await read(name, content, chunkBytes));
}
