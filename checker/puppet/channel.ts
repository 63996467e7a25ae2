// The puppet's end of the channel. It blocks, which is how a synchronous call can stand still in
// the middle of a transaction while the harness looks at the file.
import fs from 'node:fs';
import v8 from 'node:v8';
import { toFrame, writeAll } from './frame.ts';
import { CHANNEL_FD, HEADER_BYTES, TOKEN_BYTES } from './protocol.ts';
import type { FromPuppet, ToPuppet } from './protocol.ts';

// Taken now, before a hand-in has had the chance to replace them.
const { readSync } = fs;
const { deserialize } = v8;
const kill = process.kill.bind(process);

const heldBack: FromPuppet[] = [];
let token: Buffer = Buffer.alloc(0);

function readExactly(length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length;) {
    const count = readSync(CHANNEL_FD, bytes, filled, length - filled, null);
    if (count === 0) kill(process.pid, 'SIGKILL'); // The harness has gone.
    filled += count;
  }
  return bytes;
}

export function receive(): ToPuppet {
  const header = readExactly(HEADER_BYTES);
  token = header.subarray(0, TOKEN_BYTES);
  return deserialize(readExactly(header.readUInt32BE(TOKEN_BYTES))) as ToPuppet;
}

/** Holds a message back until the next `send`, which spares the harness a wake-up. */
export function sendLater(message: FromPuppet): void {
  heldBack.push(message);
}

/** The latest message, if it is still held back and so can be added to. */
export const lastUnsent = (): FromPuppet | undefined => heldBack.at(-1);

export function send(message: FromPuppet): void {
  writeAll(CHANNEL_FD, toFrame(token, [...heldBack.splice(0), message]));
}
