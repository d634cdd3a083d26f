import { sum } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import { WINDOW_BYTES } from './lines.js';

const [SPACE, HASH, COMMA, QUESTION_MARK] = [' ', '#', ',', '?'].map((character) => character.charCodeAt(0));

/** The numbers in a text, between blanks or, `withCommas`, commas too. A word is NaN. */
export function numbersIn(text: Uint8Array, withCommas = false): Float64Array {
  const pieces: Float64Array[] = [];
  const separator = withCommas ? COMMA : SPACE;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = Math.min(text.length, start + WINDOW_BYTES);
    while (end < text.length && text[end] > SPACE && text[end] !== separator) end++;
    withKernels((kernels) => {
      const address = kernels.put(text.subarray(start, end));
      const window = kernels.view(Uint8Array, address, end - start);
      for (let at = 0; at < window.length; at++) {
        if (window[at] === separator) window[at] = SPACE;
        // The tokenizer would take the rest of a line after Windows' "1.#QNAN" for a comment.
        else if (window[at] === HASH) window[at] = QUESTION_MARK;
      }
      const result = kernels.tokenize(address, end - start, true, end - start + 1);
      const [lines, values] = kernels.view(Int32Array, result, 2);
      const [count] = kernels.view(Int32Array, result + 8 + 16 * lines, 1);
      pieces.push(kernels.view(Float64Array, values, count).slice());
    });
  }
  if (pieces.length === 1) return pieces[0];
  const numbers = new Float64Array(sum(pieces.map(({ length }) => length)));
  let filled = 0;
  for (const piece of pieces) {
    numbers.set(piece, filled);
    filled += piece.length;
  }
  return numbers;
}
