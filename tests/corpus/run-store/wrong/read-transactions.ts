import type { WrongStore } from '../../edits.ts';
import { COMPLETE, SAVE_STEP } from './anchors.ts';

const UPDATE = 'return this.store.immediate((db) => changeRun(db, id, change));';

/** Each of these uses the store's read() where it needed the write lock, or one transaction. */
export const readTransactions: WrongStore[] = [
  {
    name: 'update-inside-read',
    rule: 'R6',
    band: 'unguarded',
    defect:
      'update() reads and writes inside read(), so it fails if a rival has written meanwhile.',
    edits: [[UPDATE, UPDATE.replace('immediate', 'read')]],
  },
  {
    name: 'step-saved-inside-read',
    rule: 'X3',
    band: 'unguarded',
    defect: 'saveStep() runs inside read(), so a pause in mid-call makes it fail.',
    edits: [[SAVE_STEP, SAVE_STEP.replace('immediate', 'read')]],
  },
  {
    name: 'read-and-then-immediate',
    rule: 'R6',
    band: 'harmful',
    defect: 'update() gets the run in read(), and writes it back in a separate immediate().',
    edits: [
      [
        UPDATE,
        `const run = this.store.read((db) => existingRun(db, id));
        return this.store.immediate((db) => changeRun(db, id, () => change(run)));`,
      ],
    ],
  },
  {
    name: 'tasks-checked-in-read',
    rule: 'X3',
    band: 'harmful',
    defect: 'complete() looks for open tasks in read(), and completes the run in immediate().',
    edits: [
      [COMPLETE, `const open = this.store.read((db) => openTasks(db, id));\n${COMPLETE}`],
      ['completed(run, openTasks(db, id))', 'completed(run, open)'],
    ],
  },
  {
    name: 'context-in-three-reads',
    rule: 'X3',
    band: 'slight',
    defect: 'context() has a read() for each of its queries, so they can see different moments.',
    edits: [
      ['return this.store.immediate((db) => ({', 'return ({'],
      ['run: existingRun(db, id),', 'run: this.store.read((db) => existingRun(db, id)),'],
      ['lastSteps(db, id, window),', 'this.store.read((db) => lastSteps(db, id, window)),'],
      ['openTasks(db, id),\n    }));', 'this.store.read((db) => openTasks(db, id)) });'],
    ],
  },
];
