/** A tensor in a graph, by name. */
export type Value = string;

/** A side that is a string may have any length. */
export type TensorShape = (number | string)[];

/** A bare number is an integer. */
export type Attribute = number | number[] | { float: number };

export interface Node {
  op: string;
  inputs: Value[];
  output: Value;
  attributes: Record<string, Attribute>;
}

export interface Constant {
  shape: number[];
  data: Float32Array | BigInt64Array;
}

/** An ONNX graph under construction, as plain data. Inputs and outputs are float32. */
export class Graph {
  readonly inputs = new Map<Value, TensorShape>();
  readonly outputs = new Map<Value, TensorShape>();
  readonly constants = new Map<Value, Constant>();
  /** What the outputs' values are called in the file. Copying each to its name would cost its memory again. */
  readonly publicNames = new Map<Value, string>();
  readonly nodes: Node[] = [];

  input(name: Value, shape: TensorShape): Value {
    this.inputs.set(name, shape);
    return name;
  }

  /** Gives the result of a node a name that callers see. */
  output(name: Value, value: Value, shape: TensorShape): void {
    this.publicNames.set(value, name);
    this.outputs.set(name, shape);
  }

  constant(shape: number[], data: Constant['data'], name = `constant${this.constants.size}`): Value {
    this.constants.set(name, { shape, data });
    return name;
  }

  integers(values: number[]): Value {
    return this.constant([values.length], BigInt64Array.from(values, BigInt));
  }

  /** A number among the inputs is a scalar constant. */
  op(op: string, inputs: (Value | number)[], attributes: Node['attributes'] = {}): Value {
    const values = inputs.map((input) =>
      typeof input === 'number' ? this.constant([], Float32Array.of(input)) : input,
    );
    const output = `${op}${this.nodes.length}`;
    this.nodes.push({ op, inputs: values, output, attributes });
    return output;
  }

  add = (a: Value, b: Value | number) => this.op('Add', [a, b]);
  sub = (a: Value, b: Value | number) => this.op('Sub', [a, b]);
  mul = (a: Value, b: Value | number) => this.op('Mul', [a, b]);
  div = (a: Value, b: Value | number) => this.op('Div', [a, b]);
  reshape = (a: Value, shape: number[]) => this.op('Reshape', [a, this.integers(shape)]);
  transpose = (a: Value, perm: number[]) => this.op('Transpose', [a], { perm });
  reduce = (op: string, a: Value, axes: number[]) => this.op(op, [a, this.integers(axes)], { keepdims: 0 });

  /** 1 where `a` is positive and 0 where it is negative, in one pass where `Greater` and `Cast` take two. */
  step = (a: Value, atZero = 0) => this.op('HardSigmoid', [a], { alpha: { float: 1e30 }, beta: { float: atZero } });
}
