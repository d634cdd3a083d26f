// The parts that meshkind uses of two libraries that ship no types.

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
  type Read = (
    bytes: Uint8Array,
    options: object,
  ) => {
    success: boolean;
    root: CadNode;
    meshes: { name: string; attributes: { position: { array: number[] } }; index: { array: number[] } }[];
  };
  export default function load(options: EmscriptenOptions): Promise<{ ReadStepFile: Read; ReadIgesFile: Read }>;
}

declare module 'assimpjs' {
  interface FileList {
    AddFile(name: string, bytes: Uint8Array): void;
  }
  interface Result {
    IsSuccess(): boolean;
    FileCount(): number;
    GetFile(index: number): { GetContent(): Uint8Array };
  }
  export default function load(
    options: EmscriptenOptions,
  ): Promise<{ FileList: new () => FileList; ConvertFileList(files: FileList, format: string): Result }>;
}
