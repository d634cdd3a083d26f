import type { Hit } from '../../server/wire.js';
import { addressOf, view } from '../state/route.js';
import { rowsById } from '../state/rows.js';
import { percent, rounded } from '../text.js';
import { TileFace } from './tile.js';

export function Hits({ hits }: { hits: Hit[] }) {
  if (hits.length === 0) return <p class="quiet">There is no other mesh to compare it with.</p>;
  return (
    <div class="hits">
      {hits.map((hit) => (
        <a class="tile" key={hit.id} href={addressOf(view.value, hit.id)}>
          <TileFace mesh={rowsById.value.get(hit.id) ?? hit} />
          <span
            class="score"
            title={`Scores ${percent(hit.score)} in this collection, and is ${rounded(hit.relativeSize)}× the size`}
          >
            {percent(hit.score)}
          </span>
        </a>
      ))}
    </div>
  );
}
