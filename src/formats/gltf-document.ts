// From a glTF or GLB file's bytes to glTF-Transform's document, with all but the geometry left out.

import type { Document, GLTF, WebIO } from '@gltf-transform/core';
import { decoders } from '#decoders';
import { MeshkindError } from '../base/errors.js';
import { checkMeshSize } from '../mesh/mesh.js';
import { unshownNodes } from './gltf-hidden.js';
import { decodeText, MAX_WHOLE_BYTES, readBeside, type Source, truncated, unescaped } from './source.js';

/** The modes of a primitive. Those between the first two are lines. */
export const [POINTS, TRIANGLES, STRIP, FAN] = [0, 4, 5, 6];

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const BINARY_CHUNK = 0x004e4942;
const [DRACO, MESHOPT, INSTANCING] = [
  'KHR_draco_mesh_compression',
  'EXT_meshopt_compression',
  'EXT_mesh_gpu_instancing',
];
const DECODED = [DRACO, MESHOPT, INSTANCING];
/** Extensions that a file may require, and that do not change what the geometry is. */
const HARMLESS =
  /material|texture|light|variant|webp|quantization|xmp|animation|technique|audio|RTC|visibility|MSFT_lod/i;
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

/** The library's own GLB reader throws on a chunk that is not aligned, and exporters write such. */
function splitGlb(bytes: Uint8Array): { text: string; binary?: Uint8Array } {
  if (decodeText(bytes.subarray(0, 4)) !== 'glTF') return { text: decodeText(bytes) };
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunkAt = (start: number) => {
    const end =
      start + CHUNK_HEADER_BYTES + (start + CHUNK_HEADER_BYTES <= bytes.length ? view.getUint32(start, true) : 0);
    if (end > bytes.length) throw truncated('in a GLB chunk');
    return { end, type: view.getUint32(start + 4, true), data: bytes.subarray(start + CHUNK_HEADER_BYTES, end) };
  };
  if (bytes[4] === 1) return { text: '{"asset":{"version":"1.0"}}' };
  const json = chunkAt(GLB_HEADER_BYTES);
  const next = json.end < view.getUint32(8, true) ? chunkAt(json.end) : undefined;
  return {
    text: decodeText(json.data).replace(/\0+$/, ''),
    binary: next?.type === BINARY_CHUNK ? next.data : undefined,
  };
}

function pickKeys<T extends object>(from: T | undefined, keys: string[]): T {
  return Object.fromEntries(Object.entries(from ?? {}).filter(([key]) => keys.includes(key))) as T;
}

/** Keeps the nodes, positions, indices, skins, weighted morphs and points' normals, and only the accessors that those use. */
function geometryOnly(json: GLTF.IGLTF): GLTF.IGLTF {
  const shaping = (attributes: object, mode?: number) =>
    Object.keys(attributes).filter(
      (name) =>
        name === 'POSITION' ||
        (name === 'NORMAL' && mode === POINTS) ||
        (json.skins && /^(JOINTS|WEIGHTS)_/.test(name)),
    );
  const kept = new Map<number, number>();
  const keep = (accessor: number) => kept.get(accessor) ?? kept.set(accessor, kept.size).size - 1;
  const keepAll = (attributes: Record<string, number>) =>
    Object.fromEntries(Object.entries(attributes).map(([name, accessor]) => [name, keep(accessor)]));
  const unshown = unshownNodes(json);
  const weighted = new Set(json.nodes?.filter(({ weights }) => weights?.some(Boolean)).map(({ mesh }) => mesh));
  const meshes = json.meshes?.map((mesh, index) => ({
    name: mesh.name,
    weights: mesh.weights,
    primitives: mesh.primitives.map(({ mode, indices, attributes = {}, targets, extensions }) => {
      const isMorphed = weighted.has(index) || mesh.weights?.some(Boolean);
      const draco = extensions?.[DRACO] as { attributes: object } | undefined;
      const names = shaping(attributes, mode);
      return {
        mode,
        indices: indices === undefined ? undefined : keep(indices),
        attributes: keepAll(pickKeys(attributes, names)),
        targets: isMorphed ? targets?.map((target) => keepAll(pickKeys(target, ['POSITION']))) : undefined,
        extensions: draco && { [DRACO]: { ...draco, attributes: pickKeys(draco.attributes, names) } },
      };
    }),
  }));
  const nodes = json.nodes?.map((node, index) => {
    const instancing = node.extensions?.[INSTANCING] as { attributes: Record<string, number> } | undefined;
    const extensions = instancing && { [INSTANCING]: { attributes: keepAll(instancing.attributes) } };
    return {
      ...pickKeys(node, ['name', 'children', 'weights', 'skin', 'matrix', 'translation', 'rotation', 'scale']),
      mesh: unshown.has(index) ? undefined : node.mesh,
      // The library keeps only a matrix's translation, rotation and scale, and one from a converter may also shear.
      extras: { matrix: node.matrix },
      extensions,
    };
  });
  const skins = json.skins?.map(({ joints, inverseBindMatrices: binds }) => ({
    joints,
    inverseBindMatrices: binds === undefined ? undefined : keep(binds),
  }));
  const extensionsUsed = json.extensionsUsed?.filter((name) => DECODED.includes(name));
  const accessors = [...kept.keys()].map((accessor) => json.accessors?.[accessor] as GLTF.IAccessor);
  return {
    ...pickKeys(json, ['scene', 'scenes', 'buffers', 'bufferViews']),
    asset: { version: '2.0' },
    meshes,
    nodes,
    skins,
    accessors,
    extensionsUsed,
  };
}

