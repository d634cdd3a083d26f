import type { Listed, ServedHit } from '../../server/wire.js';
import { addressOf, view } from '../state/route.js';
import { rowsById } from '../state/rows.js';
import { percent, rounded } from '../text.js';
import { TileFace } from './tile.js';

const RELATIONS: Partial<Record<NonNullable<ServedHit['relation']>, string>> = {
  copy: 'Copy',
  variant: 'Variant',
  near: 'Near copy',
};

export function HitTile({ mesh, note, title }: { mesh: Listed; note: string; title: string }) {
  return (
    <a class="tile" href={addressOf(view.value, mesh.id)}>
      <TileFace mesh={rowsById.value.get(mesh.id) ?? mesh} />
      <span class="score" title={title}>
        {note}
      </span>
    </a>
  );
}

function titleOf({ score, relativeSize, dimensions }: ServedHit): string {
  const sides = dimensions ? `: ${dimensions.map((side) => rounded(side)).join(' × ')} mm` : '';
  return `Scores ${percent(score)} in this collection, and is ${rounded(relativeSize)}× the size${sides}`;
}

export function Hits({ hits }: { hits: ServedHit[] }) {
  if (hits.length === 0) return <p class="quiet">There is no other mesh to compare it with.</p>;
  return (
    <div class="hits">
      {hits.map((hit) => (
        <HitTile
          key={hit.id}
          mesh={hit}
          note={(hit.relation && RELATIONS[hit.relation]) ?? percent(hit.score)}
          title={titleOf(hit)}
        />
      ))}
    </div>
  );
}
