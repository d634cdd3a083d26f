import type { Classification, LabelOrigin } from '../../server/wire.js';
import { useKeys } from '../hooks.js';
import { LabelInput } from './label-input.js';
import { RANKED, Ranking } from './ranking.js';

interface LabellerProps {
  classification?: Classification | null;
  scope?: 'dialog';
  onLabel(label: string, origin?: LabelOrigin): void;
}

/** Labels one mesh: with one of its ranked labels, or with any other. */
export function Labeller({ classification, scope, onLabel }: LabellerProps) {
  const ranked = classification?.ranking.slice(0, RANKED) ?? [];
  const pick = (label: string) => onLabel(label, 'accepted');
  useKeys(
    Object.fromEntries(
      ranked.map(({ label }, place) => [place + 1, (event: KeyboardEvent) => event.repeat || pick(label)]),
    ),
    scope,
  );
  return (
    <>
      {classification && <Ranking classification={classification} onPick={pick} />}
      <LabelInput placeholder={classification ? 'Another label…' : 'Name its kind…'} scope={scope} onLabel={onLabel} />
    </>
  );
}
