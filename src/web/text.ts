export function number(value: number): string {
  return value.toLocaleString('en');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export function meshCount(count: number): string {
  return counted(count, 'mesh', 'meshes');
}

/** It never rounds up to certainty. */
export function percent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;
}

export function rounded(value: number, digits = 3): string {
  return value.toLocaleString('en', { maximumSignificantDigits: digits });
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A file's name, or its path if the other file has that name too. */
export function nameBeside(path: string, other: string): string {
  return fileName(path) === fileName(other) ? path : fileName(path);
}

/** The server's messages are clauses. */
export function sentence(message: string): string {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}${/[.?]$/.test(message) ? '' : '.'}`;
}
