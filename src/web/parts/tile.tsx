import type { Row } from '../state/rows.js';
import { fileName } from '../text.js';
import { Picture } from './picture.js';
import { Tag } from './tag.js';

/** What every card of a mesh holds. */
export function TileFace({ mesh }: { mesh: Row }) {
  return (
    <>
      <Picture mesh={mesh} />
      <span class="name clip" title={mesh.path}>
        {fileName(mesh.path)}
      </span>
      <Tag mesh={mesh} />
    </>
  );
}
