import type { WrongStore } from '../../edits.ts';
import { ADD_TASKS, COMPLETE, CONTEXT, GET, RESUME, SAVE_STEP } from './anchors.ts';

const COUNT_ATTEMPT = 'if (progress.attempt) countAttempt(db, id, progress.attempt);';
const COMMIT_PROGRESS =
  'const run = this.store.immediate((db) => addProgress(db, id, shift, progress));';

/** Rules X1 to X3. Left undisturbed, each of these stores behaves like the solution. */
export const interruption: WrongStore[] = [
  {
    name: 'step-saved-apart-from-its-run',
    rule: 'X1',
    band: 'harmful',
    defect: 'saveStep() commits the run, and then adds the step in a second transaction.',
    edits: [
      ['addStep(db, id, stepCount, progress.step);', ''],
      [
        SAVE_STEP,
        `${COMMIT_PROGRESS}
        this.store.immediate((db) => addStep(db, id, run.stepCount, progress.step));
        return run;`,
      ],
    ],
  },
  {
    name: 'attempt-saved-apart-from-its-step',
    rule: 'X1',
    band: 'harmful',
    defect:
      'saveStep() commits the step and the run, and then the attempt in a second transaction.',
    edits: [
      [COUNT_ATTEMPT, ''],
      [
        SAVE_STEP,
        `${COMMIT_PROGRESS}
        if (progress.attempt) this.store.immediate((db) => countAttempt(db, id, progress.attempt));
        return run;`,
      ],
    ],
  },
  {
    name: 'tasks-saved-apart-from-their-run',
    rule: 'X1',
    band: 'harmful',
    defect: 'save() commits the run, and then adds its tasks in a second transaction.',
    edits: [[ADD_TASKS, `});\nthis.store.immediate((db) => {\n${ADD_TASKS}`]],
  },
  {
    name: 'failed-attempt-write-ignored',
    rule: 'X2',
    band: 'harmful',
    defect: 'When the write to the task fails, saveStep() saves the rest and reports success.',
    edits: [[COUNT_ATTEMPT, `try {\n${COUNT_ATTEMPT}\n} catch {}`]],
  },
  {
    name: 'failed-read-means-no-run',
    rule: 'X2',
    band: 'harmful',
    defect: 'When SQLite fails, get() answers that there is no such run.',
    edits: [
      [
        GET,
        `try {
          ${GET}
        } catch (error) {
          if (error instanceof RunError) throw error;
          return undefined;
        }`,
      ],
    ],
  },
  {
    name: 'failed-read-means-no-open-tasks',
    rule: 'X2',
    band: 'harmful',
    defect: 'When the query for open tasks fails, the store carries on as if there were none.',
    edits: [
      [
        'return findTasks.all(id) as Task[];',
        'try {\nreturn findTasks.all(id);\n} catch {\nreturn [];\n}',
      ],
    ],
  },
  {
    name: 'context-read-in-two-transactions',
    rule: 'X3',
    band: 'slight',
    defect: 'context() reads the open tasks in a later transaction than the run and its steps.',
    edits: [
      [CONTEXT, 'const history = this.store.immediate((db) => ({'],
      [
        'openTasks: openTasks(db, id),\n    }));',
        `}));
        return { ...history, openTasks: this.store.immediate((db) => openTasks(db, id)) };`,
      ],
    ],
  },
  {
    name: 'tasks-checked-before-the-lock',
    rule: 'X3',
    band: 'harmful',
    defect: 'complete() looks for open tasks in one transaction and completes the run in the next.',
    edits: [
      [COMPLETE, `const open = this.store.immediate((db) => openTasks(db, id));\n${COMPLETE}`],
      ['completed(run, openTasks(db, id))', 'completed(run, open)'],
    ],
  },
  {
    name: 'step-writes-back-a-stale-status',
    rule: 'X3',
    band: 'harmful',
    defect:
      'saveStep() writes back a status that it read before its transaction, undoing a pause in between.',
    edits: [
      [
        SAVE_STEP,
        `const { status } = this.store.immediate((db) => existingRun(db, id));
        return this.store.immediate((db) => {
          const run = { ...addProgress(db, id, shift, progress), status };
          writeRun(db, run);
          return run;
        });`,
      ],
    ],
  },
  {
    name: 'two-resumes-both-win',
    rule: 'X3',
    band: 'harmful',
    defect: 'resume() checks the status before its transaction, so two rivals can both succeed.',
    edits: [
      [
        RESUME,
        `expectStatus(this.store.immediate((db) => existingRun(db, id)), 'paused', 'failed');
        ${RESUME}`,
      ],
      ["expectStatus(run, 'paused', 'failed');", ''],
    ],
  },
];
