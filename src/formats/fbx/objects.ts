// An FBX file's objects, with their properties and connections. Version 6 connects them by name, and 7 by number.
import { truncated } from '../source.js';
import { childOf, type FbxRecord } from './record.js';

export type Properties = Map<string, number[]>;

export function propertiesOf(record: FbxRecord | undefined): Properties {
  const list = childOf(record, 'Properties70') ?? childOf(record, 'Properties60');
  // The name is followed by a type and flags, and in version 7 by a second type.
  const first = list?.name === 'Properties70' ? 4 : 3;
  const entries = list?.children.map((child) => child.values()) ?? [];
  return new Map(entries.map((values) => [values[0], values.slice(first).map(Number)]));
}

export class FbxObject {
  /** The objects that are connected to this one, in the file's order, and those to which it is. */
  readonly sources: FbxObject[] = [];
  readonly targets: FbxObject[] = [];
  private own: Properties | undefined;

  constructor(
    readonly record: FbxRecord,
    readonly name: string,
    /** Such as `Mesh`, `LimbNode` or `Skin`. */
    readonly kind: string,
    private readonly defaults: Properties | undefined,
  ) {}

  get isModel(): boolean {
    return this.record.name === 'Model';
  }

  property(name: string): number[] | undefined {
    this.own ??= propertiesOf(this.record);
    return this.own.get(name) ?? this.defaults?.get(name);
  }

  number(name: string, usual: number): number {
    return this.property(name)?.[0] ?? usual;
  }

  vector(name: string, usual = 0): number[] {
    const [x = usual, y = usual, z = usual] = this.property(name) ?? [];
    return [x, y, z];
  }

  sourcesOfKind(kind: string): FbxObject[] {
    return this.sources.filter((source) => source.kind === kind);
  }
}

/** Most of an animated file's objects are its curves. */
const USED = new Set(['Model', 'Geometry', 'NodeAttribute', 'Deformer', 'CollectionExclusive']);

export function objectsIn(root: FbxRecord): FbxObject[] {
  const [list, connections] = [childOf(root, 'Objects'), childOf(root, 'Connections')];
  if (!list || !connections) throw truncated('before its objects are connected');
  const types = childOf(root, 'Definitions')?.children ?? [];
  const defaults = new Map(types.map((type) => [type.values()[0], propertiesOf(childOf(type, 'PropertyTemplate'))]));
  const objects = new Map<string, FbxObject>();
  for (const record of list.children.filter(({ name }) => USED.has(name))) {
    const values = record.values();
    const [name = '', kind = ''] = values.slice(-2);
    objects.set(values[0], new FbxObject(record, name.replace(/^\w*::/, ''), kind, defaults.get(record.name)));
  }
  for (const connection of connections.children) {
    const [type, from, to] = connection.values();
    const [source, target] = [objects.get(from), objects.get(to)];
    if (type !== 'OO' || !source || !target) continue;
    target.sources.push(source);
    source.targets.push(target);
  }
  return [...objects.values()];
}
