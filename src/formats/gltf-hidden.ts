// The nodes of a glTF file whose meshes are no part of the surface.
import type { GLTF } from '@gltf-transform/core';
import { MeshkindError } from '../base/errors.js';
import { helperNames } from './helper-nodes.js';

/** Those that KHR_node_visibility hides and MSFT_lod names as coarser, with all below them, and an engine's helpers. */
export function unshownNodes({ nodes = [], meshes = [] }: GLTF.IGLTF): Set<number> {
  const unshown = new Set<number>();
  for (const [index, { extensions }] of nodes.entries()) {
    if ((extensions?.KHR_node_visibility as { visible?: boolean } | undefined)?.visible === false) unshown.add(index);
    for (const coarser of (extensions?.MSFT_lod as { ids?: number[] } | undefined)?.ids ?? []) unshown.add(coarser);
  }
  // A set is iterated through what is added to it meanwhile.
  for (const index of unshown) for (const child of nodes[index]?.children ?? []) unshown.add(child);
  const holders = [...nodes.keys()].filter((index) => nodes[index].mesh !== undefined);
  const shown = holders.filter((index) => !unshown.has(index));
  if (holders.length > 0 && shown.length === 0)
    throw new MeshkindError('NO_SURFACE', 'every mesh in it is hidden; show one, and export it again');
  const nameOf = (index: number) => `${nodes[index].name ?? meshes[nodes[index].mesh as number]?.name ?? ''}`;
  const helpers = helperNames(shown.map(nameOf));
  for (const index of shown) if (helpers.has(nameOf(index))) unshown.add(index);
  return unshown;
}
