const WORDS = [
  '-1',
  '0',
  '4294967296',
  '99999999999',
  '1e38',
  '1e-40',
  '1e20',
  'nan',
  '\n',
  ' ',
  '#',
  '\\\n',
  ',',
  '/',
  '"',
  '<',
  '\0',
  '\xff\xff\xff\x7f',
];

/** The bytes with one small change. */
export function mutated(bytes, random) {
  const below = (limit) => Math.floor(random() * limit);
  const [at, from] = [below(bytes.length), below(bytes.length)];
  const inserted = [
    Buffer.of(below(256)),
    Buffer.from(WORDS[below(WORDS.length)], 'latin1'),
    bytes.subarray(from, from + below(40)),
    Buffer.of(),
  ][below(4)];
  return Buffer.concat([
    bytes.subarray(0, at),
    inserted,
    bytes.subarray(at + (random() < 0.5 ? inserted.length : below(6))),
  ]);
}
