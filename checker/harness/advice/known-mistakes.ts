// Errors that say what caused them. `$1` stands for what the pattern's first group matched, and
// advice that ends in " …" goes on to say what the check needs.
import type { KnownMistake } from '../assignment.ts';

const IMPORT =
  "Database is the default export of better-sqlite3, so the import has no braces and no star: import Database from 'better-sqlite3'.";

const NO_TABLE =
  'The file has no table $1. Either no CREATE TABLE for it has been run, or its name is spelt another way.';

const NO_PARENT_TABLE: KnownMistake = [
  /no such table: main\.(\w+)/,
  'A REFERENCES, a trigger or an index in your SQL names the table $1, and the file has none of that name.',
];
const BY_A_TRIGGER: KnownMistake = [
  /SQLITE_CONSTRAINT_TRIGGER/,
  'One of your triggers refused a write that the contract allows. Look at which statement it is for, and at its WHEN: the row that is being added is NEW, as in NEW.event_id.',
];

const IN_TYPESCRIPT: KnownMistake[] = [
  [/Not built yet/, 'This is still the starter. Replace that line with your own code.'],
  [/(Database|better_sqlite3\w*(\.\w+)?) is not a constructor/, IMPORT],
  [/: Database is not defined/, `Database is used, and never imported. ${IMPORT}`],
  [
    /: db is not defined/,
    'There is no variable db on that line. In the class, the connection is this.db.',
  ],
  [/exercise is not defined/, 'That line belongs to the notebook. Delete it from this file.'],
  [
    /ReferenceError: (\w+) is not defined/,
    'The name $1 means nothing on that line. It is misspelt, not declared or not imported.',
  ],
  [/Cannot access '(\w+)' before init/, '$1 is used before the line that declares it has run.'],
  [
    /inTransaction is not a function/,
    'inTransaction is a property, and not a method. Write it with no brackets after it.',
  ],
  [
    /db\.(prepare|exec) is not a function/,
    'What this function was given as db is not a connection. Look at the order of the arguments where it is called.',
  ],
  [
    /db\d*\.(run|get|all|query|execute) is not a function/,
    'A connection has no $1(). Make a statement with db.prepare(sql), and call run(), get() or all() on that.',
  ],
  [
    /\.exec\(\.\.\.\)\.(\w+) is not a function/,
    'exec() runs SQL and gives back no statement. To call $1(), use prepare().',
  ],
  [
    /of undefined \(reading '(pragma|prepare|exec|inTransaction)'\)/,
    'The connection is undefined on that line. It was not kept or not passed on, or it is used before it has been opened.',
  ],
  [
    /of (undefined|null) \(reading '(\w+)'\)/,
    'The value in front of .$2 is $1 on that line. Find where it comes from: get() gives undefined when no row matches, and so does a function with no return.',
  ],
  [
    /: (\S+) is not (a function|iterable)/,
    'On that line, $1 is not $2. Print the value there, and compare its kind with the one that you expect.',
  ],
  [
    /"undefined" is not valid JSON/,
    'JSON.parse() was given undefined. Either get() found no row, which it reports as undefined and never as null, or the field is not there: it has another name in the SELECT, or the "row" is the list that all() gives.',
  ],
  [
    /"\[object Object\]" is not valid JSON/,
    'JSON.parse() takes JSON text, and was given an object: a whole row, or a value that was never made into text.',
  ],
  [
    /is not valid JSON|in JSON at position|end of JSON input/,
    'JSON.parse() was given text that is not JSON. Either it was stored without JSON.stringify(), or it is from another column: in a SELECT, a missing comma gives one column the name of the next.',
  ],
];

