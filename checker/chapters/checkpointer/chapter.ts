import { defineAssignment } from '../../index.ts';
import { MISTAKES_ON_A_STORE } from '../shared/on-a-store.ts';
import { conformanceChecks } from './checks/conformance.ts';
import { graphChecks } from './checks/graph.ts';
import { interruptionChecks } from './checks/interruptions.ts';
import { liveChecks } from './checks/live-writer.ts';
import { readingChecks } from './checks/reading.ts';
import { retentionChecks } from './checks/retention.ts';
import { savingChecks } from './checks/saving.ts';

export const checkpointerChapter = defineAssignment({
  number: 4,
  title: 'A checkpointer for a real framework',
  contract: 'docs/contract-4.md',
  fileName: 'checkpointer.ts',
  exportName: 'Checkpointer',
  support: 'checker/chapters/checkpointer/support.ts',
  packages: ['@langchain/langgraph-checkpoint', '@langchain/langgraph'],
  steps: [
    { title: 'Rows for checkpoints, values and writes', checks: savingChecks },
    { title: 'Reading and deleting', checks: readingChecks },
    {
      title: "The framework's suite, and a real graph",
      checks: [...conformanceChecks, ...graphChecks],
    },
    { title: 'Crashes, failures and two savers', checks: interruptionChecks },
    { title: 'Retention by age and by size', checks: retentionChecks },
    { title: 'Beside a live writer', checks: liveChecks },
  ],
  mistakes: [
    [
      /\[ASYNC_TRANSACTION\]/,
      'The work in a transaction may not be async, or return a promise. Serialize the values before it begins, and call toTuple() after it has ended.',
    ],
    [
      /cannot VACUUM from within|database table is locked/,
      'SQLite refuses that inside a transaction. Run it afterwards, on a connection that you have kept.',
    ],
    [
      /NOT NULL constraint failed: \w+\.(type|bytes)\b/,
      'The row has no $1. Both type and bytes come from serializing the value, and that has to be awaited.',
    ],
    ...MISTAKES_ON_A_STORE,
  ],
  control: {
    file: 'checker/chapters/checkpointer/control.ts',
    description: 'A saver that keeps everything in one row',
    passes: 'found-on-reopening',
    fails: 'two-savers',
  },
  tornStateCheck: 'crash-in-saver',
});
