import { deserialize } from 'node:v8';
import { HEADER_BYTES, TOKEN_BYTES } from '../puppet/protocol.ts';
import type { FromPuppet } from '../puppet/protocol.ts';

const MOST_MESSAGE_MB = 8;

/** Splits the bytes from a puppet into messages. Throws at anything the puppet didn't write. */
export function frameReader(
  token: Buffer,
  deliver: (message: FromPuppet) => void,
): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  return (chunk) => {
    pending = pending.length === 0 ? chunk : Buffer.concat([pending, chunk]);
    while (pending.length > 0) {
      const known = Math.min(pending.length, TOKEN_BYTES);
      if (token.compare(pending, 0, known, 0, known) !== 0) {
        throw new Error("wrote to the checker's private channel");
      }
      if (pending.length < HEADER_BYTES) return;
      const end = HEADER_BYTES + pending.readUInt32BE(TOKEN_BYTES);
      if (end > MOST_MESSAGE_MB * 2 ** 20)
        throw new Error(`produced a value of over ${MOST_MESSAGE_MB} MB`);
      if (pending.length < end) return;
      (deserialize(pending.subarray(HEADER_BYTES, end)) as FromPuppet[]).forEach(deliver);
      pending = pending.subarray(end);
    }
  };
}
