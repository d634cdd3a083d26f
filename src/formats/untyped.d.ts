// The parts that meshkind uses of libraries that ship no types.

interface EmscriptenOptions {
  print(): void;
  printErr(): void;
}

declare module 'occt-import-js' {
  export interface CadNode {
    name: string;
    meshes: number[];
    children: CadNode[];
  }
  /** `brep_faces` gives each face's first and last triangle. */
  export interface CadMesh {
    name: string;
    attributes: { position: { array: number[] } };
    index: { array: number[] };
    brep_faces: { first: number; last: number }[];
  }
  type Read = (
    bytes: Uint8Array,
    options: object,
  ) => {
    success: boolean;
    root: CadNode;
    meshes: CadMesh[];
  };
  export default function load(
    options: EmscriptenOptions,
  ): Promise<{ ReadStepFile: Read; ReadIgesFile: Read; HEAP8: Int8Array }>;
}

declare module 'saxen' {
  export class Parser {
    on(
      event: 'openTag',
      listener: (name: string, attributes: () => Record<string, string>, decode: (text: string) => string) => void,
    ): void;
    on(event: 'closeTag' | 'text' | 'cdata', listener: (text: string) => void): void;
    on(event: 'error', listener: (error: Error, context: () => { line: number }) => void): void;
    parse(xml: string): void;
  }
}

interface UsdLayer {
  /** A prim is at `/a/b`, and its attribute at `/a/b.name`. */
  specsByPath: Record<string, { fields: Record<string, unknown> } | undefined>;
}

declare module 'three/examples/jsm/loaders/usd/USDAParser.js' {
  export class USDAParser {
    parseData(text: string): UsdLayer;
  }
}

declare module 'three/examples/jsm/loaders/usd/USDCParser.js' {
  export class USDCParser {
    parseData(buffer: ArrayBuffer): UsdLayer;
  }
}
