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
  [
    /\.deferred\(|transaction\(\[work/,
    "read() belongs to chapter 2, and chapter 1's mark doesn't depend on it.",
  ],
  [/fullfsync/, 'fullfsync matters only on macOS, and the contract does not ask for it.'],
  [/keys = ON'\); → ;/, 'better-sqlite3 enforces foreign keys by default.'],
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

const ON_A_STORE: Reasons = [
  [
    /→ String\((body|error|folder|id|message|name|number|runId|sep|sql|stepCount|window)\)|, id, \[task → S/,
    'The value is a string already, or SQLite turns it back into the number.',
  ],
  [
    /\[(super\(message|this\.code =|this\.store =|why =|found\.).* → try/,
    'It hides an error that cannot arise.',
  ],
  [
    /\[ (NOT NULL|STRICT) → |→ (ANY|REAL)\]|(goal|status|state|criteria|action|result|body|checksum) \[TEXT →/,
    'It loosens a column in a way that no rule speaks of. Every value is stored as before.',
  ],
  [/\{ from: \[/, "The StateStore goes by a step's place in the list."],
  [
    /\[INSERT INTO →/,
    'Within the contract no such row is ever there already, or ON CONFLICT settles it first.',
  ],
  [
    /length \[(> → !==|=== → <=)\]|\[\?\? → \|\|\]/,
    'The two operators agree on every value that can get there.',
  ],
];

const RUN_STORE: Reasons = [
  ...ON_A_STORE,
  [/super\(\[message → 0/, "An error's message is not part of the contract."],
];

const SNAPSHOT_STORE: Reasons = [
  ...ON_A_STORE,
  [/\[why = String\(error\); → ;|\[error → 0/, "That error's message is not part of the contract."],
  [
    /\[pack →|\[?value (\[instanceof|instanceof (Set|Map) → false)|\[return (\{ \$|new (Set|Map)\(\$)|isArray\((\$\w+\) → false|\[\$\w+ →)/,
    'A Set or a Map is no longer converted, so it is refused, which is allowed.',
  ],
];

const CHECKPOINTER: Reasons = [
  [
    /\blink\b|insisting|new Error\(loss\)/,
    "It concerns a DeltaChannel's past, which is not asked.",
  ],
  [
    /→ String\((addRow|addValue|channel|count|id|limit|most|name|ns|path|sql|thread|threadId|thread_id|type|version)\)|oldestThreads\(db, \[batchSize → S/,
    'The value is a string already, or SQLite turns it back into the number.',
  ],
  [
    /\[ (NOT NULL|STRICT) → |→ (ANY|REAL)\]|(parent_id|body|type|version|task_path) \[TEXT →|^channel \[TEXT →|version\[ = \? →  LIKE/,
    'It loosens a column in a way that no rule speaks of. Every value is stored as before.',
  ],
  [
    /^(?!.*(VACUUM|removeThread|addCheckpoint|shrink|immediate|migrate|touch\(|addWrite|prepare)).*→ try/,
    'It hides an error that cannot arise, or that is not asked.',
  ],
  [/\{ from: \[/, "The StateStore goes by a step's place in the list."],
  [/\[INSERT INTO →.* threads/, 'ON CONFLICT settles it first.'],
  [
    /\[\?\? → \|\|\]|\[> → >=\] maxBytes|\?\.size \?\? \[/,
    'The two agree on every value that can get there, or on all but an exact fit.',
  ],
  [/current \?\? (\[|0\) \+ \[1 → 3)/, 'The versions still go up.'],
  [
    /known\.[gs]et\(\[sql → 0|statements\.get\(\[|\[statements\.set.* → ;/,
    'It compiles a statement again, which is only slower.',
  ],
  [
    /wanted\.length (\[> → (>=|!==)\]|> \[0 → -1)|limit \[=== → [<>]=\]|\? -\[1 → 3|Math\.max\(limit, \[/,
    'list() fetches or unpacks more than it needs, and its loop still keeps the limit.',
  ],
  [
    /_MS( = \[| → 0|\); → ;)|batchSize = \[100 → 201|busy_timeout/,
    'The size of a batch, and how long anything waits, are free.',
  ],
  [
    /^if .*maxAgeMs.*(→ false|→ -1|→ \|\||batchSize → 0|→ >=|→ !==)\]|RangeError/,
    'It lets through limits that are not asked.',
  ],
  [
    /typeof current === ('string' → false|'\[|'string'\) \[)|super\(\[serde → 0|'checkpoint_id\[ = /,
    "Another saver's version, a serializer of one's own, and an id in list() are not asked.",
  ],
  [
    /thread_id (=== undefined → false|\[=== → [<>]=\])|undefined\) \[return undefined|\[throw new Error.* → return|\[!tuple → false/,
    'It matters only for a config with no thread, or a file that changes under list().',
  ],
  [
    /versions\.length (\[> → (<|!==)|> \[0 → 1)|versions\) : \[1|channel \[=== → [<>]=\] TASKS/,
    "It concerns the framework's older format, beyond what its own suite tries.",
  ],
  [/(Parts|Protocol)\['\[/, 'It changes only a type.'],
];

/** For each chapter, the mutants that keep every rule of its contract, and so have to get 100. */
const TILL: Reasons = [
  [/→ String\((?!tubs|pence|db|value|request)/, 'The value is a string already.'],
  [
    /^(?!expectWhole).*→ String\((tubs|pence)\)/,
    'An INTEGER column turns it back into the number.',
  ],
  [/super\(\[message → 0|expectWhole\('\[/, "An error's message is not part of the contract."],
  [/from: \[/, "The store goes by a migration's place in the list."],
  [
    /\[(super\(message|this\.code =|this\.store =|db\.prepare\('INSERT INTO sales).* → try/,
    'It hides an error that cannot arise, or that a foreign key repeats.',
  ],
  [/^ticket /, "It changes only a new file's daybook, which is empty."],
  [
    /^(?!ticket ).*\[( NOT NULL| STRICT| CHECK \(tubs >= 0\)|>= 0|TEXT|INTEGER) → (|>= -1|ANY|REAL)\]|refund_id TEXT\[ PRIMARY/,
    'It loosens a constraint that the code keeps anyway, or a type that JavaScript reads alike.',
  ],
  [/(request|writes, place) \[TEXT → TEXT COLLATE/, 'SQL never compares that column.'],
  [/INSERT OR (IGNORE|REPLACE)/, 'No row has that key, or ON CONFLICT deals with it.'],
  [
    /changes \[=== → <=|length \[> → !==|size \[=== → >=/,
    'The two operators agree on every value that can get there.',
  ],
  [
    /\['\[(receive|move|sell|refund) → other/,
    'The kind of write gets another name, which is still its own.',
  ],
  [/Sale\['\[lines/, 'It changes only a type.'],
];

export const HARMLESS: Record<number, Reasons> = {
  1: STATE_STORE,
  2: RUN_STORE,
  3: SNAPSHOT_STORE,
  4: CHECKPOINTER,
  5: TILL,
};
