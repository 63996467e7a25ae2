// Records, simulates and draws. index.ts loads this file on first use, with its own copy of what it imports.
import { NOTHING_YET } from '../journal.js';
import { powerCutView } from '../views/power-cut.js';
import { display, note } from '../views/view.js';
import { workOn } from '../workspace.js';
import type { Result, Settings } from './index.js';
import { record } from './record.js';
import { checkSettings } from './settings.js';
import { simulate, worstOf } from './simulate.js';

export async function showPowerCut(storeFile: string, settings: Settings): Promise<Result> {
  workOn(storeFile);
  try {
    checkSettings(settings);
    const recording = record(settings);
    const moments = await simulate(recording, settings);
    display(powerCutView(recording.settings, moments));
    return worstOf(moments);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    display(note(`The simulated power cut can't run yet. ${reason}`));
    return NOTHING_YET;
  }
}
