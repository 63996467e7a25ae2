import { createHash } from 'node:crypto';

export function sha256(contents: string | Buffer): string {
  return createHash('sha256').update(contents).digest('hex');
}
