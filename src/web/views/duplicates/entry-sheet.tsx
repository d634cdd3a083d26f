// One set of copies, the variants of one shape, or a near pair.
import { useState } from 'preact/hooks';
import { byteSize } from '../../../base/text.js';
import type { ServedPlan } from '../../../server/duplicates-wire.js';
import { Button } from '../../parts/button.js';
import { TileFace } from '../../parts/tile.js';
import { addressOf } from '../../state/route.js';
import { rowsById } from '../../state/rows.js';
import { nameBeside, number, rounded } from '../../text.js';
import { Comparison } from './comparison.js';
import type { DuplicateEntry } from './entries.js';
import { usePaged } from './paging.js';

type File = DuplicateEntry['files'][number];

export interface KeepChoices {
  plan?: ServedPlan;
  keep: string[];
  setKeep(ids: string[]): void;
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function headingOf({ kind, files }: DuplicateEntry): [string, string] {
  if (kind === 'near')
    return ['A near pair', 'They align but differ, as revisions do. Neither is ever set aside for the other.'];
  if (kind === 'variants')
    return [
      `${number(files.length)} variants of one shape`,
      'Each is scaled or mirrored, and may be a different part.',
    ];
  return [`${number(files.length)} copies`, 'The same shape at the same size, and not mirrored.'];
}

function relationOf(file: File, { kind, files }: DuplicateEntry): string {
  const [first] = files;
  if (file === first) return 'Reference';
  if (kind === 'near') return 'Differs';
  const twin = files.find(({ id }) => id === file.identicalTo);
  if (twin) return `Identical to ${nameBeside(twin.path, file.path)}`;
  if (kind === 'copies') return file.triangles === first.triangles ? 'Same shape' : 'Same shape, other triangles';
  const ratio = (file.scale ?? 1) / (first.scale ?? 1);
  const size = rounded(ratio, Math.abs(ratio - 1) < 0.01 ? 5 : 3);
  const traits = [file.mirrored !== first.mirrored && 'Mirrored', size !== '1' && `${size}× the size`];
  return traits.filter(Boolean).join(', ') || 'Variant';
}

function fateOf({ id, path }: File, { plan, keep }: KeepChoices): string {
  if (keep.includes(id)) return 'Stays, as you chose';
  if (!plan) return '';
  const [spare, kept] = [plan.spares.find((each) => each.id === id), plan.kept.find((each) => each.id === id)];
  return spare
    ? `Spare: ${nameBeside(spare.keeps, path)} stays in its place`
    : `Stays${kept ? `: ${kept.reason}` : ''}`;
}

function factsOf({ bytes, modified, triangles }: File): string {
  const facts = [
    byteSize(bytes),
    triangles !== undefined && `${number(triangles)} triangles`,
    modified && DATE.format(new Date(modified)),
  ];
  return facts.filter(Boolean).join(' · ');
}

export function EntrySheet({ entry, choices }: { entry: DuplicateEntry; choices: KeepChoices }) {
  const { kind, files } = entry;
  const { keep, setKeep } = choices;
  const [asked, setAsked] = useState<{ id: string }>();
  const compared = files.slice(1).find(({ id }) => id === asked?.id) ?? files[1];
  const [listed, more] = usePaged(files);
  const [heading, explanation] = headingOf(entry);
  return (
    <div class="sheet">
      <h2>
        {heading} <small>{explanation}</small>
      </h2>
      <Comparison first={files[0]} second={compared} asked={asked} />
      <ul class="copies">
        {listed.map((file, place) => {
          const { id } = file;
          const [row, isKept] = [rowsById.value.get(id), keep.includes(id)];
          return (
            <li key={id} class={file === compared ? 'compared' : undefined}>
              <a class="tile" href={addressOf('duplicates', id)}>
                {row && <TileFace mesh={row} />}
              </a>
              <div>
                <strong>{relationOf(file, entry)}</strong>
                <p class="path">{file.path}</p>
                <p>{factsOf(file)}</p>
                {kind === 'copies' && <p class="fate">{fateOf(file, choices)}</p>}
                <div class="choices">
                  {kind === 'copies' && (
                    <Button
                      pressed={isKept}
                      onClick={() => setKeep(isKept ? keep.filter((each) => each !== id) : [...keep, id])}
                    >
                      Keep
                    </Button>
                  )}
                  {place > 0 && files.length > 2 && (
                    <Button pressed={file === compared} onClick={() => setAsked({ id })}>
                      Compare
                    </Button>
                  )}
                </div>
              </div>
            </li>
          );
        })}
      </ul>
      {more}
    </div>
  );
}
