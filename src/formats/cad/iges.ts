import { decodeText, type Format } from '../source.js';
import { checkEnd, readingOf, tessellate } from './tessellate.js';

export const iges: Format = {
  name: 'IGES',
  extensions: ['.iges', '.igs'],
  recognises: (head) => /^.{72}S[ 0]*1\s/.test(decodeText(head)),
  async read(input) {
    const bytes = await input.rest();
    checkEnd('IGES', bytes, /T[ 0]{6}1/);
    // Its bodies are loose surfaces, and no parts.
    return { ...readingOf(await tessellate('IGES', bytes)), items: undefined };
  },
};
