// Writes one scene as FBX in each encoding. A record is `[name, values, ...children]`, and a typed array is an array.
import { deflateSync } from 'node:zlib';

function asText([name, values, ...children], isOld) {
  const [first] = values;
  if (ArrayBuffer.isView(first))
    return `${name}: ${isOld ? first.join('\n,') : `*${first.length} {\na: ${first}\n}`}\n`;
  const inner =
    children.length > 0 || values.length === 0 ? ` {\n${children.map((child) => asText(child, isOld)).join('')}}` : '';
  return `${name}: ${values.map((value) => (typeof value === 'string' ? `"${value}"` : value)).join(', ')}${inner}\n`;
}

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

function valueBytes(value, isOld) {
  const tagged = (type, ...parts) => Buffer.concat([Buffer.from(type), ...parts.map(bytesOf)]);
  if (typeof value === 'bigint') return tagged('L', BigInt64Array.of(value));
  if (typeof value === 'number') return tagged('D', Float64Array.of(value));
  if (typeof value === 'string') {
    const text = Buffer.from(value.split('::').reverse().join('\0\x01'));
    return tagged('S', Uint32Array.of(text.length), text);
  }
  if (isOld) return Buffer.concat([...value].map((each) => valueBytes(each)));
  const packed = deflateSync(bytesOf(value));
  return tagged(value instanceof Int32Array ? 'i' : 'd', Uint32Array.of(value.length, 1, packed.length), packed);
}

function asBinary(records, start, version) {
  const offsets = (...numbers) =>
    bytesOf(version < 7500 ? Uint32Array.from(numbers) : BigUint64Array.from(numbers, BigInt));
  const closing = Buffer.concat([offsets(0, 0, 0), Buffer.of(0)]);
  let at = start;
  const written = records.map(([name, values, ...children]) => {
    const body = Buffer.concat(values.map((value) => valueBytes(value, version < 7000)));
    at += closing.length + name.length + body.length;
    const inner = children.length > 0 ? asBinary(children, at, version) : Buffer.of();
    at += inner.length;
    return Buffer.concat([
      offsets(at, values.length, body.length),
      Buffer.of(name.length),
      Buffer.from(name),
      body,
      inner,
    ]);
  });
  return Buffer.concat([...written, closing]);
}

/**
 * `objects` are `{type, name, kind, properties, records, to}`, where `to` names the objects that one is connected to.
 * Version 6 gets the same layout as 7, which its reader must also take for meshes that are shared.
 */
export function fbxScene(objects, { version = 7400, isBinary = false, settings = {} } = {}) {
  const isOld = version < 7000;
  const properties = (values = {}) => [
    isOld ? 'Properties60' : 'Properties70',
    [],
    ...Object.entries(values).map(([name, value]) => [
      isOld ? 'Property' : 'P',
      [name, '', '', ...(isOld ? [] : ['']), ...[value].flat()],
    ]),
  ];
  const title = ({ type, name }) => `${type}::${name}`;
  // Past what a double holds exactly.
  const idOf = (object) => (isOld ? title(object) : 2n ** 60n + BigInt(objects.indexOf(object)));
  const globals = ['GlobalSettings', [], properties(settings)];
  const listed = objects.map((object) => [
    object.type,
    [...(isOld ? [] : [idOf(object)]), title(object), object.kind],
    properties(object.properties),
    ...(object.records ?? []),
  ]);
  const links = objects.flatMap((object) =>
    (object.to ?? []).map((name) => [
      isOld ? 'Connect' : 'C',
      ['OO', idOf(object), idOf(objects.find((other) => other.name === name))],
    ]),
  );
  const records = [
    ...(isOld ? [] : [globals]),
    ['Objects', [], ...listed, ...(isOld ? [globals] : [])],
    ['Connections', [], ...links],
  ];
  if (!isBinary)
    return `; FBX ${version / 1000} project file\n${records.map((record) => asText(record, isOld)).join('')}`;
  const header = Buffer.concat([Buffer.from('Kaydara FBX Binary  \0\x1a\0'), bytesOf(Uint32Array.of(version))]);
  return Buffer.concat([header, asBinary(records, header.length, version)]);
}

export function meshRecords({ positions, indices }) {
  return [
    ['Vertices', [Float64Array.from(positions)]],
    ['PolygonVertexIndex', [Int32Array.from(indices, (vertex, corner) => (corner % 3 === 2 ? ~vertex : vertex))]],
  ];
}

/** A model and its mesh, which is named `<name> mesh`. */
export function meshModel(name, mesh, properties = {}, parent = undefined) {
  return [
    { type: 'Model', name, kind: 'Mesh', properties, to: parent && [parent] },
    { type: 'Geometry', name: `${name} mesh`, kind: 'Mesh', records: meshRecords(mesh), to: [name] },
  ];
}

export const ENCODINGS = [6100, 7400, 7700].flatMap((version) =>
  [false, true].map((isBinary) => ({ version, isBinary })),
);
