import type { Row } from '../state/rows.js';
import { fileName } from '../text.js';
import { Picture } from './picture.js';
import { Tag } from './tag.js';

/** Names in a series differ at the end, so a long one is cut in the middle. */
const KEPT_END = 7;

/** What every card of a mesh holds. */
export function TileFace({ mesh }: { mesh: Row }) {
  const name = [...fileName(mesh.path).normalize()];
  return (
    <>
      <Picture mesh={mesh} />
      <span class="name" title={mesh.path}>
        <span class="clip">{name.slice(0, -KEPT_END).join('')}</span>
        {name.slice(-KEPT_END).join('')}
      </span>
      <Tag mesh={mesh} />
    </>
  );
}
