import type { ComponentChildren } from 'preact';
import { number } from '../text.js';

const LISTED = 200;

interface PathListProps {
  lines: { path: string; note?: ComponentChildren }[];
  /** How many there are, if `lines` holds only the first. */
  total?: number;
}

/** Files, each with a note. A long list is cut short. */
export function PathList({ lines, total = lines.length }: PathListProps) {
  const listed = lines.slice(0, LISTED);
  return (
    <ul class="path-list">
      {listed.map(({ path, note }) => (
        <li key={path}>
          <strong>{path}</strong>
          {note}
        </li>
      ))}
      {total > listed.length && <li>And {number(total - listed.length)} more.</li>}
    </ul>
  );
}