const IN_THE_DRIVER: KnownMistake[] = [
  [
    /Expected first argument to be a string/,
    'What was passed as SQL on that line is not a string.',
  ],
  [/more than one statement/, 'prepare() takes one statement. To run several, use exec().'],
  [
    /does not return data/,
    'get(), all() and pluck() are for statements that return rows. Use run() for the others.',
  ],
  [
    /Too few parameter values/,
    'The statement got fewer values than it has question marks. A plain object does not count as one: pass its fields one by one, or JSON.stringify it if the column holds JSON.',
  ],
  [
    /Too many parameter values/,
    'The statement got more values than it has question marks. A ? inside quotes is only text, and an array counts as one value for each of its items.',
  ],
  [
    /Missing named parameter/,
    'The statement has named parameters, and needs an object with a field of the same name for each.',
  ],
  [
    /can only bind/,
    'One of the values is of a kind that SQLite cannot store, such as a boolean or an object. Turn it into a number, or into JSON text.',
  ],
  [
    /connection is not open/,
    'The connection had already been closed. Only close() should close it.',
  ],
  [
    /connection is busy executing a query/,
    'An iterate() was still open, and the connection can do no other writing until it ends. Fetch the rows with all() before you hand any of them out.',
  ],
];

const IN_SQL: KnownMistake[] = [
  NO_PARENT_TABLE,
  [/no such table: (\w+)/, NO_TABLE],
  [
    /no such column: "[^]*string literal/,
    'In SQL, double quotes make a name, so this text was read as a column. Put a ? in the statement, and pass the text as a parameter.',
  ],
  [
    /(?:no such column:|has no column named) ([\w.]+)/,
    'SQLite took $1 for a column, and the table has none of that name. If it is a column, compare it with your CREATE TABLE. If it is a value, pass it as a parameter.',
  ],
  [
    /already exists|duplicate column name/,
    'Your code made something that the file already had. Run only the migrations that are due, or say IF NOT EXISTS.',
  ],
  [
    /more than one primary key/,
    'A table has one primary key. For a key of two columns, write PRIMARY KEY (a, b) once, after the columns.',
  ],
  [
    /(unknown|missing) datatype for ([\w.]+)/,
    'In a STRICT table, the type of $2 has to be INTEGER, REAL, TEXT, BLOB or ANY.',
  ],
  [/(\d+) values for (\d+) columns/, 'The INSERT names $2 columns, and gives $1 values.'],
  [
    /has (\d+) columns but (\d+) values/,
    'The table has $1 columns, and the INSERT gives $2 values. Name the columns that you mean.',
  ],
  [
    /ON CONFLICT clause does not match/,
    "ON CONFLICT has to name exactly the table's primary key. Look at your CREATE TABLE: either it has no PRIMARY KEY yet, or its key is other columns.",
  ],
  [
    /Cannot add a NOT NULL column/,
    'The rows that are there already need a value for the new column. Give it a DEFAULT.',
  ],
  [
    /near "CREATE": syntax error/,
    'The statement before this CREATE has not ended. It needs its closing bracket and a semicolon.',
  ],
  [
    /near "REPLACE": syntax error/i,
    'SQLite did not expect REPLACE there. A trigger watches only INSERT, UPDATE or DELETE, and INSERT OR REPLACE is an INSERT.',
  ],
  [
    /near "\)": syntax error/,
    'SQLite expected more before a closing bracket. SQL allows no comma after the last item of a list.',
  ],
  [
    /near "\*": syntax error/,
    'SQLite did not expect a * there. It stands for the columns in a SELECT, and a DELETE takes none: DELETE FROM a table.',
  ],
  [
    /near "(FROM|WHERE|ORDER|LIMIT)": syntax error/i,
    'SQLite did not expect $1 there. Either a comma or a word before it is left dangling, or it is out of order: FROM, WHERE, ORDER BY, and LIMIT last.',
  ],
  [/near "&": syntax error/, 'SQL has no &&. Its word is AND.'],
  [
    /near "\?": syntax error/,
    'SQLite did not expect a ? there. A ? can stand only for a value, and never for the name of a table or a column.',
  ],
  [
    /(?:near|token:) ("[^]*")/,
    'SQLite could not read the statement at $1. A word there, or just before it, is misspelt, missing or written twice.',
  ],
  [
    /incomplete input/,
    'The SQL ends in the middle of a statement. A closing bracket, or the END of a trigger, is missing.',
  ],
  [
    /cannot rollback - no transaction/,
    'ROLLBACK ran when no transaction was open, so it failed, and hid the first error. Ask db.inTransaction first.',
  ],
  [
    /cannot commit - no transaction/,
    'COMMIT ran when no transaction was open. Either no BEGIN came before it, or the transaction had already ended.',
  ],
  [/transaction within a transaction/, 'BEGIN ran while a transaction was open. …'],
];

