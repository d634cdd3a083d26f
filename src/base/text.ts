/** File names and labels may hold these, and a terminal would obey them or show the text in another order. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function codeOf(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, '0');
}

/** Spells out each control character, as `\x1b` or `\u202e`. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (character) =>
    character <= '\xff' ? `\\x${codeOf(character, 2)}` : `\\u${codeOf(character, 4)}`,
  );
}

/** JSON that parses to the same value. `JSON.stringify` alone escapes only the controls below U+0020. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value).replace(CONTROLS, (character) => `\\u${codeOf(character, 4)}`);
}

export function percent(rate: number | null, digits = 1): string {
  return rate === null ? '-' : `${(100 * rate).toFixed(digits)}%`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function listed(names: string[]): string {
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** To three digits, as `12.3 MB`. */
export function byteSize(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(1, rounded)) / 3), BYTE_UNITS.length - 1);
  return `${rounded / 1000 ** power} ${BYTE_UNITS[power]}`;
}
