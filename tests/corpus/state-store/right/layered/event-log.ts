// The layer that appends events and recognises the ones it has seen.
import { EventConflict } from './errors.js';
import { Versioned } from './versioned.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Outcome = 'appended' | 'duplicate';

/** True when everything in `part` is also in `whole`, at the same place. Equal values contain each other. */
function contains(whole: unknown, part: unknown): boolean {
  if (part === null || typeof part !== 'object') return whole === part;
  if (whole === null || typeof whole !== 'object' || Array.isArray(whole) !== Array.isArray(part))
    return false;
  for (const [key, value] of Object.entries(part)) {
    if (!contains(Object.getOwnPropertyDescriptor(whole, key)?.value, value)) return false;
  }
  return true;
}

export abstract class EventLog extends Versioned {
  appendEvent(eventId: string, payload: Json): Outcome {
    this.requireTransaction();
    const text = JSON.stringify(payload);
    const row = this.db
      .prepare<[string], { payload: string }>('SELECT payload FROM events WHERE event_id = ?')
      .get(eventId);
    if (!row) {
      this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(eventId, text);
      return 'appended';
    }
    const stored: unknown = JSON.parse(row.payload);
    const offered: unknown = JSON.parse(text);
    if (contains(stored, offered) && contains(offered, stored)) return 'duplicate';
    throw new EventConflict(`${eventId} already has another payload`);
  }
}
