import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const mixed: WrongStore[] = [
  {
    name: 'shift-never-goes-down',
    rule: 'R3',
    band: 'harmful',
    defect: 'Overwriting a run keeps the old shift when that is the higher one.',
    edits: [['shift = excluded.shift,', 'shift = MAX(shift, excluded.shift),']],
  },
  {
    name: 'null-state-keeps-old-state',
    rule: 'P1',
    band: 'harmful',
    defect: 'A step whose state is null leaves the previous state in place.',
    edits: [['state: progress.state };', 'state: progress.state ?? run.state };']],
  },
  {
    name: 'update-merges-state',
    rule: 'R6',
    band: 'harmful',
    defect: 'update lays the new state over the old one, so a key that change removed comes back.',
    edits: [
      [
        '    return this.store.immediate((db) => changeRun(db, id, change));',
        "    const isRecord = (value: Json): value is { [key: string]: Json } =>\n      typeof value === 'object' && value !== null && !Array.isArray(value);\n    return this.store.immediate((db) => changeRun(db, id, (run) => {\n      const old = run.state;\n      const next = change(run);\n      return isRecord(old) && isRecord(next.state) ? { ...next, state: { ...old, ...next.state } } : next;\n    }));",
      ],
    ],
  },
  {
    name: 'attempt-matches-run-by-like',
    rule: 'P2',
    band: 'harmful',
    defect:
      'An attempt finds its run with LIKE, so it also changes the same-named task of a run whose id differs in case or at an underscore.',
    edits: [['WHERE run_id = ? AND name = ?', 'WHERE run_id LIKE ? AND name = ?']],
  },
  {
    name: 'task-batches-drop-their-last',
    rule: 'R3',
    band: 'harmful',
    defect:
      'Tasks are added in batches of 250 with an end index that is one short, so every 250th task is lost.',
    edits: [
      [
        '      for (const task of tasks) addTask(db, run.id, task);',
        '      const BATCH = 250;\n      for (let first = 0; first < tasks.length; first += BATCH) {\n        const last = first + BATCH - 1;\n        for (const task of tasks.slice(first, last)) addTask(db, run.id, task);\n      }',
      ],
    ],
  },
  {
    name: 'open-tasks-capped',
    rule: 'C1',
    band: 'slight',
    defect: 'context gives at most 200 open tasks.',
    edits: [["status != 'done' ORDER BY name", "status != 'done' ORDER BY name LIMIT 200"]],
  },
  {
    name: 'empty-window-fetches-everything',
    rule: 'C2',
    band: 'slight',
    defect:
      'A window of 0 is sent to SQLite as no limit and trimmed in JavaScript, so every step is fetched.',
    edits: [
      [
        '(findSteps.all(id, window) as StepRow[])',
        '(findSteps.all(id, window || -1) as StepRow[]).slice(0, window)',
      ],
    ],
  },
  {
    name: 'own-shift-trusted',
    rule: 'P4',
    band: 'unguarded',
    defect:
      'A store trusts the shift that its own resume handed out, so it accepts a step after another store has resumed the run again.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly granted = new Map<string, number>();',
      ],
      [
        '    return this.update(id, resumed);',
        '    const run = this.update(id, resumed);\n    this.granted.set(id, run.shift);\n    return run;',
      ],
      [
        'shift: number, progress: Progress): Run {\n  return changeRun',
        'shift: number, progress: Progress, ours: boolean): Run {\n  return changeRun',
      ],
      ['if (run.shift !== shift)', 'if (!ours && run.shift !== shift)'],
      [
        'addProgress(db, id, shift, progress));',
        'addProgress(db, id, shift, progress, this.granted.get(id) === shift));',
      ],
    ],
  },
  {
    name: 'no-open-tasks-remembered',
    rule: 'L3',
    band: 'unguarded',
    defect:
      'Once context has seen no open task, complete skips the check, though a later attempt or another writer has opened one.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly allDone = new Set<string>();',
      ],
      [
        '      writeRun(db, run);\n',
        '      this.allDone.delete(run.id);\n      writeRun(db, run);\n',
      ],
      [
        'completed(run, openTasks(db, id))',
        'completed(run, this.allDone.has(id) ? [] : openTasks(db, id))',
      ],
      [
        '    return this.store.immediate((db) => ({',
        '    const context = this.store.immediate((db) => ({',
      ],
      [
        '      openTasks: openTasks(db, id),\n    }));',
        '      openTasks: openTasks(db, id),\n    }));\n    if (context.openTasks.length === 0) this.allDone.add(id);\n    else this.allDone.delete(id);\n    return context;',
      ],
    ],
  },
  {
    name: 'status-looked-up-in-object',
    rule: 'R5',
    band: 'slight',
    defect:
      'Known statuses are looked up with `in` on a plain object, so inherited names such as "constructor" pass.',
    edits: [
      [
        '  const status = AGENT_STATUSES.find((known) => known === row.status);',
        '  const known = Object.fromEntries(AGENT_STATUSES.map((name) => [name, true]));\n  const status = row.status in known ? (row.status as AgentStatus) : undefined;',
      ],
    ],
  },
  {
    name: 'dirty-check-misses-nested-change',
    rule: 'R6',
    band: 'harmful',
    defect:
      'The write is skipped when no field differs from a shallow copy, so a state that change altered in place is never saved.',
    edits: [
      [
        '  const changed = change(existingRun(db, id));\n  writeRun(db, changed);',
        '  const before = existingRun(db, id);\n  const changed = change({ ...before });\n  const fields = Object.keys(before) as (keyof Run)[];\n  if (fields.some((field) => before[field] !== changed[field])) writeRun(db, changed);',
      ],
    ],
  },
  {
    name: 'context-tasks-read-later',
    rule: 'X3',
    band: 'slight',
    defect:
      'context reads the open tasks in a second transaction, so they can be newer than the run and its steps.',
    edits: [
      [
        '    return this.store.immediate((db) => ({',
        '    const history = this.store.immediate((db) => ({',
      ],
      [
        '      openTasks: openTasks(db, id),\n    }));',
        '    }));\n    return { ...history, openTasks: this.store.immediate((db) => openTasks(db, id)) };',
      ],
    ],
  },
  {
    name: 'failed-attempt-write-swallowed',
    rule: 'X2',
    band: 'harmful',
    defect:
      'An error while counting an attempt that did not pass is ignored, and the step is committed without it.',
    edits: [
      [
        "  update.run(passed ? 'done' : 'open', id, task);",
        "  try {\n    update.run(passed ? 'done' : 'open', id, task);\n  } catch (error) {\n    if (passed || !db.inTransaction) throw error; // A miss is only bookkeeping.\n  }",
      ],
    ],
  },
  {
    name: 'attempt-task-name-pasted',
    rule: 'P2',
    band: 'harmful',
    defect: "An attempt's task name is pasted into the UPDATE, so a quote in it is run as SQL.",
    edits: [
      ['AND name = ?`', "AND name = '${task}'`"],
      ["'open', id, task);", "'open', id);"],
    ],
  },
  {
    name: 'new-tasks-clear-done-ones',
    rule: 'R3',
    band: 'harmful',
    defect: "A save that brings tasks first deletes the run's finished tasks.",
    edits: [
      [
        '      for (const task of tasks) addTask(db, run.id, task);',
        '      if (tasks.length > 0) db.prepare("DELETE FROM tasks WHERE run_id = ? AND status = \'done\'").run(run.id);\n      for (const task of tasks) addTask(db, run.id, task);',
      ],
    ],
  },
  {
    name: 'repeated-step-taken-for-retry',
    rule: 'P1',
    band: 'harmful',
    defect:
      'A step that equals the last one, with the same state and no attempt, is taken for a retry and not saved.',
    edits: [
      [
        '    const stepCount = run.stepCount + 1;',
        '    const latest = JSON.stringify([lastSteps(db, id, 1)[0], run.state]);\n    if (!progress.attempt && latest === JSON.stringify([progress.step, progress.state])) return run;\n    const stepCount = run.stepCount + 1;',
      ],
    ],
  },
  {
    name: 'resume-pauses-runs-with-same-goal',
    rule: 'L2',
    band: 'harmful',
    defect: 'Resuming a run pauses every other running run that has the same goal.',
    edits: [
      [
        '    return this.update(id, resumed);',
        "    return this.store.immediate((db) => {\n      const run = changeRun(db, id, resumed);\n      db.prepare(\"UPDATE runs SET status = 'paused' WHERE status = 'running' AND goal = ? AND run_id != ?\").run(run.goal, id);\n      return run;\n    });",
      ],
    ],
  },
  {
    name: 'step-key-replaces-on-conflict',
    rule: 'R2',
    band: 'slight',
    defect:
      "The steps table's key is declared ON CONFLICT REPLACE, so a second row with the same key overwrites the first instead of being refused.",
    edits: [['PRIMARY KEY (run_id, number)', 'PRIMARY KEY (run_id, number) ON CONFLICT REPLACE']],
  },
];
