// A transaction outlives the cell that began it, and so does its lock. When a cell fails, this says
// which connection has one open, and rolls back those that no cell can reach.
const Database = require('better-sqlite3');

/** @typedef {import('better-sqlite3').Database} Connection */

/** @type {Set<WeakRef<Connection>>} */
const references = new Set();
const seen = new WeakSet();

/** Notes each connection when it is first used, however it was opened. */
function watchConnections() {
  for (const method of ['exec', 'prepare', 'pragma', 'transaction']) {
    const original = Reflect.get(Database.prototype, method);
    /** @this {Connection} @param {unknown[]} args */
    function noting(...args) {
      if (!seen.has(this)) references.add(new WeakRef(this));
      seen.add(this);
      return original.apply(this, args);
    }
    Reflect.set(Database.prototype, method, noting);
  }
}

/** Those that have been used since the last `forgetClosedConnections`, or were open then. */
const connections = () => [...references].flatMap((reference) => reference.deref() ?? []);

function forgetClosedConnections() {
  for (const reference of references) if (!reference.deref()?.open) references.delete(reference);
}

/**
 * @param {string} errors @param {Record<string, unknown>} variables Those of all the cells.
 * @param {Connection[]} earlier The connections from before this cell.
 */
function settleTransactions(errors, variables, earlier) {
  const all = connections();
  const isSecondBegin = errors.includes('cannot start a transaction within a transaction');
  const isLocked = errors.includes('database is locked');
  /** A cell that fails loses its variables. @param {Connection} db */
  const nameOf = (db) =>
    earlier.includes(db)
      ? Object.keys(variables).find((name) => variables[name] === db)
      : undefined;
  /** @param {Connection} db */
  const mayBeToBlame = (db) =>
    isSecondBegin || (isLocked && all.some((other) => other !== db && other.name === db.name));

  const open = all.filter((db) => db.inTransaction);
  const suspects = open.filter(mayBeToBlame);
  const lost = open.filter((db) => !nameOf(db) && (suspects.includes(db) || !earlier.includes(db)));
  const advice = [];
  if (isSecondBegin) {
    advice.push(
      'A connection has one transaction at a time. End each BEGIN with COMMIT or ROLLBACK before the next.',
    );
  } else if (suspects.length > 0) {
    advice.push('One connection writes at a time. It keeps the lock until its COMMIT or ROLLBACK.');
  }
  for (const name of suspects.flatMap((db) => nameOf(db) ?? [])) {
    advice.push(
      `${name} has a transaction open. Run ${name}.exec('ROLLBACK') in a new cell, and then run this one again.`,
    );
  }
  lost.forEach((db) => db.unsafeMode().exec('ROLLBACK').unsafeMode(false)); // Even in mid-query.
  if (lost.some((db) => earlier.includes(db))) {
    advice.push(
      'An earlier run of a cell left a transaction open. It has been rolled back, so run this cell again.',
    );
  } else if (lost.length > 0) {
    advice.push(
      'This cell left a transaction open. It has been rolled back, so you can correct the cell and run it again.',
    );
  }
  return advice;
}

module.exports = { connections, forgetClosedConnections, settleTransactions, watchConnections };
