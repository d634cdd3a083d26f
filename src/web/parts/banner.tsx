// What is wrong with the server or the folder, and which labels are not saved.
import { lost, saveProblem, unsaved } from '../state/saving.js';
import { outage, status } from '../state/server.js';
import { counted, number, sentence } from '../text.js';
import { Button } from './button.js';
import { Icon } from './icon.js';

const NAMED = 5;

function Problem() {
  const problem = (outage.value ?? saveProblem.value)?.message ?? status.value?.collection?.problem;
  if (!problem || !status.value) return null;
  const count = unsaved.value.size;
  return (
    <p class="banner" role="alert">
      <Icon name="warning" />
      <span>
        {sentence(problem)}
        {count > 0 && ` Keep this page open: ${counted(count, 'label is', 'labels are')} waiting to be saved.`}
      </span>
    </p>
  );
}

function LostLabels() {
  if (lost.value.length === 0) return null;
  const lines = lost.value.map(
    ({ path, label, reason }) => `${label === null ? 'Clearing' : `“${label}” for`} ${path} was not saved: ${reason}.`,
  );
  const dismiss = () => {
    lost.value = lost.value.slice(NAMED);
  };
  return (
    <p class="banner" role="alert">
      <Icon name="warning" />
      <span>
        {lines.slice(0, NAMED).join(' ')}
        {lines.length > NAMED && ` There are ${number(lines.length - NAMED)} more.`}
      </span>
      {lines.length > NAMED && <Button onClick={dismiss}>Next</Button>}
      <Button onClick={() => (lost.value = [])}>Dismiss</Button>
    </p>
  );
}

export function Banner() {
  return (
    <>
      <Problem />
      <LostLabels />
    </>
  );
}
