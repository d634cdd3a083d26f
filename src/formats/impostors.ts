// Files that turn up under a mesh's name, told by how they start.

const NOT_A_MESH = 'not a mesh; check its name, or download the mesh again';

/** Each pattern is tried on the first bytes, one character for each. */
const IMPOSTORS: [RegExp, string][] = [
  [/^$/, 'the file is empty; download or export it again'],
  [/^\0+$/, 'the file starts with nothing but zeros, as an unfinished download does; download it again'],
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer, not the mesh; run "git lfs pull"'],
  [
    /^\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|error)/is,
    'this is an HTML or error page, not a mesh; download the file again',
  ],
  [
    /^(\x89PNG\r|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|.{4}ftyp(hei|avi|mif))/s,
    `this is a picture, ${NOT_A_MESH}`,
  ],
  [/^%PDF-/, `this is a PDF document, ${NOT_A_MESH}`],
  [
    /^(Rar!|7z\xbc\xaf|BZh[1-9]1AY|\xfd7zXZ|\(\xb5\/\xfd|.{257}ustar)/s,
    'this is an archive of a kind that meshkind does not open; unpack it',
  ],
  [
    /^(GCDE|;\s*(generated|FLAVOR|HEADER_BLOCK)|[GM]\d+[ \r\n])/i,
    'this is G-code, a sliced print without its model; give the model instead',
  ],
  [/^BLENDER/, 'this is a Blender file; export it as GLB'],
  [/^\xd0\xcf.\xe0\xa1\xb1/, "this is a program's own document, such as a SolidWorks part; export it as STEP or STL"],
];

/** What the file is instead, and what to do about it. */
export function impostorMessage(head: Uint8Array): string | undefined {
  const start = String.fromCharCode(...head);
  return IMPOSTORS.find(([pattern]) => pattern.test(start))?.[1];
}
