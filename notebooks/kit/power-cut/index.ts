// A simulated power cut. Killing a process can't show one: the operating system still saves its writes.
import type { NOTHING_YET } from '../journal.js';
import { loadModule } from '../load-module.js';
import { workspace } from '../workspace.js';

export interface Settings {
  journalMode?: string;
  synchronous?: string;
}

export type Finding = 'corrupt' | 'loses a commit' | 'half a change' | 'safe';
export type Result = Finding | typeof NOTHING_YET;

type ShowPowerCut = (storeFile: string, settings: Settings) => Promise<Result>;

let showPowerCut: ShowPowerCut | undefined;

/**
 * Shows the disks that a power cut could leave under your store, and gives the worst of them.
 * `settings`, such as `{ journalMode: 'DELETE', synchronous: 'OFF' }`, override the store's own.
 */
export function powerCut(settings: Settings = {}): Promise<Result> {
  // An import, even of a type, would make every notebook's first cell compile the simulation.
  showPowerCut ??= loadModule('notebooks/kit/power-cut/main.ts', 'showPowerCut')
    .showPowerCut as ShowPowerCut;
  return showPowerCut(workspace.storeFile, settings);
}
