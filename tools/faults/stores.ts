// The stores that a learner's tests are run on. Each is the supplied GiftCards, with a few edits.

type Edit = [find: string, replacement: string];

export interface Variant {
  about: string;
  edits: Edit[];
}

const OPEN = 'this.db.exec(TABLES);';
const RECORD = 'this.db.prepare(ADD_SPEND).run(id, name, pence);';
const CHARGE = 'this.db.prepare(CHARGE).run(pence, name);';
const TRANSACTION = 'return this.db.transaction(work).immediate();';

const CHARGE_FIRST: Edit[] = [
  [CHARGE, ''],
  [RECORD, CHARGE + RECORD],
];
const NO_TRANSACTION: Edit = [TRANSACTION, 'return work();'];
// Inside this transaction, the driver's own transactions commit nothing.
const LEFT_OPEN: Edit = [OPEN, `${OPEN} this.db.exec('BEGIN');`];

/** Between them, they differ in all that the contract leaves free. */
export const RIGHT: Variant[] = [
  { about: 'The supplied store', edits: [] },
  {
    about: 'One with other messages, no WAL, and its rows and writes in another order',
    edits: [
      ['That name has a card.', 'Already issued'],
      ['Too little is left.', 'Insufficient funds'],
      ['= WAL', '= DELETE'],
      ['ORDER BY name', 'ORDER BY name DESC'],
      ['name TEXT PRIMARY KEY', 'name TEXT PRIMARY KEY DESC'],
      ['id TEXT PRIMARY KEY', 'id TEXT PRIMARY KEY DESC'],
      ['NOT NULL) STRICT', 'NOT NULL) STRICT, WITHOUT ROWID'],
      ['INTEGER) STRICT', 'INTEGER) STRICT, WITHOUT ROWID'],
      ...CHARGE_FIRST,
    ],
  },
  {
    about: 'One with further columns and tables, that lists its oldest card first',
    edits: [
      ['cards (name TEXT', "cards (design TEXT DEFAULT 'cone', name TEXT"],
      ['spends (id TEXT', "spends (place TEXT DEFAULT 'shop', id TEXT"],
      [OPEN, `${OPEN} this.db.exec('CREATE TABLE IF NOT EXISTS designs (design TEXT)');`],
      ['ORDER BY name', 'ORDER BY rowid'],
    ],
  },
];

/** Each has one fault, and names the rule of docs/faults.md that it breaks. */
export const FAULTY: Record<string, Variant> = {
  'never-commits': { about: 'Never commits (rule 1)', edits: [LEFT_OPEN] },
  'commits-at-close': {
    about: 'Commits only when it is closed (rule 1)',
    edits: [
      LEFT_OPEN,
      ['this.db.close();', "if (this.db.open) this.db.exec('COMMIT'); this.db.close();"],
    ],
  },
  'pasted-sql': {
    about: "Pastes a new card's name into its SQL (rule 2)",
    edits: [
      ['(ADD_CARD).run(name, pence)', "(ADD_CARD.replace('?', () => `'${name}'`)).run(pence)"],
    ],
  },
  'replaces-card': {
    about: 'Refuses a second card, but has already stored it (rule 3)',
    edits: [
      [
        'if (changes === 0)',
        `this.db.prepare('UPDATE cards SET pence = ? WHERE name = ?').run(pence, name);
        if (changes === 0)`,
      ],
    ],
  },
  'charges-all': {
    about: 'Takes a spend off every card (rule 4)',
    edits: [
      ['- ? WHERE name = ?', '- ?'],
      ['.run(pence, name)', '.run(pence)'],
    ],
  },
  'ids-in-memory': {
    about: 'Remembers the ids of spends in a variable (rule 6)',
    edits: [
      ['private readonly db', 'private readonly seen = new Set(); private readonly db'],
      ["this.db.prepare('SELECT id FROM spends WHERE id = ?').get(id)", 'this.seen.has(id)'],
      ['INSERT INTO spends', 'INSERT OR REPLACE INTO spends'],
      [CHARGE, `${CHARGE} this.seen.add(id);`],
    ],
  },
  'hides-errors': {
    about: "Says 'spent' when a write has failed (rule 7)",
    edits: [
      [
        TRANSACTION,
        `try { ${TRANSACTION} } catch (error) {
          if (error instanceof CardError) throw error;
          return 'spent';
        }`,
      ],
    ],
  },
  'torn-record': {
    about: 'Records a spend, then charges, with no transaction (rule 8)',
    edits: [NO_TRANSACTION],
  },
  'torn-charge': {
    about: 'Charges, then records the spend, with no transaction (rule 8)',
    edits: [NO_TRANSACTION, ...CHARGE_FIRST],
  },
  'keeps-lock': {
    about: 'Keeps the write lock after refusing a spend (rule 9)',
    edits: [
      [
        TRANSACTION,
        `this.db.exec('BEGIN IMMEDIATE');
        try { const outcome = work(); this.db.exec('COMMIT'); return outcome; } catch (error) {
          if (!(error instanceof CardError)) this.db.exec('ROLLBACK');
          throw error;
        }`,
      ],
    ],
  },
};

/** Throws when an edit no longer fits, so a change to the supplied store can't quietly mend a fault. */
export function sourceOf({ edits }: Variant, supplied: string): string {
  return edits.reduce((source, [find, replacement]) => {
    const parts = source.split(find);
    if (parts.length !== 2) throw new Error(`The supplied store should have this once: ${find}`);
    return parts.join(replacement);
  }, supplied);
}
