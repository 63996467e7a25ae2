// Weighs what SQLite hands to JavaScript, for the checks that ask whether a read is bounded.

let fetched: number | undefined;

/** Roughly in bytes. Even an empty value counts for something. */
function weightOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return 8 + value.length;
  if (typeof value !== 'object' || value === null) return 8;
  return Object.values(value).reduce((sum: number, part) => sum + weightOf(part), 0);
}

export function weigh(rows: unknown): void {
  if (fetched !== undefined) fetched += weightOf(rows);
}

/** Returns what has been fetched since the meter was last switched on. */
export function switchMeter(isOn: boolean): number {
  const total = fetched ?? 0;
  fetched = isOn ? 0 : undefined;
  return total;
}
