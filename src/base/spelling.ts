// When two labels are one class.

/** macOS stores accents apart from their letters, and other systems do not. */
export function tidied(label: string): string {
  return label
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Without such a space two numbers would run into one: "1 1/16" is not "11/16", nor "M2 .5" "M2.5". */
const SPACE_IN_NUMBERS = /(?<=\p{N}[.,]?) (?=[.,]?\p{N})/u;

/** The same for two spellings of one class. */
export function keyOf(label: string): string {
  return tidied(label)
    .toLowerCase()
    .split(SPACE_IN_NUMBERS)
    .map((piece) => piece.replaceAll(' ', ''))
    .join(' ');
}
