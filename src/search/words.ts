// The words in names, so that `FanDucts`, `fan_duct` and `fän-duct` are found alike.

/** These scripts have no spaces, so each character counts as a word. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
/** A number; capitals, as in `USBHub` or `LEDs`; a word with or without a capital; letters that have no case. */
const WORD = new RegExp(
  `\\p{N}+|\\p{Lu}{2,}s(?!\\p{Ll})|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?\\p{Ll}+|[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{Lo}\\p{Lm}\\p{M}])+`,
  'gu',
);
/** Unicode does not take these apart. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };

const IRREGULAR_PLURALS = new Map(
  Object.entries({
    ...{ feet: 'foot', teeth: 'tooth', mice: 'mouse', geese: 'goose', people: 'person', children: 'child' },
    ...{ men: 'man', cacti: 'cactus', octopi: 'octopus', lenses: 'lens', antennae: 'antenna', vertices: 'vertex' },
  }),
);

/** What programs and cameras call a file when nobody has named it, and words that say nothing of a shape. */
const EMPTY_WORDS = new Set(
  `mesh model object obj part shape item file scan img untitled unnamed unknown export download copy new final test train
  val format stl ply off gltf glb fbx dae step stp iges zip and for the with`
    .split(/\s+/)
    .map(singular),
);
/** A hash or a UUID, in which runs of letters are chance. */
const IDENTIFIER = /(?<![a-z])(?=[a-f]*\d)[\da-f]{6,}(-[\da-f]{4,})*(?![a-z])/gi;

function withoutAccents(text: string): string {
  // Composed again for the sake of Hangul and kana.
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

/** In lower case and without accents, and numbers without their leading zeros. */
export function wordsOf(text: string): string[] {
  return (withoutAccents(text).match(WORD) ?? []).map((word) =>
    word.toLowerCase().replace(/^0+(?=.)|[ßæœøłđıς]/g, (found) => PLAIN_LETTERS[found] ?? ''),
  );
}

/**
 * The same for an English word and its plural, though not always a word itself. A full stemmer would also take a
 * bearing for a bear, and a housing for a house.
 */
export function singular(word: string): string {
  return (IRREGULAR_PLURALS.get(word) ?? word)
    .replace(/(?<=shel|wol|hal|cal|lea|loa|hoo|dwar|scar|thie|^el)ves$/, 'f')
    .replace(/knives$/, 'knife')
    .replace(/(?<=wo|snow|fire|space|chess|swords)men$/, 'man')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/ie$/, 'y')
    .replace(/(?<=...u)se$|(?<=..[sxzo]|[cs]h)e$/, '');
}

/** Two neighbours as one word, unless both are numbers: 1 1/16 is not 11/16. */
function joined(first = '', second = ''): string[] {
  return first && second && !/^\d+$/.test(first + second) ? [singular(first + second)] : [];
}

/** What a name is indexed under. With its neighbours joined, `night_stand` is found by "nightstand". */
export function termsOf(name: string): string[] {
  return wordsOf(name).flatMap((word, at, words) => [singular(word), ...joined(word, words[at + 1])]);
}

/** For each word of a query, the terms of which a name must have one. */
export function queryTerms(query: string): string[][] {
  const runs = withoutAccents(query).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const words = runs.flatMap((run, place) => wordsOf(run).map((word) => ({ word, place })));
  return words.flatMap(({ word, place }, at) => {
    const [before, after] = [words[at - 1], words[at + 1]];
    const [left, right] = [joined(before?.word, word), joined(word, after?.word)];
    // A lone letter means something only beside what it was typed with: M3 is not in `M5_x3`.
    const bound = [...(before?.place === place ? left : []), ...(after?.place === place ? right : [])];
    if (/^\p{L}$/u.test(word) && bound.length > 0) return bound.map((term) => [term]);
    return [[singular(word), ...left, ...right]];
  });
}

/** The words that may say what a shape is. */
export function tellingWords(name: string): string[] {
  return wordsOf(name.replace(IDENTIFIER, ' ')).filter(
    (word) => !/^(\p{N}+|[a-z]{1,2})$/u.test(word) && !EMPTY_WORDS.has(singular(word)),
  );
}

/** The names along a path, without the file's extension or its part's number. The file's comes last. */
export function namesInPath(path: string): string[] {
  return path.replace(/(\.[a-z\d]{1,5})?(\.gz)?(#\d+)?$/i, '').split(/(?:\.zip!)?[/\\]/i);
}
