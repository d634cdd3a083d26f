// Game engines tell by a node's name that its mesh is only for collisions, or a coarser level of detail.

/** Unreal's prefixes, and Godot's suffixes for a mesh that is never drawn. */
const COLLISION = /^(UCX|UBX|USP|UCP|MCDCX)_|[-_$](conv)?colonly(\.\d+)?$/i;
/** Unity's and Unreal's `name_LOD1`. Blender may add `.001`. */
const LEVEL = /^(.*[_ .-]|)LOD_?(\d+)(\.\d+)?$/i;

/** Of the names of a scene's nodes that hold meshes, those that are no surface. Each needs a visible or finer one beside it. */
export function helperNames(names: string[]): Set<string> {
  const levelOf = (name: string) => {
    const [, stem, level] = LEVEL.exec(name) ?? [];
    return level === undefined ? undefined : { stem: stem.toLowerCase(), level: Number(level) };
  };
  const drawn = names.filter((name) => !COLLISION.test(name));
  const finest = new Map<string, number>();
  for (const { stem, level } of drawn.flatMap((name) => levelOf(name) ?? []))
    finest.set(stem, Math.min(level, finest.get(stem) ?? level));
  const isCoarser = (name: string) => {
    const own = levelOf(name);
    return own !== undefined && own.level > (finest.get(own.stem) ?? Infinity);
  };
  return new Set(names.filter((name) => (COLLISION.test(name) ? drawn.length > 0 : isCoarser(name))));
}
