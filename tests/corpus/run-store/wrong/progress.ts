import type { WrongStore } from '../../edits.ts';
import { COMPLETE, CONTEXT, FIELD, GET, RESUME, SAVE_STEP } from './anchors.ts';

const NEW_STATE = 'state: progress.state';
const CHECK_SHIFT = 'if (run.shift !== shift)';
const LAST_STEPS = 'return (findSteps.all(id, window) as StepRow[]).map(toStep).toReversed();';
const ANY_OPEN = 'if (open.length > 0)';

/** Rules P1 to P4, L1 to L3, C1 and C2. */
export const progress: WrongStore[] = [
  {
    name: 'state-kept-in-memory',
    rule: 'P1',
    band: 'harmful',
    defect: 'saveStep() writes the step, but keeps the new state in a Map that a restart loses.',
    edits: [
      ['function toRun(', 'const states = new WeakMap();\n\nfunction toRun('],
      [
        `return { ...run, stepCount, ${NEW_STATE} };`,
        'return { ...run, stepCount, state: progress.state, unsaved: true };',
      ],
      [
        'writeRun(db, changed);\n  return changed;',
        `const { unsaved, ...run } = changed;
        if (!unsaved) {
          writeRun(db, run);
          return run;
        }
        db.prepare('UPDATE runs SET step_count = ? WHERE run_id = ?').run(run.stepCount, id);
        if (!states.has(db)) states.set(db, new Map());
        states.get(db).set(id, JSON.stringify(run.state));
        return run;`,
      ],
      [
        'row && toRun(row)',
        'row && toRun({ ...row, state: states.get(db)?.get(id) ?? row.state })',
      ],
      ['upsert.run(', 'states.get(db)?.delete(run.id);\nupsert.run('],
    ],
  },
  {
    name: 'saved-only-at-the-end',
    rule: 'P1',
    band: 'harmful',
    defect: 'Steps wait in memory until the run is next paused, completed or otherwise written.',
    edits: [
      [
        FIELD,
        `${FIELD}
        private waiting = [];

        private flush() {
          if (this.waiting.length === 0) return;
          this.store.immediate((db) => {
            for (const call of this.waiting) addProgress(db, ...call);
          });
          this.waiting = [];
        }

        /** Answers as if the waiting steps were in the file. */
        private preview(read) {
          return this.store.immediate((db) => {
            db.exec('SAVEPOINT preview');
            for (const call of this.waiting) addProgress(db, ...call);
            const answer = read(db);
            db.exec('ROLLBACK TO preview');
            return answer;
          });
        }`,
      ],
      [
        SAVE_STEP,
        `const run = this.preview((db) => addProgress(db, id, shift, progress));
        this.waiting.push([id, shift, structuredClone(progress)]);
        return run;`,
      ],
      [GET, 'return this.preview((db) => readRun(db, id));'],
      [CONTEXT, 'return this.preview((db) => ({'],
      ['= []): void {', '= []): void {\nthis.flush();'],
      [
        'return this.store.immediate((db) => changeRun(',
        'this.flush();\nreturn this.store.immediate((db) => changeRun(',
      ],
      [COMPLETE, `this.flush();\n${COMPLETE}`],
    ],
  },
  {
    name: 'null-state-keeps-the-old-one',
    rule: 'P1',
    band: 'harmful',
    defect: 'saveStep() takes a state of null to mean that the state has not changed.',
    edits: [[NEW_STATE, `${NEW_STATE} ?? run.state`]],
  },
  {
    name: 'attempt-counted-in-every-run',
    rule: 'P2',
    band: 'harmful',
    defect: 'An attempt changes the task of that name in every run.',
    edits: [
      ['WHERE run_id = ? AND name = ?', 'WHERE name = ?'],
      ["'open', id, task)", "'open', task)"],
    ],
  },
  {
    name: 'done-task-stays-done',
    rule: 'P2',
    band: 'harmful',
    defect: 'A failed attempt is counted, but does not reopen a task that was done.',
    edits: [
      ['attempts + 1, status = ?', 'attempts + 1, status = coalesce(?, status)'],
      ["passed ? 'done' : 'open'", "passed ? 'done' : null"],
    ],
  },
  {
    name: 'late-step-undoes-pause',
    rule: 'P3',
    band: 'harmful',
    defect: 'saveStep() marks the run as running, so a step that ends after a pause undoes it.',
    edits: [[NEW_STATE, `${NEW_STATE}, status: 'running'`]],
  },
  {
    name: 'future-shift-accepted',
    rule: 'P4',
    band: 'slight',
    defect: "saveStep() refuses an earlier shift than the run's, but not a later one.",
    edits: [[CHECK_SHIFT, 'if (shift < run.shift)']],
  },
  {
    name: 'stale-shift-passes-while-paused',
    rule: 'P4',
    band: 'unguarded',
    defect: 'To let a late step in, saveStep() does not check the shift of a paused run.',
    edits: [[CHECK_SHIFT, "if (run.status !== 'paused' && run.shift !== shift)"]],
  },
  {
    name: 'pause-accepts-a-failed-run',
    rule: 'L1',
    band: 'slight',
    defect: 'pause() refuses a paused or completed run, but turns a failed one into a paused one.',
    edits: [
      [
        "'running');\n  return { ...run, status: 'paused' };",
        "'running', 'failed');\n  return { ...run, status: 'paused' };",
      ],
    ],
  },
  {
    name: 'failed-run-resumes-on-its-old-shift',
    rule: 'L2',
    band: 'harmful',
    defect: 'resume() starts a new shift for a paused run, but not for a failed one.',
    edits: [['run.shift + 1', "run.status === 'paused' ? run.shift + 1 : run.shift"]],
  },
  {
    name: 'resume-clears-attempts',
    rule: 'L2',
    band: 'harmful',
    defect: "resume() also sets the attempts of the run's open tasks back to zero.",
    edits: [
      [
        RESUME,
        `return this.store.immediate((db) => {
          const run = changeRun(db, id, resumed);
          db.prepare("UPDATE tasks SET attempts = 0 WHERE run_id = ? AND status = 'open'").run(id);
          return run;
        });`,
      ],
    ],
  },
  {
    name: 'success-with-tasks-open',
    rule: 'L3',
    band: 'unguarded',
    defect: 'complete() declares success without looking at the tasks.',
    edits: [['completed(run, openTasks(db, id))', 'completed(run, [])']],
  },
  {
    name: 'untried-tasks-do-not-block',
    rule: 'L3',
    band: 'unguarded',
    defect: 'complete() is stopped by a task that failed, but not by one that was never tried.',
    edits: [[ANY_OPEN, 'if (open.some((task) => task.attempts > 0))']],
  },
  {
    name: 'window-of-zero-means-all',
    rule: 'C1',
    band: 'slight',
    defect: 'context() takes a window of 0 for no limit and returns every step.',
    edits: [['findSteps.all(id, window)', 'findSteps.all(id, window || -1)']],
  },
  {
    name: 'window-measured-from-longest-run',
    rule: 'C1',
    band: 'unguarded',
    defect: 'context() counts back from the highest step number of any run, and not of this one.',
    edits: [
      [
        'ORDER BY number DESC LIMIT ?',
        'AND number > (SELECT max(number) FROM steps) - ? ORDER BY number DESC',
      ],
    ],
  },
  {
    name: 'resume-loads-whole-history',
    rule: 'C2',
    band: 'slight',
    defect: 'resume() reads every step of the run back in order to count them.',
    edits: [
      [
        RESUME,
        `return this.store.immediate((db) =>
          changeRun(db, id, (run) => {
            const history = lastSteps(db, id, run.stepCount);
            return { ...resumed(run), stepCount: history.length };
          }),
        );`,
      ],
    ],
  },
  {
    name: 'history-fetched-as-one-row',
    rule: 'C2',
    band: 'slight',
    defect: 'context() fetches all the steps as one JSON array and cuts the window in JavaScript.',
    edits: [
      [
        LAST_STEPS,
        `const findAll = db.prepare(\`SELECT json_group_array(json_object('action', action,
          'result', result, 'tokens', tokens, 'durationMs', duration_ms) ORDER BY number)
          FROM steps WHERE run_id = ?\`);
        const rows = JSON.parse(findAll.pluck().get(id));
        return rows.slice(Math.max(0, rows.length - window)).map(toStep);`,
      ],
    ],
  },
  {
    name: 'step-numbers-all-fetched',
    rule: 'C2',
    band: 'slight',
    defect: 'saveStep() walks a cursor over every earlier step number to see that its own is free.',
    edits: [
      [
        'addStep(db, id, stepCount, progress.step);',
        `const numbers = db.prepare('SELECT number FROM steps WHERE run_id = ?').pluck();
        for (const number of numbers.iterate(id)) {
          if (number === stepCount) throw new Error('this step is saved already');
        }
        addStep(db, id, stepCount, progress.step);`,
      ],
    ],
  },
  {
    name: 'id-pasted-into-window',
    rule: 'C1',
    band: 'harmful',
    defect: "The run's id is pasted into the query for its steps, so an apostrophe breaks it.",
    edits: [
      ['FROM steps WHERE run_id = ?', "FROM steps WHERE run_id = '${id}'"],
      ['findSteps.all(id, window)', 'findSteps.all(window)'],
    ],
  },
];
