import { defineAssignment } from '../../index.ts';
import { SUPPORT } from '../shared/on-a-store.ts';
import { everyWriteChecks } from './checks/every-write.ts';
import { figureChecks } from './checks/figures.ts';
import { interruptionChecks } from './checks/interruptions.ts';
import { lastYearChecks } from './checks/last-year.ts';
import { openingChecks } from './checks/opening.ts';
import { refundChecks, saleChecks } from './checks/selling.ts';
import { deliveryChecks, moveChecks } from './checks/stocking.ts';

export const tillChapter = defineAssignment({
  number: 5,
  title: 'The till',
  contract: 'docs/contract-5.md',
  fileName: 'till.ts',
  exportName: 'Till',
  support: SUPPORT,
  hintsOnly: true,
  steps: [
    { title: 'Your tables, and three views', checks: openingChecks },
    { title: 'Deliveries', checks: deliveryChecks },
    { title: 'Moves', checks: moveChecks },
    { title: 'Sales', checks: saleChecks },
    { title: 'Refunds', checks: refundChecks },
    { title: 'Rules for every write', checks: everyWriteChecks },
    { title: 'Takings, and one sale', checks: figureChecks },
    { title: "Last year's file", checks: lastYearChecks },
    { title: 'Crashes, failures and rivals', checks: interruptionChecks },
  ],
  control: {
    file: 'checker/chapters/till/control.ts',
    description: 'A till that keeps its ids in memory',
    passes: 'delivery-stored',
    fails: 'delivery-retried',
  },
  tornStateCheck: 'failure-at-the-till',
});
