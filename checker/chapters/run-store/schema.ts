import type { Owner } from '../shared/on-a-store.ts';

export const RUNS: Owner = {
  name: 'runs',
  className: 'RunStore',
  tables: `
    CREATE TABLE runs (
      run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
      shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL) STRICT;
    CREATE TABLE tasks (
      run_id TEXT NOT NULL REFERENCES runs, name TEXT NOT NULL,
      criteria TEXT NOT NULL, status TEXT NOT NULL, attempts INTEGER NOT NULL,
      PRIMARY KEY (run_id, name)) STRICT;
    CREATE TABLE steps (
      run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL,
      action TEXT NOT NULL, result TEXT NOT NULL, tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
      PRIMARY KEY (run_id, number)) STRICT;`,
  columns: {
    runs: ['run_id', 'goal', 'status', 'shift', 'step_count', 'state'],
    tasks: ['run_id', 'name', 'criteria', 'status', 'attempts'],
    steps: ['run_id', 'number', 'action', 'result', 'tokens', 'duration_ms'],
  },
  keys: { runs: ['run_id'] },
};

export type Table = 'runs' | 'tasks' | 'steps';
