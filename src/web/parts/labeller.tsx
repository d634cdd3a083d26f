import { useRef } from 'preact/hooks';
import type { Classification, LabelOrigin } from '../../server/wire.js';
import { draftOf, setDraft } from '../state/drafts.js';
import { openId } from '../state/route.js';
import { LabelInput } from './label-input.js';
import { RANKED, Ranking } from './ranking.js';

interface LabellerProps {
  /** Default: the mesh that is open. */
  id?: string;
  /** Undefined while it is loading, and null if there is no model. */
  classification?: Classification | null;
  scope?: 'dialog';
  onLabel(label: string, origin?: LabelOrigin): void;
}

export function rankedLabels(classification?: Classification | null): string[] | 'loading' {
  if (classification === undefined) return 'loading';
  return classification?.ranking.slice(0, RANKED).map(({ label }) => label) ?? [];
}

/** Labels one mesh: with one of its ranked labels, or with any other. */
export function Labeller({ id = openId.value ?? '', classification: latest, scope, onLabel }: LabellerProps) {
  // The choices stay as they are while a number that stands for one is being typed.
  const shown = useRef({ id, classification: latest });
  if (shown.current.id !== id || !shown.current.classification || draftOf(id) === '')
    shown.current = { id, classification: latest };
  const { classification } = shown.current;
  const pick = (label: string) => {
    setDraft(id, '');
    onLabel(label, 'accepted');
  };
  return (
    <>
      {classification && <Ranking classification={classification} onPick={pick} />}
      <LabelInput
        id={id}
        placeholder={classification ? 'Type a label, or its number…' : 'Type its kind…'}
        scope={scope}
        ranked={rankedLabels(classification)}
        onLabel={onLabel}
      />
    </>
  );
}
