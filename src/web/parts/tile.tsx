import type { Row } from '../state/rows.js';
import { fileName } from '../text.js';
import { Picture } from './picture.js';
import { ShortName } from './short-name.js';
import { Tag } from './tag.js';

/** What every card of a mesh holds. */
export function TileFace({ mesh }: { mesh: Row }) {
  return (
    <>
      <Picture mesh={mesh} />
      <span class="name" title={mesh.path}>
        <ShortName text={fileName(mesh.path)} />
      </span>
      <Tag mesh={mesh} />
    </>
  );
}
