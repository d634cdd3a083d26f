import { effect, signal } from '@preact/signals';

const KEY = 'meshkind-theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const wanted = () => (localStorage.getItem(KEY) ?? (system.matches ? 'dark' : 'light')) === 'dark';

export const isDark = signal(wanted());

system.addEventListener('change', () => {
  isDark.value = wanted();
});
effect(() => {
  document.documentElement.style.colorScheme = isDark.value ? 'dark' : 'light';
});

/** Choosing the system's own theme goes back to following it. */
export function toggleTheme(): void {
  isDark.value = !isDark.value;
  if (isDark.value === system.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, isDark.value ? 'dark' : 'light');
}
