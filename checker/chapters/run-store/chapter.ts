import { defineAssignment } from '../../index.ts';
import { MISTAKES_ON_A_STORE, SUPPORT } from '../shared/on-a-store.ts';
import { contextChecks } from './checks/context.ts';
import { interruptionChecks } from './checks/interruptions.ts';
import { lifeChecks } from './checks/life.ts';
import { progressChecks } from './checks/progress.ts';
import { savingChecks } from './checks/saving.ts';
import { tableChecks } from './checks/tables.ts';
import { updateChecks } from './checks/updating.ts';

export const runStoreChapter = defineAssignment({
  number: 2,
  title: 'A run that survives a restart',
  contract: 'docs/contract-2.md',
  fileName: 'run-store.ts',
  exportName: 'RunStore',
  support: SUPPORT,
  steps: [
    { title: 'Three tables', checks: tableChecks },
    { title: 'save(), get() and a checked status', checks: savingChecks },
    { title: 'update()', checks: updateChecks },
    { title: 'A step and its run, together', checks: progressChecks },
    { title: 'Pause, resume and complete', checks: lifeChecks },
    { title: 'A bounded context', checks: contextChecks },
    { title: 'Crashes, failures and rivals', checks: interruptionChecks },
  ],
  mistakes: MISTAKES_ON_A_STORE,
  control: {
    file: 'checker/chapters/run-store/control.ts',
    description: 'A store that keeps its steps in memory',
    passes: 'run-saved',
    fails: 'step-saved',
  },
  tornStateCheck: 'step-and-run-together',
});
