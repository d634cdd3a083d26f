import { type Signal, signal } from '@preact/signals';

/**
 * A signal whose value outlasts a reload of this tab, or with `localStorage` the tab itself. `isValid` turns down what
 * another release or folder left.
 */
export function remembered<Value extends object>(
  name: string,
  initial: Value,
  { isValid = (_value: Value): boolean => true, storage = sessionStorage } = {},
): Signal<Value> {
  const key = `meshkind.${name}`;
  const saved: Value = { ...initial, ...JSON.parse(storage.getItem(key) ?? '{}') };
  const state = signal(isValid(saved) ? saved : initial);
  state.subscribe((value) => storage.setItem(key, JSON.stringify(value)));
  // Otherwise this tab's next change would overwrite another's.
  addEventListener('storage', (event) => {
    if (event.storageArea === storage && event.key === key && event.newValue) state.value = JSON.parse(event.newValue);
  });
  return state;
}
