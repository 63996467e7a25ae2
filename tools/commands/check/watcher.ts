// Notices saves by polling each path. Unlike file-system events, that survives an editor that
// saves by renaming, a folder that is deleted and made again, and a network or container mount.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
/** Some editors empty a file and then write it. Wait for it to hold still. */
const SETTLE_MS = 15;

function fingerprint(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'missing';
  }
}

export class Watcher {
  private readonly seen = new Map<string, string>();

  /** Call this before reading the file, so that a save made in between isn't missed. */
  readonly add = (path: string): void => {
    if (!this.seen.has(path)) this.seen.set(path, fingerprint(path));
  };

  async changed(): Promise<void> {
    while (!this.refresh()) await sleep(POLL_MS);
    do await sleep(SETTLE_MS);
    while (this.refresh());
  }

  private refresh(): boolean {
    const stale = [...this.seen].filter(([path, known]) => fingerprint(path) !== known);
    for (const [path] of stale) this.seen.set(path, fingerprint(path));
    return stale.length > 0;
  }
}
