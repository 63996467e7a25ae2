// Reads and writes the snapshots table, as the observer.
import { addFact, MOST_ROWS, sameFacts, show, WRONG_DATA } from '../../index.ts';
import type { Connection, Facts } from '../../index.ts';
import { DatabaseFile, NOT_AS_IT_SHOULD_BE } from '../shared/database-file.ts';
import { canonicalJson } from '../shared/json.ts';
import { insertInto } from '../shared/on-a-store.ts';
import type { Owner } from '../shared/on-a-store.ts';
import { hashOf, rowOf } from './samples.ts';
import type { Row, Snapshot } from './samples.ts';

export const SNAPSHOTS: Owner = {
  name: 'snapshots',
  className: 'SnapshotStore',
  tables: `CREATE TABLE snapshots (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, body TEXT NOT NULL, checksum TEXT NOT NULL,
    PRIMARY KEY (run_id, number)) STRICT;`,
  columns: { snapshots: ['run_id', 'number', 'body', 'checksum'] },
  keys: { snapshots: ['run_id', 'number'] },
};

const BODY_FIELDS = ['version', 'goal', 'step', 'steps', 'memory', 'files'];

export function isDamaged({ body, checksum }: Row): boolean {
  return typeof body !== 'string' || hashOf(body) !== checksum;
}

/** Undefined unless the text is the JSON of an object. */
export function parsedBody({ body }: Row): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(body);
    return Object(parsed) === parsed ? (parsed as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

export function factsOf(rows: readonly Row[]): Facts {
  const facts: Facts = new Map();
  for (const row of rows) {
    const name = `${show(row.runId)} #${show(row.number)}`;
    addFact(facts, `${name} checksum`, isDamaged(row) ? 'does not match the body' : 'matches');
    const body = parsedBody(row);
    if (!body) addFact(facts, `${name} body`, show(row.body));
    for (const field of BODY_FIELDS)
      if (body && field in body) addFact(facts, `${name} ${field}`, canonicalJson(body[field]));
  }
  return facts;
}

export function rowsIn(file: Pick<Connection, 'all'>): Row[] {
  const sql = `SELECT run_id AS runId, number AS number, body AS body, checksum AS checksum
    FROM snapshots LIMIT ${MOST_ROWS}`;
  return file.all(sql) as Row[];
}

export function insert(db: Connection, rows: readonly Row[]): void {
  const values = rows.map(({ runId, number, body, checksum }) => [runId, number, body, checksum]);
  db.runForEach(insertInto(SNAPSHOTS, 'snapshots'), values);
}

export const newestFirst = (rows: readonly Row[], runId: string): Row[] =>
  rows.filter((row) => row.runId === runId).toSorted((left, right) => right.number - left.number);

function describe(row: Row): string {
  const body = parsedBody(row);
  let state = body?.version === 1 ? '' : ` (version ${show(body?.version)})`;
  if (isDamaged(row)) state = body ? ' (not matching its checksum)' : ' (cut short)';
  return `${show(row.runId)} #${row.number}${state}`;
}

export class SnapshotsFile extends DatabaseFile {
  /** Makes the table hold exactly these rows, as another program might. */
  put(rows: readonly Row[]): void {
    const summary = rows.length > 6 ? `${rows.length} snapshots` : rows.map(describe).join(', ');
    this.lab.note(`The observer stores ${summary}.`);
    this.transaction((db) => {
      db.run('DELETE FROM snapshots');
      insert(db, rows);
    });
  }

  expect(rows: readonly Row[], message = NOT_AS_IT_SHOULD_BE): void {
    this.expectRows(factsOf(rows), factsOf(rowsIn(this)), message, WRONG_DATA);
  }

  /** For after a save, when rule N2 lets a store remove old snapshots. Returns the rows that are left. */
  expectSaved(before: readonly Row[], runId: string, snapshot: Snapshot): Row[] {
    const [last] = newestFirst(before, runId);
    const added = rowOf(runId, (last?.number ?? 0) + 1, snapshot);
    const all = [...before, added];
    const needed = newestFirst(all, runId)
      .filter((row) => !isDamaged(row))
      .slice(0, 3);
    const left = rowsIn(this);
    const numbers = new Set(newestFirst(left, runId).map(({ number }) => number));
    const expected = all.filter(
      (row) => row.runId !== runId || needed.includes(row) || numbers.has(row.number),
    );
    // To skip a snapshot that is the same as the last breaks N2, and loses nothing.
    const isRepeat =
      last && sameFacts(factsOf([{ ...last, number: added.number }]), factsOf([added]));
    const isHarmless = isRepeat && sameFacts(factsOf(before), factsOf(left));
    this.expectRows(
      factsOf(expected),
      factsOf(left),
      NOT_AS_IT_SHOULD_BE,
      isHarmless ? undefined : WRONG_DATA,
    );
    return left;
  }
}
