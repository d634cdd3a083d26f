import type { MeshClassification } from '../../server/checks-wire.js';
import { labelColour } from '../colours.js';
import { percent } from '../text.js';
import { Icon } from './icon.js';

export const RANKED = 5;

interface RankingProps {
  classification: MeshClassification;
  /** Makes each label a button, with its number as its key. */
  onPick?(label: string): void;
}

export function Ranking({ classification: { ranking, unknown, reason, heldOut }, onPick }: RankingProps) {
  const Line = onPick ? 'button' : 'div';
  return (
    <div class="ranking">
      {heldOut && <small class="quiet">From a model that has not seen this mesh:</small>}
      {unknown && (
        <p class="note">
          <Icon name="warning" />
          Unknown: {reason}. The closest kinds:
        </p>
      )}
      {ranking.slice(0, RANKED).map(({ label, probability }, place) => (
        <Line
          key={label}
          class="rank"
          style={{ '--colour': labelColour(label), '--share': `${unknown ? 0 : 100 * probability}%` }}
          // The second half of a double click was aimed at whatever was here before.
          onClick={(event: MouseEvent) => event.detail > 1 || onPick?.(label)}
        >
          {onPick && <kbd aria-hidden="true">{place + 1}</kbd>}
          <span class="clip">{label}</span>
          {!unknown && <span>{percent(probability)}</span>}
        </Line>
      ))}
    </div>
  );
}
