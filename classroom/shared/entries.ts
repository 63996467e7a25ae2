// Lists a folder or a zip as a flat list of entries. Nothing is unpacked under a name that a
// student chose, and no link is followed.
import { isUtf8 } from 'node:buffer';
import { createReadStream, createWriteStream, lstatSync, readdirSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import yauzl from 'yauzl';

export interface Entry {
  /** Separated by "/", and free of "." and "..". */
  path: string;
  /** `unsafe` is a link, a device, or a name that points out of its folder. It is never read. */
  kind: 'file' | 'folder' | 'unsafe';
  size: number;
  open(): Promise<Readable>;
  /** Where it is on disk, unless it is inside a zip. */
  onDisk?: string | Buffer;
  /** The platform's number for the upload that it came in. A later upload has a greater one. */
  order?: number;
  /** It was last saved no later than this time, in milliseconds. */
  savedBy?: number;
}

export const LIMITS = {
  entries: 200_000,
  zipDepth: 4,
  unpackedMb: 1024,
  folderDepth: 64,
  documentMb: 20,
};

/** The hand-in can't be read. The message goes in the student's note. */
export class Unreadable extends Error {}

/** Whether the fault is this machine's, such as a full disk, and so not the hand-in's. */
export function isMachineError(error: unknown): error is Error {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  // Only our own files are ever renamed. Windows refuses while a virus scanner has one open.
  return (
    syscall === 'rename' ||
    /^E(NOSPC|DQUOT|NOMEM|MFILE|NFILE|IO|ROFS|BUSY|AGAIN|STALE|FBIG)$/.test(String(code))
  );
}

const CLUTTER =
  /^(__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|node_modules|\.git|\.cache|\.jupyter|\.ipynb_checkpoints|\.venv)$/i;
const [FILE_TYPE_BITS, LINK] = [0o170000, 0o120000];

export const readEntry = async (entry: Entry): Promise<Buffer> => buffer(await entry.open());
export const copyEntry = async (entry: Entry, to: string): Promise<void> =>
  pipeline(await entry.open(), createWriteStream(to));

const DAY_MS = 24 * 3600 * 1000;

/** Some tools give every file a date in 1970 or 1980, which says nothing. */
const dated = (time: number): number | undefined => (time > Date.UTC(2000) ? time : undefined);

const never = (): never => {
  throw new Unreadable('It is not an ordinary file.');
};

export function fileEntry(path: string, onDisk: string | Buffer, size: number): Entry {
  return { path, kind: 'file', size, onDisk, open: async () => createReadStream(onDisk) };
}

/** Names are read as bytes, because an old one may not be UTF-8. */
export function listFolder(folder: Buffer, prefix = '', entries: Entry[] = []): Entry[] {
  for (const bytes of readdirSync(folder, 'buffer')) {
    const name = bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1').normalize();
    if (CLUTTER.test(name)) continue;
    const [path, onDisk] = [prefix + name, Buffer.concat([folder, Buffer.from('/'), bytes])];
    try {
      const stats = lstatSync(onDisk);
      const isFolder = stats.isDirectory() && path.split('/').length < LIMITS.folderDepth;
      if (isFolder) listFolder(onDisk, `${path}/`, entries);
      entries.push(
        stats.isFile()
          ? { ...fileEntry(path, onDisk, stats.size), savedBy: dated(stats.mtimeMs) }
          : { path, kind: isFolder ? 'folder' : 'unsafe', size: 0, open: never },
      );
    } catch (error) {
      if (isMachineError(error)) throw error;
      entries.push({ path, kind: 'unsafe', size: 0, open: never });
    }
  }
  return entries;
}

function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: yauzl.Entry): string {
  // macOS writes UTF-8 without saying so.
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false).normalize();
}

export async function openZip(file: string | Buffer): Promise<yauzl.ZipFile> {
  const zip = await yauzl.openPromise(file as string, { decodeStrings: false, autoClose: false });
  return zip.on('error', () => {}); // The read that met the error reports it.
}

export async function listZip(zip: yauzl.ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const stored of zip.eachEntry()) {
    const name = nameOf(stored);
    const parts = name.split('/').filter((part) => part !== '' && part !== '.');
    if (parts.length === 0 || parts.some((part) => CLUTTER.test(part))) continue;
    const isLink = ((stored.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === LINK;
    const isUnsafe =
      isLink || parts.includes('..') || name.includes('\0') || parts.length > LIMITS.folderDepth;
    entries.push({
      path: parts.map((part) => (part === '..' ? '_' : part)).join('/'),
      kind: isUnsafe ? 'unsafe' : name.endsWith('/') ? 'folder' : 'file',
      size: stored.uncompressedSize,
      // A zip's dates have no time zone.
      savedBy: dated(stored.getLastModDate().getTime() + DAY_MS),
      open: async () => {
        if (stored.isEncrypted()) throw new Unreadable(`${name} is protected by a password.`);
        return zip.openReadStreamPromise(stored);
      },
    });
  }
  return entries;
}
