// The record's table of hand-ins.
import type { Change } from '../intake/hand-ins.ts';
import type { ClassRecord } from './database.ts';

export function history(record: ClassRecord): Change[] {
  const all = record.prepare<[], { hand_in: string; is_removed: number }>(
    'SELECT hand_in, is_removed FROM hand_ins ORDER BY id',
  );
  return all
    .all()
    .map((row) => ({ handIn: JSON.parse(row.hand_in), isRemoved: Boolean(row.is_removed) }));
}

export function append(record: ClassRecord, changes: Change[]): void {
  const insert = record.prepare(
    'INSERT INTO hand_ins (student, hand_in, is_removed) VALUES (?, ?, ?)',
  );
  for (const { handIn, isRemoved = false } of changes)
    insert.run(handIn.student, JSON.stringify(handIn), Number(isRemoved));
}
