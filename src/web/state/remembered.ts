import { type Signal, signal } from '@preact/signals';

/** A signal whose value outlasts a reload of this tab. `isValid` turns down what another release or folder left. */
export function remembered<Value extends object>(
  name: string,
  initial: Value,
  isValid = (_value: Value) => true,
): Signal<Value> {
  const key = `meshkind.${name}`;
  const saved: Value = { ...initial, ...JSON.parse(sessionStorage.getItem(key) ?? '{}') };
  const state = signal(isValid(saved) ? saved : initial);
  state.subscribe((value) => sessionStorage.setItem(key, JSON.stringify(value)));
  return state;
}
