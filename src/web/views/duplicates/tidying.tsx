// The buttons that set the spares aside and put them back, each behind a confirmation.

import { useState } from 'preact/hooks';
import { byteSize } from '../../../base/text.js';
import type { ServedPlan, TidyMoves, TidyRequest } from '../../../server/duplicates-wire.js';
import { getJson } from '../../api.js';
import { Button } from '../../parts/button.js';
import { Dialog } from '../../parts/dialog.js';
import { PathList } from '../../parts/path-list.js';
import { SkippedList } from '../../parts/skipped.js';
import { announce, announceError } from '../../state/notice.js';
import { counted } from '../../text.js';
import { bytesOf } from './entries.js';

export function askTidy<Result>(
  step: 'plan' | 'apply' | 'undo',
  request: TidyRequest,
  signal?: AbortSignal,
): Promise<Result> {
  return getJson(`tidy/${step}`, { method: 'POST', body: JSON.stringify(request), signal });
}

function SpareList({ spares }: Pick<ServedPlan, 'spares'>) {
  return (
    <PathList lines={spares.map(({ path, keeps, bytes }) => ({ path, note: `${byteSize(bytes)}; ${keeps} stays` }))} />
  );
}

/** `plan` is undefined while it is being worked out. */
export function Tidying({ plan, keep, onMoved }: { plan?: ServedPlan; keep: string[]; onMoved(): void }) {
  // The plan is held from the moment that it is shown, so that what moves is what was agreed to.
  const [asked, setAsked] = useState<ServedPlan & { step: 'apply' | 'undo'; keep: string[] }>();
  const [isBusy, setBusy] = useState(false);
  const [left, setLeft] = useState<TidyMoves['skipped']>([]);
  const confirm = async ({ step, spares, keep: kept }: NonNullable<typeof asked>) => {
    setBusy(true);
    await askTidy<TidyMoves>(step, { keep: kept, spares: spares.map(({ id }) => id) }).then(
      ({ files, bytes, skipped }) => {
        announce({
          text: `${step === 'apply' ? 'Set aside' : 'Put back'} ${counted(files, 'file')}, ${byteSize(bytes)}`,
        });
        setLeft(skipped);
      },
      announceError,
    );
    setBusy(false);
    setAsked(undefined);
    onMoved();
  };
  const isUndo = asked?.step === 'undo';
  const files = asked && counted(isUndo ? asked.held.files : asked.spares.length, 'file');
  return (
    <>
      {plan && plan.held.files > 0 && (
        <Button icon="history" onClick={() => setAsked({ ...plan, keep, step: 'undo' })}>
          Put back {counted(plan.held.files, 'file')}…
        </Button>
      )}
      {plan && plan.spares.length > 0 && (
        <Button class="primary" onClick={() => setAsked({ ...plan, keep, step: 'apply' })}>
          Set aside {counted(plan.spares.length, 'spare')}, {byteSize(bytesOf(plan.spares))}…
        </Button>
      )}
      {asked && (
        <Dialog
          title={isUndo ? `Put back ${files}?` : `Set aside ${files}?`}
          class="confirm-tidy"
          onClose={() => setAsked(undefined)}
        >
          <p>
            {isUndo
              ? 'Every file that was set aside in this folder returns to its place, unless another has taken its name.'
              : `They move into the hidden folder .meshkind-tidy, and can be put back from here. Nothing is deleted, so the ${byteSize(bytesOf(asked.spares))} are free only once you delete that folder.`}
          </p>
          <div class="choices">
            <Button onClick={() => setAsked(undefined)}>Cancel</Button>
            <Button class="primary" isSingle disabled={isBusy} onClick={() => confirm(asked)}>
              {isBusy ? 'Moving…' : `Move ${files}`}
            </Button>
          </div>
          {!isUndo && <SpareList spares={asked.spares} />}
        </Dialog>
      )}
      {left.length > 0 && (
        <Dialog title={`${counted(left.length, 'file')} did not move`} onClose={() => setLeft([])}>
          <SkippedList skipped={left} />
        </Dialog>
      )}
    </>
  );
}
