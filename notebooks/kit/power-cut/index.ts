// A simulated power cut. Killing a process can't show one: the operating system still saves its writes.
import { NOTHING_YET } from '../journal.js';
import { powerCutView } from '../views/power-cut.js';
import { display, note } from '../views/view.js';
import { record } from './record.js';
import { checkSettings } from './settings.js';
import type { Settings } from './settings.js';
import { simulate, worstOf } from './simulate.js';
import type { Finding } from './simulate.js';

/**
 * Shows the disks that a power cut could leave under your store, and gives the worst of them.
 * `settings`, such as `{ journalMode: 'DELETE', synchronous: 'OFF' }`, override the store's own.
 */
export async function powerCut(settings: Settings = {}): Promise<Finding | typeof NOTHING_YET> {
  try {
    checkSettings(settings);
    const recording = record(settings);
    const moments = await simulate(recording, settings);
    display(powerCutView(recording.settings, moments));
    return worstOf(moments);
  } catch (error) {
    display(note(`The power cut can't run yet. ${(error as Error)?.message ?? error}`));
    return NOTHING_YET;
  }
}
