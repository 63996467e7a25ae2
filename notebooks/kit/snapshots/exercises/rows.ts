// Rows of the snapshots table, for the exercises to start from.
import { sha256 } from '../../../../chapters/starters/snapshot-store.js';

export type Row = [runId: string, number: number, body: string, checksum: string];

export const tableNamed = (table: string): string => `
  CREATE TABLE ${table} (run_id TEXT NOT NULL, number INTEGER NOT NULL,
    body TEXT NOT NULL, checksum TEXT NOT NULL, PRIMARY KEY (run_id, number)) STRICT;`;

export function good(number: number, runId = 'menu'): Row {
  const body = `{"step":${number}}`;
  return [runId, number, body, sha256(body)];
}
