// SQLite, compiled to WebAssembly, on a file system that lives in memory and logs what it is asked
// to do. The methods are those of https://sqlite.org/c3ref/vfs.html, and act as they do on Unix.
import { requireFromPackage } from '../workspace.js';
import { contentsOf, DATABASE, withChanges } from './disk.js';
import type { Change, Disk, Operation } from './disk.js';

export interface LoggingSqlite {
  /** Runs one statement. `values` are as better-sqlite3 takes them. */
  run(sql: string, values: unknown[]): void;
  exec(sql: string): void;
  close(): void;
  /** The files as a running program sees them, synced or not. */
  disk(): Disk;
  /** What the file system has been asked to do since this was last called. */
  takeLog(): Operation[];
}

const OK = 0;
const SECTOR_SIZE = 4096;

/** Values for named parameters come together, in an object. */
const isNamed = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);

export async function openLoggingSqlite(start: Disk): Promise<LoggingSqlite> {
  // Each simulation gets a SQLite of its own, so one that was stopped leaves nothing behind.
  const sqlite = await requireFromPackage('@sqlite.org/sqlite-wasm').default();
  const { capi, wasm, vfs, oo1 } = sqlite;
  sqlite.config.warn = () => {}; // It would print each error that it also throws.
  let disk = start;
  let fileCount = start.contents.size;
  const log: Operation[] = [];
  const handles = new Map<number, { file: number; syncsFolder: boolean }>();
  const sharedMemory: number[] = [];

  const heap = (): Uint8Array => wasm.heap8u();
  const fileOf = (handle: number): number => handles.get(handle)?.file ?? -1;
  function answer(pointer: number, value: number | bigint, type = 'i32'): number {
    wasm.poke(pointer, value, type);
    return OK;
  }
  function change(made: Change): number {
    log.push(made);
    disk = withChanges(disk, [made]);
    return OK;
  }

  const fileMethods = {
    xRead(handle: number, into: number, length: number, offset: bigint): number {
      const bytes = contentsOf(disk, fileOf(handle)).subarray(Number(offset)).subarray(0, length);
      heap()
        .fill(0, into, into + length)
        .set(bytes, into);
      return bytes.length < length ? capi.SQLITE_IOERR_SHORT_READ : OK;
    },
    xWrite(handle: number, from: number, length: number, offset: bigint): number {
      const bytes = heap().slice(from, from + length);
      return change({ kind: 'write', file: fileOf(handle), offset: Number(offset), bytes });
    },
    xTruncate: (handle: number, size: bigint) =>
      change({ kind: 'truncate', file: fileOf(handle), size: Number(size) }),
    xSync(handle: number): number {
      const file = fileOf(handle);
      log.push({ kind: 'sync', file });
      if (handles.get(handle)?.syncsFolder) log.push({ kind: 'sync', file: 'folder' });
      handles.set(handle, { file, syncsFolder: false });
      return OK;
    },
    xFileSize: (handle: number, size: number) =>
      answer(size, BigInt(contentsOf(disk, fileOf(handle)).length), 'i64'),
    xShmMap(_handle: number, region: number, size: number, _extend: number, address: number) {
      const memory = sharedMemory[region] ?? wasm.alloc(size);
      if (!sharedMemory[region]) heap().fill(0, memory, memory + size);
      return answer(address, (sharedMemory[region] = memory));
    },
    xShmUnmap(): number {
      sharedMemory.length = 0;
      return OK;
    },
    xCheckReservedLock: (_handle: number, isLocked: number) => answer(isLocked, 0),
    xFileControl: () => capi.SQLITE_NOTFOUND,
    xSectorSize: () => SECTOR_SIZE,
    xDeviceCharacteristics: () => capi.SQLITE_IOCAP_POWERSAFE_OVERWRITE,
    // There is one connection, so no lock is ever contested.
    xLock: () => OK,
    xUnlock: () => OK,
    xShmLock: () => OK,
    xShmBarrier: () => OK,
    xClose: () => OK,
  };
  const io = Object.assign(new capi.sqlite3_io_methods(), { $iVersion: 2 });

  const folderMethods = {
    xOpen(_vfs: number, path: number, handle: number, flags: number, outFlags: number): number {
      const name: string = wasm.cstrToJs(path);
      const file = disk.names.get(name) ?? fileCount++;
      if (!disk.names.has(name)) change({ kind: 'create', name, file });
      // The first sync of a journal or a WAL also syncs the folder, so that its name is safe.
      handles.set(handle, { file, syncsFolder: name !== DATABASE });
      if (outFlags) answer(outFlags, flags);
      return answer(handle, io.pointer);
    },
    xDelete(_vfs: number, path: number, syncsFolder: number): number {
      change({ kind: 'delete', name: wasm.cstrToJs(path) });
      if (syncsFolder) log.push({ kind: 'sync', file: 'folder' });
      return OK;
    },
    xAccess: (_vfs: number, path: number, _flags: number, exists: number) =>
      answer(exists, Number(disk.names.has(wasm.cstrToJs(path)))),
    xFullPathname(_vfs: number, path: number, length: number, into: number): number {
      wasm.cstrncpy(into, path, length);
      return OK;
    },
  };
  const builtIn = new capi.sqlite3_vfs(capi.sqlite3_vfs_find(null));
  const struct = Object.assign(new capi.sqlite3_vfs(), {
    $iVersion: 2,
    $szOsFile: capi.sqlite3_file.structInfo.sizeof,
    $mxPathname: builtIn.$mxPathname,
    $xSleep: builtIn.$xSleep,
    $xCurrentTimeInt64: builtIn.$xCurrentTimeInt64,
  });
  vfs.installVfs({
    io: { struct: io, methods: fileMethods },
    vfs: { struct, methods: folderMethods, name: 'logging' },
  });

  const db = new oo1.DB(DATABASE, 'w', 'logging');
  db.exec('PRAGMA temp_store = MEMORY');

  function run(sql: string, values: unknown[]): void {
    const named = (values.find(isNamed) ?? {}) as Record<string, unknown>;
    const unnamed = values.filter((value) => !isNamed(value));
    const statement = db.prepare(sql);
    try {
      for (let place = 1; place <= statement.parameterCount; place++) {
        const name: string | null = capi.sqlite3_bind_parameter_name(statement.pointer, place);
        const value = name ? named[name.slice(1)] : unnamed.shift();
        // better-sqlite3 binds every number as a double.
        if (typeof value === 'number') capi.sqlite3_bind_double(statement.pointer, place, value);
        else statement.bind(place, value);
      }
      while (statement.step());
    } finally {
      statement.finalize();
    }
  }

  return {
    run,
    exec: (sql) => db.exec(sql),
    close: () => db.close(),
    disk: () => disk,
    takeLog: () => log.splice(0),
  };
}
