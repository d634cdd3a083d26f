import type { Attribute, Graph, TensorShape } from './graph.js';

const IR_VERSION = 8n;
const OPSET = 18n;

/** A graph as the bytes of an ONNX file. */
export async function encodeOnnx(graph: Graph, metadata: Record<string, string> = {}): Promise<Uint8Array> {
  const [{ create, toBinary }, onnx] = await Promise.all([import('@bufbuild/protobuf'), import('onnx-buf')]);
  const { FLOAT, INT64 } = onnx.TensorProto_DataType;
  const kinds = onnx.AttributeProto_AttributeType;

  const attribute = ([name, value]: [string, Attribute]) => {
    if (typeof value === 'number') return { name, type: kinds.INT, i: BigInt(value) };
    return Array.isArray(value)
      ? { name, type: kinds.INTS, ints: value.map(BigInt) }
      : { name, type: kinds.FLOAT, f: value.float };
  };
  const side = (length: number | string) => ({
    value:
      typeof length === 'string'
        ? { case: 'dimParam' as const, value: length }
        : { case: 'dimValue' as const, value: BigInt(length) },
  });
  const port = ([name, shape]: [string, TensorShape]) => ({
    name,
    type: { value: { case: 'tensorType' as const, value: { elemType: FLOAT, shape: { dim: shape.map(side) } } } },
  });

  const named = (value: string) => graph.publicNames.get(value) ?? value;

  const model = create(onnx.ModelProtoSchema, {
    irVersion: IR_VERSION,
    producerName: 'meshkind',
    opsetImport: [{ domain: '', version: OPSET }],
    metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    graph: {
      name: 'meshkind',
      input: [...graph.inputs].map(port),
      output: [...graph.outputs].map(port),
      initializer: [...graph.constants].map(([name, { shape, data }]) => ({
        name,
        dims: shape.map(BigInt),
        dataType: data instanceof Float32Array ? FLOAT : INT64,
        rawData: new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength),
      })),
      node: graph.nodes.map(({ op, inputs, output, attributes }) => ({
        name: output,
        opType: op,
        input: inputs.map(named),
        output: [named(output)],
        attribute: Object.entries(attributes).map(attribute),
      })),
    },
  });
  return toBinary(onnx.ModelProtoSchema, model);
}
