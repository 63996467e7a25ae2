import type { Answers } from './answer.ts';

const FUNCTION = /^async function addFavourite.*\n\}\n/s;

/** Right for one call at a time. */
const ADD_NOW = `
  async function addNow(store, customer, flavour) {
    const old = store.read((db) => db.prepare('SELECT * FROM favourites WHERE customer = ?').get(customer));
    const { type, bytes } = await serialize(new Set(old && (await deserialize(old))).add(flavour));
    const sql = 'INSERT OR REPLACE INTO favourites VALUES (?, ?, ?)';
    store.immediate((db) => db.prepare(sql).run(customer, type, bytes));
  }`;

const queued = (body: string): string => `${ADD_NOW}
  let last = Promise.resolve();
  function addFavourite(...args) {
    const mine = last.then(() => addNow(...args));
    ${body}
  }\n`;

const optimistic = (isUnchanged: string): string => `
  async function addFavourite(store, customer, flavour) {
    const find = (db) => db.prepare('SELECT * FROM favourites WHERE customer = ?').get(customer);
    const old = store.read(find);
    const { type, bytes } = await serialize(new Set(old && (await deserialize(old))).add(flavour));
    const isSaved = store.immediate((db) => {
      const now = find(db);
      const sql = 'INSERT OR REPLACE INTO favourites VALUES (?, ?, ?)';
      return (${isUnchanged}) && db.prepare(sql).run(customer, type, bytes);
    });
    if (!isSaved) await addFavourite(store, customer, flavour);
  }\n`;

export const UNIT_E: Answers = {
  checkpointRow: {
    file: 'checkpointer.ts',
    wrong: [
      [
        'keeps the old row',
        'REPLACE INTO checkpoints',
        'IGNORE INTO checkpoints',
        "this call's parent_id, bytes",
      ],
      [
        'expects a new key',
        'OR REPLACE INTO checkpoints',
        'INTO checkpoints',
        'should not have thrown',
      ],
      ['forgets the thread', 'touch(db, thread);', '', 'no row in threads'],
      [
        'keeps the old time',
        'UPDATE SET touched_at = excluded.touched_at',
        'NOTHING',
        'is not now',
      ],
      ['awaits in a transaction', 'immediate((db)', 'immediate(async (db)', "can't await"],
      ['returns nothing', 'return saved;', '', 'should return saved'],
    ],
    right: [['stores no values yet', 'if (value) addValue', 'if (false) addValue']],
  },
  noLostFavourite: {
    wrong: [
      [
        'loads, awaits and saves',
        FUNCTION,
        `${ADD_NOW} const addFavourite = addNow;\n`,
        'overlapped',
      ],
      ['does not look again at a row', ' AND bytes = ?', ' AND ? IS NOT NULL', 'overlapped'],
      ['does not look again for a new customer', 'OR IGNORE', 'OR REPLACE', 'overlapped'],
      ['takes a new customer for granted', 'OR IGNORE', '', 'had a row already'],
      ['does not try again', 'if (changes === 1) ', '', 'overlapped'],
      ['always tries again', 'changes === 1', 'changes === 2', 'is never true'],
      [
        'compares two Buffers with ===',
        FUNCTION,
        optimistic('now?.bytes === old?.bytes'),
        'is never true',
      ],
      ['stores a list', 'flavours.add(flavour)', '[...flavours, flavour]', 'not a Set'],
      [
        'forgets the old flavours',
        'flavours.add(flavour)',
        'new Set([flavour])',
        'the old flavour',
      ],
      ['awaits in a transaction', 'immediate((db)', 'immediate(async (db)', "can't await"],
      [
        'has a queue that a failure blocks',
        FUNCTION,
        queued('return (last = mine);'),
        'made the next fail',
      ],
      [
        'hides a failure',
        FUNCTION,
        queued('return (last = mine.catch(() => {}));'),
        'was not told',
      ],
      [
        'resolves before it saves',
        FUNCTION,
        queued('last = mine.catch(() => {});'),
        'By the time the call resolves',
      ],
      [
        'remembers the sets',
        FUNCTION,
        `const sets = new Map();
        async function addFavourite(store, customer, flavour) {
          sets.set(customer, new Set(sets.get(customer)).add(flavour));
          const { type, bytes } = await serialize(sets.get(customer));
          const sql = 'INSERT OR REPLACE INTO favourites VALUES (?, ?, ?)';
          store.immediate((db) => db.prepare(sql).run(customer, type, bytes));
        }\n`,
        'another program',
      ],
    ],
    right: [
      ['queues the calls', FUNCTION, queued('last = mine.catch(() => {}); return mine;')],
      ['compares the bytes', FUNCTION, optimistic('old ? now.bytes.equals(old.bytes) : !now')],
    ],
  },
};
