// All that the menu job knows of a snapshot store. docs/contract-3.md has the rules.
export type FileNote = { name: string; hash: string; notes: string };

export interface Snapshot {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
}

export type Loaded = { snapshot: Snapshot; skipped: number };
export type Study = (name: string, text: string) => string;
export type Refresh = (files: readonly FileNote[], folder: string, study: Study) => FileNote[];

export interface SnapshotStore {
  save(runId: string, snapshot: Snapshot): void;
  load(runId: string): Loaded | undefined;
  restore(runId: string, folder: string): Loaded | undefined;
}
