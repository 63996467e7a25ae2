import type { WrongStore } from '../../edits.ts';

const FIELD = 'private readonly store: Store;';
const FIND = 'const found = this.store.immediate((db) => {';
const FOUND = 'return found && this.toTuple(found);';
const SAVE = 'const isSaved = this.store.immediate((db) => {';

/** Rules Z1 to Z3. */
export const interruption: WrongStore[] = [
  {
    name: 'each-write-committed-alone',
    rule: 'Z1',
    band: 'harmful',
    defect: "Each write has its own transaction, so a crash leaves part of a task's result.",
    edits: [
      [
        'for (const row of rows) addWrite(db, row);\n    });',
        '});\nfor (const row of rows) this.store.immediate((db) => addWrite(db, row));',
      ],
    ],
  },
  {
    name: 'values-committed-after-the-row',
    rule: 'Z1',
    band: 'harmful',
    defect: "A checkpoint's row is committed before its values, so a crash leaves it without them.",
    edits: [
      ['addCheckpoint(db, row, values);', 'addCheckpoint(db, row, []);'],
      [
        'if (!isSaved) {',
        'if (isSaved) this.store.immediate((db) => addCheckpoint(db, row, values));\nelse {',
      ],
    ],
  },
  {
    name: 'failed-put-stays-visible',
    rule: 'Z2',
    band: 'slight',
    defect:
      'A checkpoint is readable from memory while it is being put, and stays there if the put fails.',
    edits: [
      [FIELD, `${FIELD}\nprivate readonly unsaved = new Map<string, CheckpointTuple>();`],
      [
        SAVE,
        `const key = JSON.stringify([thread, ns]);
        this.unsaved.set(key, { config: configFor(row), checkpoint, metadata, pendingWrites: [] });
        ${SAVE}`,
      ],
      ['return configFor(row);', 'this.unsaved.delete(key);\nreturn configFor(row);'],
      [
        FIND,
        `const unsaved = this.unsaved.get(JSON.stringify([place.thread, place.ns]));
        if (unsaved && (!place.id || place.id === unsaved.checkpoint.id)) return unsaved;
        ${FIND}`,
      ],
    ],
  },
  {
    name: 'failed-value-read-taken-for-empty',
    rule: 'Z2',
    band: 'harmful',
    defect: "If the read of a channel's value fails, the tuple comes back without that channel.",
    edits: [
      [
        'findValue.get(row.thread, row.ns, channel, String(version)) ?? []',
        `{
          try {
            return findValue.get(row.thread, row.ns, channel, String(version)) ?? [];
          } catch {
            return [];
          }
        }`,
      ],
    ],
  },
  {
    name: 'read-in-two-transactions',
    rule: 'Z3',
    band: 'slight',
    defect:
      "A checkpoint's row and its values are read in two transactions, so a deletion between them leaves holes.",
    edits: [
      ['return row && partsOf(db, row);', 'return row;'],
      [FOUND, 'return found && this.toTuple(this.store.immediate((db) => partsOf(db, found)));'],
    ],
  },
  {
    name: 'parent-checked-before-the-lock',
    rule: 'Z3',
    band: 'harmful',
    defect:
      'A put looks for its parent in one transaction and saves in the next, so a deletion between them leaves holes.',
    edits: [
      [SAVE, `const isOrphan = this.store.immediate((db) => hasLostParent(db, row));\n${SAVE}`],
      ['if (hasLostParent(db, row))', 'if (isOrphan)'],
    ],
  },
  {
    name: 'sweep-skips-a-failure',
    rule: 'Z2',
    band: 'harmful',
    defect: 'A sweep carries on past a failed DELETE, and commits half a thread.',
    edits: [['    removeThread(db, thread);\n', 'try { removeThread(db, thread); } catch {}\n']],
  },
  {
    name: 'failed-vacuum-hidden',
    rule: 'Z2',
    band: 'slight',
    defect: 'A sweep reports a success after its vacuum has failed.',
    edits: [["if (vacuum) db.exec('VACUUM');", "try { if (vacuum) db.exec('VACUUM'); } catch {}"]],
  },
  {
    name: 'failed-rescue-hidden',
    rule: 'Z2',
    band: 'harmful',
    defect: 'A put whose thread was swept resolves though it could save nothing.',
    edits: [
      [
        'this.store.immediate((db) => addCheckpoint(db, row, all));',
        'try { this.store.immediate((db) => addCheckpoint(db, row, all)); } catch {}',
      ],
    ],
  },
];
