import { fileName } from '../text.js';

/** Names in a series differ at the end. */
const KEPT_END = 8;

/** A name or path that is cut to fit: first at the end of its folders, and then in the middle of the name. */
export function ShortName({ text }: { text: string }) {
  const name = fileName(text);
  const letters = [...name.normalize()];
  const folder = text.slice(0, -name.length - 1);
  return (
    <span class="short-name" title={text}>
      {folder && <span class="clip folder">{folder}</span>}
      <span class="file">
        <span class="clip">{(folder && '/') + letters.slice(0, -KEPT_END).join('')}</span>
        {letters.slice(-KEPT_END).join('')}
      </span>
    </span>
  );
}
