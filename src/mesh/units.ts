export const MILLIMETRES = { um: 0.001, mm: 1, cm: 10, m: 1000, in: 25.4, ft: 304.8 };

export type UnitName = keyof typeof MILLIMETRES;
export const UNIT_NAMES = Object.keys(MILLIMETRES) as UnitName[];

/** FBX may state any length, which then has no name. */
export function unitName(millimetres: number): string {
  return UNIT_NAMES.find((name) => Math.abs(MILLIMETRES[name] / millimetres - 1) < 1e-6) ?? `${millimetres} mm`;
}
