export function source(id, values, { width = 1, array = 'float_array' } = {}) {
  return `<source id="${id}"><${array} id="${id}-array">${values.join(' ')}</${array}>
<technique_common><accessor source="#${id}-array" stride="${width}"/></technique_common></source>`;
}

export const input = (semantic, id, offset = 0) => `<input semantic="${semantic}" source="#${id}" offset="${offset}"/>`;

/** `faces` are its triangles unless given. */
export function geometry(
  id,
  { positions, indices = [] },
  faces = `<triangles>${input('VERTEX', 'v')}<p>${indices.join(' ')}</p></triangles>`,
) {
  const vertices = `<vertices id="v">${input('POSITION', 'p')}</vertices>`;
  return `<geometry id="${id}"><mesh>${source('p', positions, { width: 3 })}${vertices}${faces}</mesh></geometry>`;
}

export const instance = (id, inside = '', attributes = '') =>
  `<node ${attributes}>${inside}<instance_geometry url="#${id}"/></node>`;

export function collada(geometries, nodes, more = '') {
  return `<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">${more}<library_geometries>${geometries}</library_geometries>
<library_visual_scenes><visual_scene id="s">${nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
}
