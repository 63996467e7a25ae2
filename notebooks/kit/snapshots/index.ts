// What the parts of Unit D import, beside the kit that all units share.
import type { DriftPolicy } from '../../../agent/snapshots/pick-up.js';
import { NOTHING_YET } from '../journal.js';
import { labView } from '../views/lab.js';
import { display, note } from '../views/view.js';
import { learnersFolder } from '../workspace.js';
import { runLab } from './lab.js';

export { filesIn, sha256 } from '../../../chapters/starters/snapshot-store.js';
export * as exercise from './exercises/index.js';
export { colleagueRaisesFigs, lucysFolder, menuIn, workOnMenu } from './folder.js';
export { recoveryPoints } from './recovery-points.js';

/** Runs the lab on your stores, and draws it. Resolves to the two saves' fingerprints. */
export async function lab(onDrift: DriftPolicy = 'refresh'): Promise<string> {
  try {
    const scenarios = await runLab(learnersFolder(), onDrift);
    display(labView(scenarios));
    return scenarios.flatMap(({ snapshot }) => snapshot?.checksum.slice(0, 12) ?? []).join(' and ');
  } catch (error) {
    display(note(`The lab needs a finished store. ${(error as Error).message}`));
    return NOTHING_YET;
  }
}
