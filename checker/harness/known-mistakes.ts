import type { KnownMistake } from './check.ts';

const KNOWN_MISTAKES: KnownMistake[] = [
  [/Not built yet/, 'This is still the starter. Replace that line with your own code.'],
  [
    /no such table/,
    'That table is not in the file. Does your code create it first, under that exact name?',
  ],
  [
    /no such column|has no column named/,
    "Compare the column's name with the one in your CREATE TABLE. Text belongs in a parameter, not in quotes.",
  ],
  [
    /already exists|duplicate column name/,
    'Your code made something that the file already had. The shop opens every morning: say IF NOT EXISTS, or run only the steps that are due.',
  ],
  [/near "CREATE": syntax error/, 'Is there a semicolon after the statement before this CREATE?'],
  [/: db is not defined/, 'In the class, the connection is this.db.'],
  [
    /db\.(prepare|exec) is not a function/,
    'What this function was given as db is not a connection. Look at the line that calls it: does db come first?',
  ],
  [
    /of undefined \(reading '(pragma|prepare|exec)'\)/,
    'The connection was used before it was opened. Is this line above new Database()?',
  ],
  [/exercise is not defined/, 'That line belongs to the notebook. Delete it from this file.'],
  [/ReferenceError/, 'That name means nothing on that line. Did you call it something else?'],
  [
    /Expected first argument to be a string/,
    'The SQL was undefined. Is a const used above the line that declares it?',
  ],
  [
    /syntax error|unrecognized token|incomplete input/,
    'SQLite could not read that statement. Look at the word it names, and at what comes just before. If a value was pasted into the SQL, pass it as a parameter instead.',
  ],
  [
    /cannot rollback - no transaction/,
    'The transaction had already ended, so ROLLBACK failed and hid the first error. Ask db.inTransaction first.',
  ],
  [
    /transaction within a transaction/,
    'BEGIN ran while a transaction was open. If this call is nested in another, refuse it first, with NESTED_TRANSACTION. If not, an earlier one was left unfinished.',
  ],
  [
    /\[NESTED_TRANSACTION\]/,
    'The store took a transaction to be open. The guard should ask this.db.inTransaction, above BEGIN. If it does, an earlier call was left without its COMMIT or ROLLBACK.',
  ],
  [
    /(few|many) parameter values/,
    'The statement needs one value for each question mark. An object is not a value: JSON.stringify it.',
  ],
  [
    /does not return data/,
    'get() and all() are for statements that return rows. Use run() for the others.',
  ],
];

export function adviceFor(errorText: string, own: KnownMistake[] = []): string | undefined {
  return [...own, ...KNOWN_MISTAKES].find(([pattern]) => pattern.test(errorText))?.[1];
}
