import type { WrongStore } from '../../edits.ts';

const CLASS = 'export class StateStore {';
const CLOSE = 'this.db.close();';
const WAL = "this.db.pragma('journal_mode = WAL');";
const FULL = "this.db.pragma('synchronous = FULL');";
const FOREIGN_KEYS = "this.db.pragma('foreign_keys = ON');";

export const opening: WrongStore[] = [
  {
    name: 'path-ignored',
    rule: 'O1',
    band: 'harmful',
    defect: 'The store opens an in-memory database whatever the path.',
    edits: [['new Database(path,', "new Database(':memory:',"]],
  },
  {
    name: 'file-must-exist',
    rule: 'O1',
    band: 'unguarded',
    defect: 'The constructor opens an existing file but will not create one.',
    edits: [['{ timeout:', '{ fileMustExist: true, timeout:']],
  },
  {
    name: 'connection-pooled-by-path',
    rule: 'O1',
    band: 'slight',
    defect: 'Stores on one path share a connection, which the last of them closes.',
    edits: [
      [CLASS, `const pool = new Map();\n${CLASS}`],
      ['this.db = new Database(', 'this.db = pool.get(path)?.db ?? new Database('],
      [
        FOREIGN_KEYS,
        `${FOREIGN_KEYS}
        if (!pool.has(path)) pool.set(path, { db: this.db, users: new Set() });
        pool.get(path).users.add(this);`,
      ],
      [
        CLOSE,
        `const entry = pool.get(this.db.name);
        if (!entry?.users.delete(this)) return;
        if (entry.users.size === 0) {
          pool.delete(this.db.name);
          this.db.close();
        }
        this.db = new Database(':memory:').close();`,
      ],
    ],
  },

  {
    name: 'close-only-sets-a-flag',
    rule: 'O2',
    band: 'slight',
    defect: 'close() makes the methods throw but leaves the connection open.',
    edits: [
      [CLOSE, 'this.closed = true;'],
      [
        '=> T): T {\n    if',
        "=> T): T {\nif (this.closed) throw new Error('the store is closed');\nif",
      ],
      [
        'const listStock =',
        "if (this.closed) throw new Error('the store is closed');\nconst listStock =",
      ],
    ],
  },
  {
    name: 'second-close-throws',
    rule: 'O2',
    band: 'slight',
    defect: 'close() runs a checkpoint first, which throws once the connection is closed.',
    edits: [[CLOSE, `this.db.pragma('wal_checkpoint(PASSIVE)');\n${CLOSE}`]],
  },
  {
    name: 'close-closes-siblings',
    rule: 'O2',
    band: 'slight',
    defect: 'close() closes every connection that a store has opened on the same path.',
    edits: [
      [CLASS, `const connections = new Set();\n${CLASS}`],
      [WAL, `connections.add(this.db);\n${WAL}`],
      [
        CLOSE,
        `if (!this.db.open) return;
        for (const db of connections) if (db.name === this.db.name) db.close();`,
      ],
    ],
  },
  {
    name: 'closed-store-reads-empty',
    rule: 'O2',
    band: 'slight',
    defect: 'readStock() on a closed store returns an empty list instead of throwing.',
    edits: [['const listStock =', 'if (!this.db.open) return [];\nconst listStock =']],
  },
  {
    name: 'closed-store-initializes',
    rule: 'O2',
    band: 'slight',
    defect: 'initialize() returns quietly on a closed store.',
    edits: [['initialize(): void {', 'initialize(): void {\nif (!this.db.open) return;']],
  },

  {
    name: 'synchronous-normal',
    rule: 'O3',
    band: 'harmful',
    defect: 'synchronous is NORMAL, so a power cut can undo a commit.',
    edits: [['synchronous = FULL', 'synchronous = NORMAL']],
  },
  {
    name: 'synchronous-set-only-on-switch-to-wal',
    rule: 'O3',
    band: 'harmful',
    defect:
      'synchronous is taken for a setting of the file, and skipped when it is already in WAL mode.',
    edits: [
      [WAL, `if (this.db.pragma('journal_mode', { simple: true }) !== 'wal') {\n${WAL}`],
      [FULL, `${FULL}\n}`],
    ],
  },
  {
    name: 'journal-in-memory',
    rule: 'O3',
    band: 'harmful',
    defect: 'The rollback journal is kept in memory.',
    edits: [['journal_mode = WAL', 'journal_mode = MEMORY']],
  },
  {
    name: 'foreign-keys-off',
    rule: 'O3',
    band: 'slight',
    defect: 'Foreign keys are switched off.',
    edits: [['foreign_keys = ON', 'foreign_keys = OFF']],
  },
  {
    name: 'failed-migration-leaves-foreign-keys-off',
    rule: 'O3',
    band: 'slight',
    defect: 'migrate switches foreign keys off for its steps, and back on only when it succeeds.',
    edits: [
      ['// The version is read', "this.db.pragma('foreign_keys = OFF');\n// The version is read"],
      ['migrations.length);\n    });', `migrations.length);\n});\n${FOREIGN_KEYS}`],
    ],
  },
  {
    name: 'extension-added',
    rule: 'O1',
    band: 'slight',
    defect: 'A path with no extension gets ".db" added.',
    edits: [['new Database(path,', 'new Database(/\\.\\w+$/.test(path) ? path : `${path}.db`,']],
  },
];
