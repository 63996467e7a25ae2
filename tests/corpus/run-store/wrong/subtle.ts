import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const subtle: WrongStore[] = [
  {
    name: 'null-state-keeps-old',
    rule: 'R3',
    band: 'harmful',
    defect: 'Overwriting a run with a null state keeps the state that the row had before.',
    edits: [
      ['state = excluded.state`', "state = COALESCE(NULLIF(excluded.state, 'null'), state)`"],
    ],
  },
  {
    name: 'shift-never-lowered',
    rule: 'R3',
    band: 'harmful',
    defect:
      'The upsert keeps the larger of the old and new shift, so saving a run with a lower shift keeps part of the old row.',
    edits: [['shift = excluded.shift,', 'shift = MAX(shift, excluded.shift),']],
  },
  {
    name: 'new-tasks-clear-finished-ones',
    rule: 'R3',
    band: 'harmful',
    defect: "A save that brings new tasks first deletes the run's finished tasks.",
    edits: [
      [
        'for (const task of tasks) addTask(db, run.id, task);',
        'if (tasks.length > 0) {\n        db.prepare("DELETE FROM tasks WHERE run_id = ? AND status = \'done\'").run(run.id);\n      }\n      for (const task of tasks) addTask(db, run.id, task);',
      ],
    ],
  },
  {
    name: 'task-batches-drop-one',
    rule: 'R3',
    band: 'harmful',
    defect:
      'Tasks are added in batches of 250 with an inclusive end passed to slice, so the last task of each full batch is lost.',
    edits: [
      [
        'for (const task of tasks) addTask(db, run.id, task);',
        'const BATCH = 250;\n      for (let first = 0; first < tasks.length; first += BATCH) {\n        const last = first + BATCH - 1;\n        for (const task of tasks.slice(first, last)) addTask(db, run.id, task);\n      }',
      ],
    ],
  },
  {
    name: 'repeated-save-skipped',
    rule: 'R3',
    band: 'harmful',
    defect:
      'save remembers the last run it saved and skips an identical save without tasks, though another writer has changed the row in between.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private lastSaved: string | undefined;',
      ],
      [
        '    this.store.immediate((db) => {\n      writeRun(db, run);',
        '    const text = JSON.stringify(run);\n    if (tasks.length === 0 && text === this.lastSaved) return;\n    this.store.immediate((db) => {\n      writeRun(db, run);',
      ],
      [
        'for (const task of tasks) addTask(db, run.id, task);\n    });',
        'for (const task of tasks) addTask(db, run.id, task);\n    });\n    this.lastSaved = text;',
      ],
      [
        '    return this.store.immediate((db) => changeRun(db, id, change));',
        '    this.lastSaved = undefined;\n    return this.store.immediate((db) => changeRun(db, id, change));',
      ],
      [
        '    return this.store.immediate((db) => addProgress(',
        '    this.lastSaved = undefined;\n    return this.store.immediate((db) => addProgress(',
      ],
      [
        '  complete(id: string): Run {',
        '  complete(id: string): Run {\n    this.lastSaved = undefined;',
      ],
    ],
  },
  {
    name: 'shallow-dirty-check',
    rule: 'R6',
    band: 'harmful',
    defect:
      'update skips the write when the result equals a shallow copy taken beforehand, so a change made in place inside state is returned but never stored.',
    edits: [
      [
        'const changed = change(existingRun(db, id));\n  writeRun(db, changed);',
        'const current = existingRun(db, id);\n  const before = { ...current };\n  const changed = change(current);\n  const fields = Object.keys(before) as (keyof Run)[];\n  if (fields.some((field) => changed[field] !== before[field])) writeRun(db, changed);',
      ],
    ],
  },
  {
    name: 'reopening-reaches-other-runs',
    rule: 'P2',
    band: 'harmful',
    defect:
      'A failed attempt reopens its task with a second statement that lacks the run id, so finished tasks of that name in other runs are reopened too.',
    edits: [
      [
        "const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?\n    WHERE run_id = ? AND name = ?`);\n  update.run(passed ? 'done' : 'open', id, task);",
        "const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?\n    WHERE run_id = ? AND name = ?`);\n  update.run(passed ? 'done' : 'open', id, task);\n  if (!passed) db.prepare(\"UPDATE tasks SET status = 'open' WHERE name = ?\").run(task);",
      ],
    ],
  },
  {
    name: 'repeat-pass-not-counted',
    rule: 'P2',
    band: 'harmful',
    defect: 'A passing attempt on a task that is already done is not added to its attempts.',
    edits: [
      [
        "const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?\n    WHERE run_id = ? AND name = ?`);\n  update.run(passed ? 'done' : 'open', id, task);",
        "const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?\n    WHERE run_id = ? AND name = ? AND NOT (status = 'done' AND ?)`);\n  update.run(passed ? 'done' : 'open', id, task, Number(passed));",
      ],
    ],
  },
  {
    name: 'failed-attempt-pastes-name',
    rule: 'P2',
    band: 'harmful',
    defect: 'The branch for a failed attempt pastes the task name into its SQL.',
    edits: [
      [
        "const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?\n    WHERE run_id = ? AND name = ?`);\n  update.run(passed ? 'done' : 'open', id, task);",
        "if (!passed) {\n    db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = 'open'\n      WHERE run_id = ? AND name = '${task}'`).run(id);\n    return;\n  }\n  const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?\n    WHERE run_id = ? AND name = ?`);\n  update.run(passed ? 'done' : 'open', id, task);",
      ],
    ],
  },
  {
    name: 'identical-step-taken-for-retry',
    rule: 'P1',
    band: 'harmful',
    defect:
      'A step without an attempt that is identical to the last one, state included, is taken for a retry and dropped while the call succeeds.',
    edits: [
      [
        '    const stepCount = run.stepCount + 1;',
        '    const previous = JSON.stringify([lastSteps(db, id, 1)[0], run.state]);\n    if (!progress.attempt && previous === JSON.stringify([progress.step, progress.state])) return run;\n    const stepCount = run.stepCount + 1;',
      ],
    ],
  },
  {
    name: 'old-steps-pruned',
    rule: 'P1',
    band: 'harmful',
    defect: 'saveStep keeps only the latest 1000 steps of a run and deletes the older ones.',
    edits: [
      [
        'addStep(db, id, stepCount, progress.step);',
        "addStep(db, id, stepCount, progress.step);\n    const KEPT = 1000;\n    if (stepCount > KEPT) {\n      db.prepare('DELETE FROM steps WHERE run_id = ? AND number <= ?').run(id, stepCount - KEPT);\n    }",
      ],
    ],
  },
  {
    name: 'long-result-clipped',
    rule: 'P1',
    band: 'harmful',
    defect: "Strings in a step's result are cut to 8192 characters before they are stored.",
    edits: [
      [
        'insert.run(id, number, step.action, JSON.stringify(step.result), step.tokens, step.durationMs);',
        "const result = JSON.stringify(step.result, (_key, value) =>\n    typeof value === 'string' ? value.slice(0, 8192) : value,\n  );\n  insert.run(id, number, step.action, result, step.tokens, step.durationMs);",
      ],
    ],
  },
  {
    name: 'shift-zero-skips-fence',
    rule: 'P4',
    band: 'unguarded',
    defect:
      'The shift is checked only when it is truthy, so a late step from shift 0 is saved over a resumed run.',
    edits: [['if (run.shift !== shift)', 'if (shift && run.shift !== shift)']],
  },
  {
    name: 'resume-after-failure-resets-attempts',
    rule: 'L2',
    band: 'harmful',
    defect: 'Resuming a failed run also sets the attempts of its open tasks back to 0.',
    edits: [
      [
        'return this.update(id, resumed);',
        "return this.store.immediate((db) =>\n      changeRun(db, id, (run) => {\n        if (run.status === 'failed') {\n          db.prepare(\"UPDATE tasks SET attempts = 0 WHERE run_id = ? AND status = 'open'\").run(id);\n        }\n        return resumed(run);\n      }),\n    );",
      ],
    ],
  },
  {
    name: 'open-tasks-filtered-after-limit',
    rule: 'L3',
    band: 'slight',
    defect:
      "Only a run's first 500 tasks are fetched before the open ones are picked out, so a run with an open task beyond them completes.",
    edits: [
      [
        "WHERE run_id = ? AND status != 'done' ORDER BY name`",
        'WHERE run_id = ? ORDER BY name LIMIT 500`',
      ],
      [
        'return findTasks.all(id) as Task[];',
        "return (findTasks.all(id) as Task[]).filter((task) => task.status !== 'done');",
      ],
    ],
  },
  {
    name: 'window-pages-reversed-apart',
    rule: 'C1',
    band: 'slight',
    defect:
      'The window is fetched newest first in pages of 200 and each page is reversed by itself, so a longer window comes out of order.',
    edits: [
      ['ORDER BY number DESC LIMIT ?`', 'ORDER BY number DESC LIMIT ? OFFSET ?`'],
      [
        'return (findSteps.all(id, window) as StepRow[]).map(toStep).toReversed();',
        'const steps: Step[] = [];\n  while (steps.length < window) {\n    const size = Math.min(200, window - steps.length);\n    const page = findSteps.all(id, size, steps.length) as StepRow[];\n    steps.push(...page.map(toStep).reverse());\n    if (page.length < size) break;\n  }\n  return steps;',
      ],
    ],
  },
  {
    name: 'context-tasks-cached-by-step-count',
    rule: 'C1',
    band: 'slight',
    defect:
      "context reuses the open tasks it last read while the run's step count is unchanged, so tasks that a save has added since are missing.",
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly taskCache = new Map<string, { stepCount: number; tasks: Task[] }>();',
      ],
      [
        'return this.store.immediate((db) => ({\n      run: existingRun(db, id),\n      steps: lastSteps(db, id, window),\n      openTasks: openTasks(db, id),\n    }));',
        'return this.store.immediate((db) => {\n      const run = existingRun(db, id);\n      const cached = this.taskCache.get(id);\n      const tasks = cached?.stepCount === run.stepCount ? cached.tasks : openTasks(db, id);\n      this.taskCache.set(id, { stepCount: run.stepCount, tasks });\n      return { run, steps: lastSteps(db, id, window), openTasks: structuredClone(tasks) };\n    });',
      ],
    ],
  },
  {
    name: 'empty-status-reads-as-running',
    rule: 'R5',
    band: 'slight',
    defect: 'An empty stored status is defaulted to running where it should be refused.',
    edits: [['known === row.status', "known === (row.status || 'running')"]],
  },
  {
    name: 'complete-checks-tasks-first',
    rule: 'X3',
    band: 'harmful',
    defect:
      'complete reads the open tasks in one transaction and writes the status in the next, so a task that another writer reopens in between is missed.',
    edits: [
      [
        'return this.store.immediate((db) =>\n      changeRun(db, id, (run) => completed(run, openTasks(db, id))),\n    );',
        'const open = this.store.immediate((db) => openTasks(db, id));\n    return this.update(id, (run) => completed(run, open));',
      ],
    ],
  },
];
