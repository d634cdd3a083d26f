// The meshes that a mesh holds, lies within, or is a copy or a revision of.
import type { ContainedHit } from '../../server/search-wire.js';
import type { ServedHit } from '../../server/wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { shapesRevision } from '../state/server.js';
import { percent, rounded } from '../text.js';
import { Hits, HitTile } from './hits.js';
import { Loaded } from './states.js';

/** Below this share, only a piece of the inner mesh was found. */
const WHOLE_SHARE = 0.98;

function Containments({ id, path, title }: { id: string; path: 'containing' | 'within'; title: string }) {
  const address = `meshes/${id}/${path}`;
  const found = useLoaded(
    (signal) => getJson<{ hits: ContainedHit[] }>(address, { signal }),
    address,
    shapesRevision.value,
  );
  const noteOf = ({ occurrences, share }: ContainedHit) =>
    [
      occurrences > 1 ? `${occurrences} times` : 'Once',
      ...(share < WHOLE_SHARE ? [`${percent(share)} of it`] : []),
    ].join(', ');
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <Loaded from={found} name="these meshes" waiting={<p class="quiet">Looking…</p>}>
        {({ hits }) =>
          hits.length === 0 ? (
            <p class="quiet">No other mesh.</p>
          ) : (
            <div class="hits">
              {hits.map((hit) => (
                <HitTile key={hit.id} mesh={hit} note={noteOf(hit)} title={`At ${rounded(hit.scale)}× the size`} />
              ))}
            </div>
          )
        }
      </Loaded>
    </section>
  );
}

export function isRelative({ relation }: ServedHit): boolean {
  return relation !== null && relation !== 'different';
}

export function Relatives({ id, similar }: { id: string; similar?: ServedHit[] }) {
  const near = similar?.filter(isRelative) ?? [];
  return (
    <div class="relatives">
      <section aria-label="Near to">
        <h3>Near to</h3>
        {near.length > 0 ? <Hits hits={near} /> : <p class="quiet">{similar ? 'No copy or revision.' : 'Looking…'}</p>}
      </section>
      <Containments id={id} path="within" title="Contains" />
      <Containments id={id} path="containing" title="Is within" />
    </div>
  );
}
