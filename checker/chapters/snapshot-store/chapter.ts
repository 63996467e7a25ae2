import { defineAssignment } from '../../index.ts';
import { MISTAKES_ON_A_STORE, SUPPORT } from '../shared/on-a-store.ts';
import { driftChecks } from './checks/drift.ts';
import { interruptionChecks } from './checks/interruptions.ts';
import { loadingChecks } from './checks/loading.ts';
import { lossChecks } from './checks/losses.ts';
import { refreshChecks } from './checks/refresh.ts';
import { savingChecks } from './checks/saving.ts';

export const snapshotStoreChapter = defineAssignment({
  number: 3,
  title: 'Snapshots worth trusting',
  contract: 'docs/contract-3.md',
  fileName: 'snapshot-store.ts',
  exportName: 'SnapshotStore',
  support: SUPPORT,
  steps: [
    { title: 'A snapshot in a row', checks: savingChecks },
    { title: 'Can it be read, and is its format version known?', checks: loadingChecks },
    { title: 'Convert or refuse', checks: lossChecks },
    { title: 'Does the world still match?', checks: driftChecks },
    { title: 'Re-read only what changed', checks: refreshChecks },
    { title: 'Crashes, failures and rivals', checks: interruptionChecks },
  ],
  mistakes: [
    [/there is no (drift|refresh) method/, 'That function needs the word export in front of it.'],
    [
      /BLOB value in TEXT column snapshots.checksum/,
      "The checksum is bytes, where it has to be text. digest() gives bytes, and digest('hex') gives the text.",
    ],
    [/HASH_FINALIZED/, 'A hash is used up by digest(). Call createHash() anew each time.'],
    ...MISTAKES_ON_A_STORE,
  ],
  control: {
    file: 'checker/chapters/snapshot-store/control.ts',
    description: 'A store that ignores the checksum',
    passes: 'newest-loaded',
    fails: 'damage-passed-over',
  },
});