function checkSupported({ asset, extensionsRequired = [] }: GLTF.IGLTF): void {
  if (!/^2/.test(asset?.version))
    throw new MeshkindError(
      'UNKNOWN_FORMAT',
      `this is ${asset ? `glTF ${asset.version}` : 'JSON, but not glTF'}; export it as glTF 2`,
    );
  const unknown = extensionsRequired.find((name) => !DECODED.includes(name) && !HARMLESS.test(name));
  if (unknown) throw new MeshkindError('UNKNOWN_FORMAT', `it needs the glTF extension ${unknown}; export it without`);
}

/** The library would keep only the last of a node's parents, and lose its other instances without a word. */
function checkTree({ nodes = [], scenes = [] }: GLTF.IGLTF): void {
  const children = nodes.flatMap((node) => node.children ?? []);
  const distinct = new Set(children);
  if (distinct.size === children.length && !scenes.some((scene) => scene.nodes?.some((node) => distinct.has(node))))
    return;
  throw new MeshkindError(
    'MALFORMED',
    'a node has two parents or contains itself, which glTF forbids; export it again',
  );
}

/** The library allocates what a count claims, and reads past a buffer's end into whatever follows it. */
function checkExtents({ accessors = [], bufferViews = [] }: GLTF.IGLTF, buffers: (Uint8Array | undefined)[]): void {
  let claimed = 0;
  for (const view of bufferViews) {
    const packed = view.extensions?.[MESHOPT] as (GLTF.IBufferView & { count: number; byteStride: number }) | undefined;
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    if (byteOffset + byteLength > (buffers[buffer]?.length ?? Infinity)) throw truncated('in one of its buffers');
    claimed += packed ? packed.count * packed.byteStride : 0;
  }
  for (const { count, type, componentType, bufferView, byteOffset = 0 } of accessors) {
    const itemBytes = COMPONENTS[type] * COMPONENT_BYTES[componentType];
    checkMeshSize(count, 0);
    claimed += count * itemBytes;
    if (bufferView === undefined) continue;
    const { byteStride = itemBytes, byteLength } = bufferViews[bufferView];
    if (!(byteOffset + (count - 1) * byteStride + itemBytes <= byteLength)) throw truncated('in one of its accessors');
  }
  if (claimed > MAX_WHOLE_BYTES)
    throw new MeshkindError(
      'TOO_LARGE',
      `its geometry unpacks past the limit of ${MAX_WHOLE_BYTES / 2 ** 30} GB; simplify it first`,
    );
}

async function bufferBytes(uri: string, sibling: Source['sibling']): Promise<Uint8Array> {
  // `fetch` decodes a data URI in place, and is given no other kind.
  if (/^data:/i.test(uri)) return new Uint8Array(await (await fetch(uri)).arrayBuffer());
  if (/^([a-z][\w+.-]+:|\/\/)/i.test(uri))
    throw new MeshkindError('UNREADABLE', `its geometry is at the URL ${uri}, which is never opened; save it as GLB`);
  if (!sibling)
    throw new MeshkindError(
      'NOT_FOUND',
      `its geometry is in the separate file ${uri}; give the .gltf by its path, or save it as GLB`,
    );
  return readBeside(sibling, unescaped(uri));
}

let draco: Promise<unknown> | undefined;

async function readerFor(used: string[]): Promise<WebIO> {
  const { WebIO, EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } = await decoders.gltf();
  const io = new WebIO();
  io.registerExtensions([EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression]);
  if (used.includes(DRACO)) {
    draco ??= decoders.draco();
    io.registerDependencies({ 'draco3d.decoder': await draco });
  }
  if (used.includes(MESHOPT)) {
    const { MeshoptDecoder } = await decoders.meshopt();
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }
  return io;
}

export async function loadGltf(bytes: Uint8Array, sibling: Source['sibling']): Promise<Document> {
  const { text, binary } = splitGlb(bytes);
  // Khronos adopted the meshopt extension with the same fields, and the decoder knows the streams of both.
  const whole = JSON.parse(text.replaceAll('"KHR_meshopt_compression"', `"${MESHOPT}"`));
  checkSupported(whole);
  checkTree(whole);
  const json = geometryOnly(whole);
  const buffers: (Uint8Array | undefined)[] = [];
  for (const { uri, extensions } of json.buffers ?? []) {
    const isFallback = (extensions?.[MESHOPT] as { fallback?: boolean } | undefined)?.fallback;
    const data = isFallback ? undefined : uri === undefined ? binary : await bufferBytes(uri, sibling);
    if (!data && !isFallback) throw truncated('before its binary chunk');
    buffers.push(data && data.byteOffset % 4 !== 0 ? new Uint8Array(data) : data);
  }
  checkExtents(json, buffers);
  json.buffers = json.buffers?.map((buffer, index) => ({ ...buffer, uri: `${index}` }));
  const resources = Object.fromEntries(
    buffers.map((data, index) => [index, (data ?? new Uint8Array(0)) as Uint8Array<ArrayBuffer>]),
  );
  return (await readerFor(json.extensionsUsed ?? [])).readJSON({ json, resources });
}
