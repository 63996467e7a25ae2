import v8 from 'node:v8';
import { HEADER_BYTES, TOKEN_BYTES } from './protocol.ts';

// Taken now, before a hand-in has had the chance to replace it.
const { serialize } = v8;

/** V8's own format, because JSON would lose NaN, undefined and bytes. */
export function toFrame(token: Buffer, message: object): Buffer {
  const body = serialize(message);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  token.copy(frame);
  frame.writeUInt32BE(body.length, TOKEN_BYTES);
  body.copy(frame, HEADER_BYTES);
  return frame;
}
