// The two settings that decide what survives a power cut.
import { show } from '../ending.js';
import type { Connection } from '../scratch.js';
import type { Settings } from './index.js';

/** In the order of the numbers that `PRAGMA synchronous` answers with. */
const SYNCHRONOUS = ['OFF', 'NORMAL', 'FULL', 'EXTRA'];
const CHOICES = new Map([
  ['journalMode', ['WAL', 'DELETE', 'TRUNCATE', 'PERSIST', 'MEMORY']],
  ['synchronous', SYNCHRONOUS],
]);

export function checkSettings(settings: unknown): void {
  if (typeof settings !== 'object' || settings === null) {
    throw new Error(
      `Give it settings such as { journalMode: 'DELETE', synchronous: 'OFF' }, not ${show(settings)}.`,
    );
  }
  for (const [name, value] of Object.entries(settings)) {
    const choices = CHOICES.get(name);
    if (!choices) throw new Error(`The settings are journalMode and synchronous, not ${name}.`);
    if (value !== undefined && !choices.includes(String(value).toUpperCase())) {
      throw new Error(`${name} must be one of ${choices.join(', ')}, not ${show(value)}.`);
    }
  }
}

export function pragmasFor({ journalMode, synchronous }: Settings): string {
  return [
    journalMode && `PRAGMA journal_mode = ${journalMode};`,
    synchronous && `PRAGMA synchronous = ${synchronous};`,
  ].join('');
}

/** Ask after a write. Just after a switch to WAL, `synchronous` has not yet dropped to its default. */
export function settingsOf(db: Connection): Required<Settings> {
  return {
    journalMode: String(db.pragma('journal_mode', { simple: true })).toUpperCase(),
    synchronous: String(SYNCHRONOUS[Number(db.pragma('synchronous', { simple: true }))]),
  };
}
