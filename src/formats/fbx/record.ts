/** One entry of an FBX file, in either encoding. Its values are decoded only when they are asked for. */
export interface FbxRecord {
  name: string;
  children: FbxRecord[];
  /** As text, which also keeps the 64 bits of an id. An object's name is `Class::name`. */
  values(): string[];
  /** Its array. FBX 6 writes that as so many values. */
  numbers(): ArrayLike<number>;
}

export function childOf(record: FbxRecord | undefined, name: string): FbxRecord | undefined {
  return record?.children.find((child) => child.name === name);
}

export function numbersOf(record: FbxRecord, name: string): ArrayLike<number> {
  return childOf(record, name)?.numbers() ?? [];
}