const IN_THE_TABLES: KnownMistake[] = [
  [
    BY_A_TRIGGER[0],
    'A trigger refused this write. Either the write is one that the table forbids, or the trigger takes in too much. It has to run BEFORE the write, and its WHEN has to ask about the row that is being added, as NEW.event_id.',
  ],
  [
    /UNIQUE constraint failed: ([\w., ]+\w)/,
    'The INSERT met a row that already has the same $1. If that row may rightly be there, look for it first, or say what to do ON CONFLICT. If not, the key is the wrong one.',
  ],
  [
    /NOT NULL constraint failed: (\S+)/,
    'The statement gave $1 no value. Either the column is left out of the INSERT and has no DEFAULT, or what was passed for it is undefined, null or NaN.',
  ],
  [
    /cannot store (\w+) value in (\w+) column (\S+)/,
    'The column $3 is $2, and was given $1. Check the kind of that value, and that the values are in the order of the question marks.',
  ],
  [
    /datatype mismatch/,
    'SQLite needed a whole number, as LIMIT does, and was given something else. Check that the values are in the order of the question marks.',
  ],
  [
    /FOREIGN KEY constraint failed/,
    'A row refers to one that is not there. Check the id that it was given, and that the other row is written first and is not deleted.',
  ],
  [
    /CHECK constraint failed: (.*) \[/,
    'The table refused the row, as it does not satisfy $1. Either that CHECK or the value is not what you meant.',
  ],
];

/** The contract's tables accept all that the observer writes, so these errors come from the learner's tables. */
const MET_BY_THE_OBSERVER: KnownMistake[] = [
  NO_PARENT_TABLE,
  BY_A_TRIGGER,
  [
    /UNIQUE constraint failed: (.*) \[/,
    'Your table takes $1 for its whole key, so it refused two rows that it has to tell apart. Look at its PRIMARY KEY, and at any UNIQUE.',
  ],
  [/no such table: (\w+)/, NO_TABLE],
  [
    /(?:no such column:|has no column named) ([\w.]+)/,
    'Your table has no column $1. Either your CREATE TABLE or a migration leaves it out, or it is spelt another way.',
  ],
  [/CHECK constraint failed: (.*) \[/, 'Your CHECK ($1) refused a value that the contract allows.'],
  [
    /NOT NULL constraint failed: (\S+)/,
    'Your table insists on a value for $1, where the contract needs none. It lacks a DEFAULT, or should allow NULL.',
  ],
  [
    /cannot store (\w+) value in (\w+) column (\S+)/,
    "Your table makes $3 $2, and the contract's values are $1.",
  ],
  [
    /foreign key mismatch/i,
    "A REFERENCES in your tables does not name the other table's primary key.",
  ],
];

function firstMatch(text: string, mistakes: KnownMistake[]): string | undefined {
  for (const [pattern, advice] of mistakes) {
    const match = pattern.exec(text);
    if (match) return advice.replace(/\$(\d)/g, (_, group) => match[Number(group)] ?? '');
  }
  return undefined;
}

export function knownMistakeIn(error: string, own: KnownMistake[] = []): string | undefined {
  return firstMatch(error, [
    ...own,
    ...IN_TYPESCRIPT,
    ...IN_THE_DRIVER,
    ...IN_SQL,
    ...IN_THE_TABLES,
  ]);
}

export function ownRefusalIn(error: string): string | undefined {
  const advice =
    'Your code refused, with $1, a call that it had to accept. Look at the condition that leads to that throw, and at the values that it tests. …';
  return firstMatch(error, [[/\[(?!SQLITE_|ERR_)([A-Z]+_[A-Z_]+|UNSAVEABLE)\]$/, advice]]);
}

export function fromObserversError(error: string): string {
  const advice = firstMatch(error, MET_BY_THE_OBSERVER);
  return (
    advice ??
    'Your tables refused a statement that they have to accept. The error says what objected.'
  );
}
