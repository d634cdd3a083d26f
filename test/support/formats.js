// Writers of small files in the formats that the demo does not write.
import { strToU8, zipSync } from 'fflate';
import { WRITERS } from '../../src/demo/writers.js';
import { along, cross, unit } from '../../src/mesh/vector.js';
import { triples } from './meshes.js';

export function zip(files) {
  return zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, typeof content === 'string' ? strToU8(content) : content]),
    ),
  );
}

export function meshXml({ positions, indices }) {
  const vertices = triples(positions).map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>\n`);
  const faces = triples(indices).map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>\n`);
  return `<mesh><vertices>\n${vertices.join('')}</vertices><triangles>\n${faces.join('')}</triangles></mesh>`;
}

export function modelXml(objects, build = '<item objectid="1"/>', unitName = 'millimeter') {
  const namespaces =
    'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"';
  return `<?xml version="1.0"?>\n<model unit="${unitName}" ${namespaces}><resources>${objects}</resources><build>${build}</build></model>`;
}

export function threeMf(model, more = {}) {
  const relation =
    '<Relationship Target="/3D/3dmodel.model" Id="r" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>';
  return zip({ '_rels/.rels': `<Relationships>${relation}</Relationships>`, '3D/3dmodel.model': model, ...more });
}

/** `changes` replace top-level fields. */
export function gltfParts({ positions, indices }, changes = {}) {
  const views = [Float32Array.from(positions), Uint32Array.from(indices)].map(({ buffer }) => Buffer.from(buffer));
  const binary = Buffer.concat(views);
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: positions.length / 3, type: 'VEC3' },
      { bufferView: 1, componentType: 5125, count: indices.length, type: 'SCALAR' },
    ],
    bufferViews: views.map(({ length }, index) => ({
      buffer: 0,
      byteOffset: index * views[0].length,
      byteLength: length,
    })),
    buffers: [{ byteLength: binary.length }],
    ...changes,
  };
  return { json, binary };
}

export function gltfAt(uri, mesh, changes) {
  const { json, binary } = gltfParts(mesh, changes);
  return JSON.stringify({
    ...json,
    buffers: [
      { byteLength: binary.length, uri: uri ?? `data:application/octet-stream;base64,${binary.toString('base64')}` },
    ],
  });
}

export function glb({ json, binary }, alignment = 4) {
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(Math.ceil(text.length / alignment) * alignment));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    Buffer.from('glTF'),
    words(2, 28 + padded.length + binary.length, padded.length, 0x4e4f534a),
    padded,
    words(binary.length, 0x004e4942),
    binary,
  ]);
}

export function dae({ positions, indices }, metres) {
  return `<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="${metres}"/></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="${positions.length}">${positions.join(' ')}</float_array>
<technique_common><accessor source="#a" count="${positions.length / 3}" stride="3">${[...'XYZ'].map((name) => `<param name="${name}" type="float"/>`).join('')}</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="${indices.length / 3}"><input semantic="VERTEX" source="#v" offset="0"/><p>${indices.join(' ')}</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>`;
}

/** A polygon's last corner is written as its complement. */
export function fbx({ positions, indices }, centimetres) {
  return `; FBX 7.4.0 project file
FBXHeaderExtension:  {\n FBXVersion: 7400\n}
GlobalSettings:  {\n Properties70:  {\n  P: "UnitScaleFactor", "double", "Number", "",${centimetres}\n }\n}
Objects:  {
 Geometry: 1, "Geometry::a", "Mesh" {
  Vertices: *${positions.length} {\n   a: ${positions}\n  }
  PolygonVertexIndex: *${indices.length} {\n   a: ${indices.map((vertex, corner) => (corner % 3 === 2 ? ~vertex : vertex))}\n  }
 }
 Model: 2, "Model::a", "Mesh" {\n  Version: 232\n }
}
Connections:  {\n C: "OO",2,0\n C: "OO",1,2\n}\n`;
}

/** Each mesh is one faceted solid. `prefix` is that of the metre. */
export function step(meshes, prefix = 'MILLI') {
  const entities = [];
  const add = (text) => `#${entities.push(text)}`;
  const direction = (vector) => add(`DIRECTION('',(${unit(vector).map((value) => value.toFixed(12))}))`);
  const breps = meshes.map(({ positions, indices }) => {
    const corners = triples(positions);
    const points = corners.map((point) => add(`CARTESIAN_POINT('',(${point.map((value) => value.toFixed(9))}))`));
    const faces = triples(indices).map(([a, b, c]) => {
      const [u, v] = [b, c].map((vertex) => along(corners[vertex], corners[a], -1));
      const plane = add(
        `PLANE('',${add(`AXIS2_PLACEMENT_3D('',${points[a]},${direction(cross(u, v))},${direction(u)})`)})`,
      );
      const loop = add(`POLY_LOOP('',(${[points[a], points[b], points[c]]}))`);
      return add(`FACE_SURFACE('',(${add(`FACE_OUTER_BOUND('',${loop},.T.)`)}),${plane},.T.)`);
    });
    return add(`FACETED_BREP('',${add(`CLOSED_SHELL('',(${faces}))`)})`);
  });
  const units = [
    `(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.${prefix}.,.METRE.))`,
    '(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))',
  ].map(add);
  const context = add(
    `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((${units}))REPRESENTATION_CONTEXT('',''))`,
  );
  const application = add("APPLICATION_CONTEXT('')");
  const product = add(`PRODUCT('a','a','',(${add(`PRODUCT_CONTEXT('',${application},'mechanical')`)}))`);
  const definition = add(
    `PRODUCT_DEFINITION('','',${add(`PRODUCT_DEFINITION_FORMATION('','',${product})`)},${add(`PRODUCT_DEFINITION_CONTEXT('part definition',${application},'design')`)})`,
  );
  add(
    `SHAPE_DEFINITION_REPRESENTATION(${add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${add(`FACETED_BREP_SHAPE_REPRESENTATION('',(${breps}),${context})`)})`,
  );
  const header =
    "FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));";
  return `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${entities.map((text, index) => `#${index + 1}=${text};\n`).join('')}ENDSEC;\nEND-ISO-10303-21;\n`;
}

