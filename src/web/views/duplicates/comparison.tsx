// Two meshes side by side, and their difference in colour.
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { millimetres, verdictOf } from '../../../report/difference-wording.js';
import type { Views } from '../../../server/wire.js';
import { getPacked } from '../../api.js';
import { GAP } from '../../colours.js';
import { useLoaded } from '../../hooks.js';
import { Legend, Viewer } from '../../parts/viewer.js';
import type { Link } from '../../scene/scene.js';
import { counted, nameBeside, rounded, sentence } from '../../text.js';

type Named = { id: string; path: string };
type Difference = Views['difference'];

/** Without its first colour, which is the grey of what is unchanged. */
const CHANGE = GAP.slice(1);

function painted({ comparison, shapes, overlaid, changes }: Difference) {
  const paint = { values: changes.distances, most: comparison.distance ?? 1, ramp: CHANGE };
  const whole = comparison.regions ? [shapes[1]] : [shapes[1], ...(overlaid ? [overlaid] : [])];
  return {
    layers: [...whole.map((shape) => ({ shape })), ...(changes.distances.length ? [{ shape: changes, paint }] : [])],
  };
}

function captionOf({ comparison: { relation, regions } }: Difference): string {
  if (relation === 'different') return 'They do not align';
  if (!regions) return 'Laid on each other';
  return regions.length > 0 ? 'Where they differ' : 'No difference in shape';
}

function Summary({ first, second, value: { comparison } }: { first: Named; second: Named; value: Difference }) {
  const {
    changedArea = 0,
    regions = [],
    volumes: [before, after],
  } = comparison;
  const verdict = verdictOf({
    ...comparison,
    a: nameBeside(first.path, second.path),
    b: nameBeside(second.path, first.path),
  });
  const changed = `${rounded(changedArea)} mm² changed, in ${counted(regions.length, 'region')}`;
  const growth =
    before &&
    after &&
    after !== before &&
    `; the volume ${after > before ? 'grew' : 'shrank'} by ${rounded(Math.abs(after - before))} mm³`;
  return (
    <p class="verdict-line" role="status">
      {verdict.replace(/\.?$/, '.')} {regions.length > 0 && sentence(`${changed}${growth || ''}`)}{' '}
      <a href={`/api/meshes/${first.id}/difference/${second.id}/report`} download>
        {regions.length > 0 ? 'Report, with hidden changes and close-ups' : 'Report'}
      </a>
    </p>
  );
}

/** `asked` changes whenever the user asks for a comparison, which brings it into view. */
export function Comparison({ first, second, asked }: { first: Named; second: Named; asked?: unknown }) {
  const link = useMemo((): Link => new Set(), []);
  const panes = useRef<HTMLDivElement>(null);
  const path = `meshes/${first.id}/difference/${second.id}`;
  const difference = useLoaded((signal) => getPacked<Difference>(path, { signal }), path);
  useEffect(() => void (asked && panes.current?.scrollIntoView({ block: 'nearest' })), [asked]);
  const { value } = difference;
  return (
    <div class="comparison" ref={panes}>
      {[nameBeside(first.path, second.path), nameBeside(second.path, first.path)].map((name, side) => (
        <div class="stage" key={side}>
          <Viewer from={difference} link={link} picture={({ shapes }) => ({ layers: [{ shape: shapes[side] }] })} />
          <p class="caption clip" title={name}>
            {name}
          </p>
          {value && (
            <p class="legend">{value.comparison.dimensions[side].map((length) => rounded(length)).join(' × ')} mm</p>
          )}
        </div>
      ))}
      <div class="stage">
        <Viewer from={difference} link={link} picture={painted} />
        <p class="caption clip">{value && captionOf(value)}</p>
        {Boolean(value?.comparison.regions?.length) && (
          <Legend ramp={CHANGE} low="0" high={millimetres(value?.comparison.distance ?? 0)} />
        )}
      </div>
      {value && <Summary first={first} second={second} value={value} />}
    </div>
  );
}
