import type { WrongStore } from '../../edits.ts';
import { ADD_TASKS, FIELD, GET } from './anchors.ts';

const MIGRATE =
  "store.migrate('runs', [{ from: 0, sql: RUNS_TABLE + TASKS_TABLE + STEPS_TABLE }]);";
const UPDATE = 'return this.store.immediate((db) => changeRun(db, id, change));';
const CALL_CHANGE = 'const changed = change(existingRun(db, id));';
const FIND_STATUS = 'AGENT_STATUSES.find((known) => known === row.status)';

/** Rules R1 to R7. */
export const runs: WrongStore[] = [
  {
    name: 'tables-made-without-migrate',
    rule: 'R1',
    band: 'unguarded',
    defect: 'The constructor creates any missing tables itself, so no version is recorded.',
    edits: [
      [
        MIGRATE,
        `const tables = RUNS_TABLE + TASKS_TABLE + STEPS_TABLE;
        store.immediate((db) => {
          db.exec(tables.replaceAll('CREATE TABLE', 'CREATE TABLE IF NOT EXISTS'));
        });`,
      ],
    ],
  },
  {
    name: 'newer-file-accepted',
    rule: 'R1',
    band: 'unguarded',
    defect: 'The constructor swallows UNSUPPORTED_SCHEMA and carries on with a newer file.',
    edits: [
      [
        MIGRATE,
        `try {
          ${MIGRATE}
        } catch (error) {
          if (error.code !== 'UNSUPPORTED_SCHEMA') throw error;
        }`,
      ],
    ],
  },
  {
    name: 'opening-pauses-running-runs',
    rule: 'R1',
    band: 'harmful',
    defect: 'The constructor takes every running run for a crashed one and pauses it.',
    edits: [
      [
        MIGRATE,
        `${MIGRATE}
        store.immediate((db) => {
          db.prepare("UPDATE runs SET status = 'paused' WHERE status = 'running'").run();
        });`,
      ],
    ],
  },
  {
    name: 'tasks-without-foreign-key',
    rule: 'R2',
    band: 'slight',
    defect: "The tasks table accepts a task of a run that isn't there.",
    edits: [[' REFERENCES runs, name', ', name']],
  },
  {
    name: 'second-step-replaces-first',
    rule: 'R2',
    band: 'slight',
    defect: 'The steps table has its key, but a second row with that key replaces the first.',
    edits: [['PRIMARY KEY (run_id, number)', 'PRIMARY KEY (run_id, number) ON CONFLICT REPLACE']],
  },
  {
    name: 'save-cascades-to-steps',
    rule: 'R3',
    band: 'harmful',
    defect: "save() uses INSERT OR REPLACE, and ON DELETE CASCADE takes the run's steps with it.",
    edits: [
      ['REFERENCES runs, number', 'REFERENCES runs ON DELETE CASCADE, number'],
      [
        'writeRun(db, run);',
        `db.prepare(\`INSERT OR REPLACE INTO runs (run_id, goal, status, shift, step_count, state)
          VALUES (?, ?, ?, ?, ?, ?)\`)
          .run(run.id, run.goal, run.status, run.shift, run.stepCount, JSON.stringify(run.state));`,
      ],
    ],
  },
  {
    name: 'goal-never-overwritten',
    rule: 'R3',
    band: 'harmful',
    defect: 'Writing a run that is already there overwrites every field but the goal.',
    edits: [['goal = excluded.goal, ', '']],
  },
  {
    name: 'new-tasks-replace-old-ones',
    rule: 'R3',
    band: 'harmful',
    defect: "When save() is given tasks, it first deletes the run's other tasks.",
    edits: [
      [
        ADD_TASKS,
        `if (tasks.length > 0) db.prepare('DELETE FROM tasks WHERE run_id = ?').run(run.id);
        ${ADD_TASKS}`,
      ],
    ],
  },
  {
    name: 'run-ids-compared-without-case',
    rule: 'R3',
    band: 'harmful',
    defect: 'The runs table takes two ids that differ only in case for the same run.',
    edits: [['run_id TEXT PRIMARY KEY', 'run_id TEXT COLLATE NOCASE PRIMARY KEY']],
  },
  {
    name: 'run-cache-misses-other-writers',
    rule: 'R4',
    band: 'slight',
    defect: 'get() caches a run until its own connection next writes, so it misses other writers.',
    edits: [
      [FIELD, `${FIELD}\nprivate readonly cache = new Map();`],
      [
        GET,
        `return this.store.immediate((db) => {
          const changes = db.prepare('SELECT total_changes()').pluck().get();
          if (this.cache.get(id)?.changes === changes) return structuredClone(this.cache.get(id).run);
          const run = readRun(db, id);
          if (run) this.cache.set(id, { changes, run: structuredClone(run) });
          return run;
        });`,
      ],
    ],
  },
  {
    name: 'ids-hide-unknown-statuses',
    rule: 'R4',
    band: 'slight',
    defect: 'ids() leaves out a run whose status it does not know.',
    edits: [
      [
        "'SELECT run_id FROM runs ORDER BY run_id'",
        `"SELECT run_id FROM runs WHERE status IN ('running', 'paused', 'completed', 'failed')"`,
      ],
    ],
  },
  {
    name: 'status-trusted-unread',
    rule: 'R5',
    band: 'unguarded',
    defect: 'The stored status is cast to AgentStatus and never checked.',
    edits: [
      [FIND_STATUS, 'row.status as AgentStatus'],
      [
        'if (!status) throw new RunError(\'UNKNOWN_STATUS\', `run ${row.id} says "${row.status}"`);',
        '',
      ],
    ],
  },
  {
    name: 'status-case-forgiven',
    rule: 'R5',
    band: 'slight',
    defect: 'A stored status is lower-cased before it is checked, so "Paused" passes for paused.',
    edits: [['known === row.status', 'known === row.status.toLowerCase()']],
  },
  {
    name: 'lost-update',
    rule: 'R6',
    band: 'harmful',
    defect: 'update() reads in one transaction and writes in another, with no lock held between.',
    edits: [
      [
        UPDATE,
        `const changed = change(this.store.immediate((db) => existingRun(db, id)));
        this.store.immediate((db) => writeRun(db, changed));
        return changed;`,
      ],
    ],
  },
  {
    name: 'thrown-value-made-an-error',
    rule: 'R6',
    band: 'slight',
    defect: 'When change throws something that is not an Error, update() wraps it in one.',
    edits: [
      [
        UPDATE,
        `try {
          ${UPDATE}
        } catch (error) {
          throw error instanceof Error ? error : new Error(String(error));
        }`,
      ],
    ],
  },
  {
    name: 'change-in-place-not-written',
    rule: 'R6',
    band: 'harmful',
    defect:
      'update() skips the write when change returns the object it was given, even if it altered it.',
    edits: [
      [
        CALL_CHANGE,
        `const before = existingRun(db, id);
        const changed = change(before);
        if (changed === before) return changed;`,
      ],
    ],
  },
  {
    name: 'missing-run-blamed-on-shift',
    rule: 'R7',
    band: 'slight',
    defect: "saveStep() compares shifts first, so a run that isn't there gets STALE_SHIFT.",
    edits: [
      [
        'return changeRun(db, id, (run) => {',
        `if (readRun(db, id)?.shift !== shift) throw new RunError('STALE_SHIFT', 'the shift is over');
        return changeRun(db, id, (run) => {`,
      ],
    ],
  },
];
