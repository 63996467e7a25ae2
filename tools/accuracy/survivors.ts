type Reasons = [mutant: RegExp, why: string][];

const STATE_STORE: Reasons = [
  [
    /→ String\((message|left|right|owner|eventId|text|known|sku)\)\](?!, \{ sku)|appendEvent\(\[eventId → S/,
    'The value is a string already.',
  ],
  [/→ String\((version|tubs)\)/, 'slice(), or a STRICT column, turns it back into the number.'],
  [/super\(\[message → 0/, "An error's message is not part of the contract."],
  [/\{ from: \[/, "The solution goes by a step's place in the list, and gaps are not asked."],
  [
    /\[\?\? → \|\|\] 0|(version|outcome) \[=== → >=\]/,
    'The two operators agree on every value that can get there.',
  ],
  [
    /\[version === migrations.length → false|length\) \[return; → ;/,
    'With nothing due, it runs no step and writes the version that was there.',
  ],
  [
    /\[(super\(message|this\.code =|this\.db = new|this\.db\.pragma|db\.exec\(`CREATE|this\.db\.close|this\.db\.exec\('ROLLBACK).* → try/,
    'It hides an error that cannot arise, that the next statement repeats, or that is not asked.',
  ],
  [
    /WAL'\); → ;|= WAL → = (DELETE|OFF)/,
    'It leaves a rollback journal, which is allowed. better-sqlite3 ignores OFF.',
  ],
  [/ON'\); → ;/, 'better-sqlite3 enforces foreign keys by default.'],
  [/→ EXCLUSIVE/, 'In WAL mode, EXCLUSIVE takes the same lock as IMMEDIATE.'],
  [
    /\[ABORT →|no_(update|delete) \[BEFORE/,
    'The kind of RAISE is free, and an ABORT after the change still undoes it.',
  ],
  [
    /\[INSERT INTO → .*(\] (schema_version|events)|REPLACE INTO\] stock)/,
    'The ON CONFLICT clause, or the lookup before it, settles every conflict first.',
  ],
  [/event_id TEXT\[ PRIMARY KEY/, 'The third trigger already refuses a second row for an id.'],
  [
    /(sku|event_id|owner|version|reorder_level) \[\w+ → ANY|version \[INTEGER|payload (\[TEXT →|TEXT\[ NOT|TEXT NOT NULL\)\[)|version INTEGER(\[ NOT| NOT NULL\)\[)/,
    'It loosens a column in a way that no rule speaks of. Every value is stored as before.',
  ],
];

/** For each chapter, the mutants that keep every rule of its contract, and so have to get 100. */
export const HARMLESS: Record<number, Reasons> = { 1: STATE_STORE };
