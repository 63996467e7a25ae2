// A model of one folder on a disk, and of what a power cut can do to the changes not yet synced.

/** A file has a number, because its name can be deleted and then given to a new file. */
export type Change =
  | { kind: 'write'; file: number; offset: number; bytes: Uint8Array }
  | { kind: 'truncate'; file: number; size: number }
  | { kind: 'create'; file: number; name: string }
  | { kind: 'delete'; name: string };

/** Creating and deleting change the folder, so syncing a file doesn't cover them. */
export type Sync = { kind: 'sync'; file: number | 'folder' };
export type Operation = Change | Sync;

export interface Disk {
  names: Map<string, number>;
  contents: Map<number, Buffer>;
}

export const DATABASE = 'shop.db';
const SECTOR = 512;

export const diskHolding = (database: Buffer): Disk => ({
  names: new Map([[DATABASE, 0]]),
  contents: new Map([[0, database]]),
});

export const contentsOf = (disk: Disk, file: number): Buffer =>
  disk.contents.get(file) ?? Buffer.alloc(0);

/** Leaves `disk` as it was. A gap in a file reads as zeros. */
export function withChanges(disk: Disk, changes: Change[]): Disk {
  const next = { names: new Map(disk.names), contents: new Map(disk.contents) };
  for (const change of changes) {
    if (change.kind === 'create') next.names.set(change.name, change.file);
    else if (change.kind === 'delete') next.names.delete(change.name);
    else {
      const old = contentsOf(next, change.file);
      const size =
        change.kind === 'write'
          ? Math.max(old.length, change.offset + change.bytes.length)
          : change.size;
      const contents = Buffer.concat([old], size);
      if (change.kind === 'write') contents.set(change.bytes, change.offset);
      next.contents.set(change.file, contents);
    }
  }
  return next;
}

export function isCoveredBy(sync: Sync, change: Change): boolean {
  return (
    sync.file === (change.kind === 'create' || change.kind === 'delete' ? 'folder' : change.file)
  );
}

/** A write that spans sectors, as its first sector and the rest. */
function piecesOf(change: Change): Change[] {
  if (change.kind !== 'write') return [];
  const { offset, bytes } = change;
  const split = SECTOR - (offset % SECTOR);
  if (split >= bytes.length) return [];
  return [
    { ...change, bytes: bytes.subarray(0, split) },
    { ...change, offset: offset + split, bytes: bytes.subarray(split) },
  ];
}

/** There are too many combinations to try them all. These give each change its turn to go wrong. */
export function disksAfterCut(synced: Disk, unsynced: Change[]): Disk[] {
  const disks: Disk[] = [];
  let inOrder = synced;
  for (const [index, change] of unsynced.entries()) {
    const later = unsynced.slice(index + 1);
    disks.push(inOrder, withChanges(inOrder, later), withChanges(synced, [change]));
    for (const piece of piecesOf(change)) {
      disks.push(withChanges(inOrder, [piece]), withChanges(inOrder, [piece, ...later]));
    }
    inOrder = withChanges(inOrder, [change]);
  }
  return [...disks, inOrder];
}
