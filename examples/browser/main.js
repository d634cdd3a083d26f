import { isSkipped, openClassifier } from 'meshkind/browser';

const [status, input, table] = ['[role=status]', 'input', 'table'].map((selector) => document.querySelector(selector));

function verdict(result) {
  if (isSkipped(result)) return result.error.message;
  if (result.unknown) return `unknown: ${result.reason} (closest class: ${result.label})`;
  return `${result.label} (${Math.round(100 * result.ranking[0].probability)}%)`;
}

try {
  const classifier = await openClassifier('model.meshkind');
  status.textContent = `The model knows: ${classifier.classes.join(', ')}.`;
  input.disabled = false;
  input.addEventListener('change', async () => {
    for (const result of await classifier.classify(input.files)) {
      const row = table.insertRow();
      for (const text of [result.path, verdict(result)]) row.insertCell().textContent = text;
    }
  });
} catch (error) {
  status.textContent = error.message;
}
