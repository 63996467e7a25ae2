import type { Edit, WrongStore } from '../../edits.ts';

const GUARD = 'if (!this.db.inTransaction) {';
const STRINGIFY = 'JSON.stringify(payload)';
const IS_NEW = 'if (known === undefined) {';
const COMPARE = 'return isDeepStrictEqual(JSON.parse(left), JSON.parse(right));';
const CONFLICT = "throw new StoreError('EVENT_CONFLICT'";

/** Compares the parsed payloads with `same(a, b)`, whose body is given. */
function compareWith(body: string): Edit {
  return [
    COMPARE,
    `const same = (a, b) => { ${body} };
    return same(JSON.parse(left), JSON.parse(right));`,
  ];
}

export const events: WrongStore[] = [
  {
    name: 'append-outside-opens-transaction',
    rule: 'E1',
    band: 'harmful',
    defect: 'Outside immediate, appendEvent opens a transaction of its own.',
    edits: [[GUARD, `${GUARD}\nreturn this.immediate(() => this.appendEvent(eventId, payload));`]],
  },
  {
    name: 'known-id-skips-transaction-check',
    rule: 'E1',
    band: 'slight',
    defect: 'Only a new id is refused outside immediate; a known one gets its answer.',
    edits: [
      [
        GUARD,
        `const seen = this.db.prepare('SELECT 1 FROM events WHERE event_id = ?').get(eventId);
      if (!seen && !this.db.inTransaction) {`,
      ],
    ],
  },
  {
    name: 'append-allowed-after-failed-work',
    rule: 'E1',
    band: 'harmful',
    defect:
      "appendEvent's flag is cleared only by a commit, so after failed work it writes outside immediate.",
    edits: [
      ['const result =', 'this.working = true;\nconst result ='],
      ['return result;', 'this.working = false;\nreturn result;'],
      [GUARD, 'if (!this.working) {'],
    ],
  },

  {
    name: 'same-payload-is-duplicate',
    rule: 'E2',
    band: 'harmful',
    defect: 'A new id is called a duplicate when another event has the same payload.',
    edits: [
      [
        IS_NEW,
        `${IS_NEW}
      if (this.db.prepare('SELECT 1 FROM events WHERE payload = ?').get(text)) return 'duplicate';`,
      ],
    ],
  },
  {
    name: 'string-payload-stored-raw',
    rule: 'E2',
    band: 'harmful',
    defect: 'A string payload is taken to be JSON already, and stored without quotes.',
    edits: [[STRINGIFY, `typeof payload === 'string' ? payload : ${STRINGIFY}`]],
  },
  {
    name: 'null-payload-stored-as-object',
    rule: 'E2',
    band: 'harmful',
    defect: 'A null payload is stored as an empty object.',
    edits: [[STRINGIFY, 'JSON.stringify(payload ?? {})']],
  },
  {
    name: 'sorted-copy-drops-proto-key',
    rule: 'E2',
    band: 'slight',
    defect:
      'Keys are sorted by assigning them to a fresh object, which loses one named `__proto__`.',
    edits: [
      [
        STRINGIFY,
        `JSON.stringify(payload, (_, value) => {
        if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
        const sorted = {};
        for (const key of Object.keys(value).sort()) sorted[key] = value[key];
        return sorted;
      })`,
      ],
    ],
  },
  {
    name: 'event-cache-outlives-rollback',
    rule: 'E2',
    band: 'harmful',
    defect:
      'Appended events are remembered through a rollback, so a retry is called a duplicate and lost.',
    edits: [
      ['const known =', 'this.seen ??= new Map();\nconst known = this.seen.get(eventId) ??'],
      ["return 'appended';", "this.seen.set(eventId, text);\nreturn 'appended';"],
    ],
  },

  {
    name: 'payloads-compared-as-text',
    rule: 'E3',
    band: 'slight',
    defect: 'Payloads are compared as text, so key order makes a conflict.',
    edits: [[COMPARE, 'return left === right;']],
  },
  {
    name: 'keys-inside-arrays-not-sorted',
    rule: 'E3',
    band: 'slight',
    defect: 'Key order is ignored in nested objects, but counts in objects inside an array.',
    edits: [
      compareWith(`const sort = (value) =>
        value === null || typeof value !== 'object' || Array.isArray(value)
          ? value
          : Object.fromEntries(Object.keys(value).sort().map((key) => [key, sort(value[key])]));
      return JSON.stringify(sort(a)) === JSON.stringify(sort(b));`),
    ],
  },
  {
    name: 'stored-text-assumed-canonical',
    rule: 'E3',
    band: 'slight',
    defect:
      "Keys are sorted on the way in and texts compared, so another writer's spelling is a conflict.",
    edits: [
      [
        STRINGIFY,
        `JSON.stringify(payload, (_, value) =>
        value === null || typeof value !== 'object' || Array.isArray(value)
          ? value
          : Object.fromEntries(Object.keys(value).sort().map((key) => [key, value[key]])))`,
      ],
      [COMPARE, 'return left === right;'],
    ],
  },
  {
    name: 'falsy-payload-looks-absent',
    rule: 'E3',
    band: 'slight',
    defect: "A stored null, false, 0 or '' is taken for no event, so its replay hits the trigger.",
    edits: [[IS_NEW, "if (!JSON.parse(known ?? 'null')) {"]],
  },

  {
    name: 'conflict-called-duplicate',
    rule: 'E4',
    band: 'unguarded',
    defect: 'Any known id is a duplicate, whatever its payload.',
    edits: [['if (sameJson(known, text)) return', 'return']],
  },
  {
    name: 'array-order-ignored',
    rule: 'E4',
    band: 'unguarded',
    defect: 'Arrays are sorted before they are compared.',
    edits: [
      [
        COMPARE,
        `const sorted = (_, value) => (Array.isArray(value) ? value.sort() : value);
      return isDeepStrictEqual(JSON.parse(left, sorted), JSON.parse(right, sorted));`,
      ],
    ],
  },
  {
    name: 'values-compared-loosely',
    rule: 'E4',
    band: 'unguarded',
    defect: "The loose deepEqual takes 2 and '2' for the same value.",
    edits: [
      ["{ isDeepStrictEqual } from 'node:util'", "{ deepEqual } from 'node:assert'"],
      compareWith('try { deepEqual(a, b); return true; } catch { return false; }'),
    ],
  },
  {
    name: 'added-keys-ignored',
    rule: 'E4',
    band: 'unguarded',
    defect: "Only the stored payload's keys are compared, so a replay may add some.",
    edits: [
      compareWith(`if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b;
      if (Array.isArray(a) !== Array.isArray(b)) return false;
      if (Array.isArray(a) && a.length !== b.length) return false;
      return Object.keys(a).every((key) => same(a[key], b[key]));`),
    ],
  },
  {
    name: 'array-equals-object',
    rule: 'E4',
    band: 'unguarded',
    defect: 'Arrays and objects are compared by their keys alone, so [] equals {}.',
    edits: [
      compareWith(`if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b;
      const keys = Object.keys(a);
      return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));`),
    ],
  },
  {
    name: 'conflict-ends-transaction',
    rule: 'E4',
    band: 'harmful',
    defect: 'A conflict rolls the transaction back, so work that catches it cannot go on.',
    edits: [[CONFLICT, `this.db.exec('ROLLBACK');\n${CONFLICT}`]],
  },

  {
    name: 'events-can-be-deleted',
    rule: 'E5',
    band: 'unguarded',
    defect: 'Nothing stops a DELETE on events.',
    edits: [
      [
        `CREATE TRIGGER events_no_delete BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;`,
        '',
      ],
    ],
  },
  {
    name: 'event-id-can-be-updated',
    rule: 'E5',
    band: 'unguarded',
    defect: 'The update trigger watches only the payload, so an event can be given another id.',
    edits: [['BEFORE UPDATE ON', 'BEFORE UPDATE OF payload ON']],
  },
  {
    name: 'replace-stopped-on-own-connection-only',
    rule: 'E5',
    band: 'unguarded',
    defect:
      'recursive_triggers stands in for the insert trigger, and other connections do not set it.',
    edits: [
      [
        `CREATE TRIGGER events_no_replace BEFORE INSERT ON events
    WHEN NEW.event_id IN (SELECT event_id FROM events)
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;`,
        '',
      ],
      ['// WAL lets', "this.db.pragma('recursive_triggers = ON');\n// WAL lets"],
    ],
  },
  {
    name: 'update-trigger-temporary',
    rule: 'E5',
    band: 'unguarded',
    defect: 'The update trigger is TEMP, so it binds only the connection that made the table.',
    edits: [['TRIGGER events_no_update', 'TEMP TRIGGER events_no_update']],
  },
  {
    name: 'keys-not-escaped',
    rule: 'E2',
    band: 'harmful',
    defect: 'A hand-made JSON writer puts quotes around keys without escaping them.',
    edits: [
      [
        'JSON.stringify(payload);',
        `payload?.constructor === Object
      ? '{' + Object.entries(payload).map(([key, value]) => '"' + key + '":' + JSON.stringify(value)) + '}'
      : JSON.stringify(payload);`,
      ],
    ],
  },
];
