/** Errors that say more about their cause than any check's own hint can. */
const KNOWN_MISTAKES: [RegExp, string][] = [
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
    'Your code made something that the file already had. It has to cope with a file that has been here before.',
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
    'The store took a transaction to be open. Does every way out of the last one, a failed COMMIT too, end in COMMIT or ROLLBACK? Ask this.db.inTransaction, not a flag of your own.',
  ],
  [/(few|many) parameter values/, 'The statement needs one value for each question mark.'],
  [
    /does not return data/,
    'get() and all() are for statements that return rows. Use run() for the others.',
  ],
];

export function adviceFor(errorText: string): string | undefined {
  return KNOWN_MISTAKES.find(([pattern]) => pattern.test(errorText))?.[1];
}
