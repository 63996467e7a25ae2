import { defineAssignment } from '../../index.ts';
import { appendOnlyChecks } from './checks/append-only.ts';
import { appendingChecks } from './checks/appending.ts';
import { boundaryChecks } from './checks/boundary.ts';
import { constraintChecks } from './checks/constraints.ts';
import { countChecks } from './checks/counts.ts';
import { eventBesideCountChecks } from './checks/event-beside-count.ts';
import { failedCommitChecks } from './checks/failed-commits.ts';
import { crashChecks, failureChecks } from './checks/interruptions.ts';
import { lockChecks } from './checks/locks.ts';
import { migrationChecks } from './checks/migrations.ts';
import { misuseChecks } from './checks/misuse.ts';
import { openingChecks } from './checks/opening.ts';
import { ownConnectionChecks } from './checks/own-connection.ts';
import { ownerChecks } from './checks/owners.ts';
import { randomStoryChecks } from './checks/random-stories.ts';
import { readChecks } from './checks/reads.ts';
import { repeatedEventChecks } from './checks/repeated-events.ts';
import { rivalChecks } from './checks/rivals.ts';
import { rollbackChecks } from './checks/rollback.ts';
import { safeCountChecks } from './checks/safe-counts.ts';
import { upgradeChecks } from './checks/upgrades.ts';
import { wholeStoreChecks } from './checks/whole-store.ts';

export const stateStoreChapter = defineAssignment({
  number: 1,
  title: 'A count that outlives its process',
  contract: 'docs/contract.md',
  fileName: 'state-store.ts',
  exportName: 'StateStore',
  steps: [
    { title: 'A file and a stock table', checks: openingChecks },
    { title: 'A count, passed as parameters', checks: [...countChecks, ...readChecks] },
    { title: 'Constraints', checks: constraintChecks },
    { title: 'An event beside each count', checks: eventBesideCountChecks },
    {
      title: 'One boundary: immediate()',
      checks: [
        ...boundaryChecks,
        ...rollbackChecks,
        ...safeCountChecks,
        ...failedCommitChecks,
        ...misuseChecks,
        ...ownConnectionChecks,
        ...lockChecks,
      ],
    },
    {
      title: 'appendEvent() and triggers',
      checks: [...appendingChecks, ...repeatedEventChecks, ...appendOnlyChecks],
    },
    {
      title: 'migrate() and schema version 2',
      checks: [...migrationChecks, ...upgradeChecks, ...ownerChecks, ...wholeStoreChecks],
    },
    {
      title: 'Crashes, failures and rivals',
      checks: [...crashChecks, ...failureChecks, ...rivalChecks, ...randomStoryChecks],
    },
  ],
  control: {
    file: 'checker/chapters/state-store/control.ts',
    description: 'A store that is wrong on purpose (not yours)',
    passes: 'work-is-committed',
    fails: 'exception-reaches-caller',
  },
  tornStateCheck: 'rollback-on-throw',
});