/** In millimetres. Each triangle is a bilinear patch with two corners at one place. */
export function iges({ positions, indices }) {
  const points = triples(positions).map((point) => point.map((value) => value.toFixed(6)));
  const section = (letter, lines) =>
    lines.map((line, index) => `${line.padEnd(72)}${letter}${`${index + 1}`.padStart(7)}\n`).join('');
  const fields = (...values) => values.map((value) => `${value}`.padStart(8)).join('');
  const patches = triples(indices).map(([a, b, c]) => [
    '128,1,1,1,1,0,0,1,0,0,0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.,',
    ...[a, b, c, c].map((vertex) => `${points[vertex]},`),
    '0.,1.,0.,1.;',
  ]);
  const directory = patches.flatMap((_, k) => [
    fields(128, 6 * k + 1, 0, 0, 0, 0, 0, 0, '00000000'),
    fields(128, 0, 0, 6, 0, '', '', '', 0),
  ]);
  const parameters = patches.flatMap((lines, k) => lines.map((line) => line.padEnd(64) + fields(2 * k + 1)));
  const global = [
    '1H,,1H;,1Ha,1Ha,1Ha,1Ha,32,38,6,308,15,1Ha,1.,2,2HMM,1,1.,',
    '15H20270101.000000,1E-6,1000.,1Ha,1Ha,11,0;',
  ];
  const totals = Object.entries({ S: 1, G: 2, D: directory.length, P: parameters.length }).map(
    ([letter, count]) => letter + `${count}`.padStart(7),
  );
  return (
    section('S', ['']) +
    section('G', global) +
    section('D', directory) +
    section('P', parameters) +
    section('T', [totals.join('')])
  );
}

export function textStl({ positions, indices }) {
  const points = triples(positions);
  const facets = triples(indices).map(
    (face) =>
      `facet normal 0 0 0\nouter loop\n${face.map((vertex) => `vertex ${points[vertex].join(' ')}\n`).join('')}endloop\nendfacet\n`,
  );
  return `solid a\n${facets.join('')}endsolid a\n`;
}

export function binaryPly({ positions, indices }) {
  const header = `${Buffer.from(WRITERS.ply({ positions: [], indices: [] }))}`
    .replace('ascii', 'binary_little_endian')
    .replace('vertex 0', `vertex ${positions.length / 3}`)
    .replace('face 0', `face ${indices.length / 3}`);
  const faces = Buffer.alloc((13 * indices.length) / 3, 3);
  for (const [corner, vertex] of indices.entries()) faces.writeInt32LE(vertex, 4 * corner + Math.floor(corner / 3) + 1);
  return Buffer.concat([Buffer.from(header), Buffer.from(Float32Array.from(positions).buffer), faces]);
}

/** Two uses of the part in `file`: one as it is, and one a quarter turn about z and 10 inches along x. */
export function assembly(file) {
  const product = (id, name) => `
    #${id}=PRODUCT('${name}','${name}','',(#2)); #${id + 1}=PRODUCT_DEFINITION_FORMATION('','',#${id});
    #${id + 2}=PRODUCT_DEFINITION('','',#${id + 1},#3); #${id + 3}=PRODUCT_DEFINITION_SHAPE('','',#${id + 2});
    #${id + 4}=SHAPE_REPRESENTATION('',(#11),#7); #${id + 5}=SHAPE_DEFINITION_REPRESENTATION(#${id + 3},#${id + 4});`;
  const usage = (id, axes) => `
    #${id}=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#22,#32,$); #${id + 1}=PRODUCT_DEFINITION_SHAPE('','',#${id});
    #${id + 2}=ITEM_DEFINED_TRANSFORMATION('','',#11,#${axes});
    #${id + 3}=(REPRESENTATION_RELATIONSHIP('','',#34,#24)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#${id + 2})SHAPE_REPRESENTATION_RELATIONSHIP());
    #${id + 4}=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#${id + 3},#${id + 1});`;
  return `ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;
    #4=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.)); #5=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),#4);
    #6=(CONVERSION_BASED_UNIT('INCH',#5)LENGTH_UNIT()NAMED_UNIT(*));
    #7=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#6))REPRESENTATION_CONTEXT('',''));
    #10=CARTESIAN_POINT('',(0.,0.,0.)); #11=AXIS2_PLACEMENT_3D('',#10,$,$);
    #12=CARTESIAN_POINT('',(10.,0.,0.)); #13=DIRECTION('',(0.,1.,0.)); #14=AXIS2_PLACEMENT_3D('',#12,$,#13);
    ${product(20, 'frame')}${product(30, 'foot')}${usage(40, 11)}${usage(50, 14)}
    #60=DOCUMENT_FILE('${file}','',$,#61,'',$); #62=APPLIED_DOCUMENT_REFERENCE(#60,'',(#32));
    ENDSEC;\nEND-ISO-10303-21;\n`;
}
