import type { Classification } from '../../server/wire.js';
import { labelColour } from '../colours.js';
import { percent } from '../text.js';
import { Icon } from './icon.js';

export const RANKED = 5;

interface RankingProps {
  classification: Classification;
  /** Makes each label a button, with its number as its key. */
  onPick?(label: string): void;
}

export function Ranking({ classification: { ranking, unknown }, onPick }: RankingProps) {
  const Line = onPick ? 'button' : 'div';
  return (
    <div class="ranking">
      {unknown && (
        <p class="note">
          <Icon name="warning" />
          This is unlike the labelled meshes, and may be a new kind.
        </p>
      )}
      {ranking.slice(0, RANKED).map(({ label, probability }, place) => (
        <Line
          key={label}
          class="rank"
          style={{ '--colour': labelColour(label), '--share': `${100 * probability}%` }}
          // The second half of a double click was aimed at whatever was here before.
          onClick={(event: MouseEvent) => event.detail > 1 || onPick?.(label)}
        >
          {onPick && <kbd aria-hidden="true">{place + 1}</kbd>}
          <span class="clip">{label}</span>
          <span>{percent(probability)}</span>
        </Line>
      ))}
    </div>
  );
}
