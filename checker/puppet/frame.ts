// How messages travel between processes: a token, the message's length, then the message.
import fs from 'node:fs';
import v8 from 'node:v8';
import { HEADER_BYTES, TOKEN_BYTES } from './protocol.ts';

const MOST_MESSAGE_MB = 8;

// Taken now, before a hand-in has had the chance to replace them.
const { serialize } = v8;
const { writeSync } = fs;

const scratch = Buffer.allocUnsafe(256 * 1024);

export function writeAll(fd: number, bytes: Buffer): void {
  for (let written = 0; written < bytes.length;) written += writeSync(fd, bytes, written);
}

/** Blocks until there is something to read. Undefined once the other end has gone. */
export function readSome(fd: number): Buffer | undefined {
  const length = fs.readSync(fd, scratch, 0, scratch.length, null);
  return length > 0 ? Buffer.from(scratch.subarray(0, length)) : undefined;
}

/** V8's own format, because JSON would lose NaN, undefined and bytes. */
export function toFrame(token: Buffer, message: object): Buffer {
  const body = serialize(message);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  token.copy(frame);
  frame.writeUInt32BE(body.length, TOKEN_BYTES);
  body.copy(frame, HEADER_BYTES);
  return frame;
}

/** Splits bytes into messages. Throws at anything that `toFrame` didn't write with this token. */
export function frameReader<Message>(
  token: Buffer,
  deliver: (message: Message) => void,
): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let missing = 0;
  return (chunk) => {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    let pending = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    while (pending.length > 0) {
      const known = Math.min(pending.length, TOKEN_BYTES);
      if (token.compare(pending, 0, known, 0, known) !== 0) {
        throw new Error("wrote to the checker's private channel");
      }
      if (pending.length < HEADER_BYTES) break;
      const end = HEADER_BYTES + pending.readUInt32BE(TOKEN_BYTES);
      if (end > MOST_MESSAGE_MB * 2 ** 20)
        throw new Error(`produced a value of over ${MOST_MESSAGE_MB} MB`);
      missing = end - pending.length;
      if (missing > 0) break;
      deliver(v8.deserialize(pending.subarray(HEADER_BYTES, end)) as Message);
      pending = pending.subarray(end);
    }
    chunks = pending.length > 0 ? [pending] : [];
  };
}
