// Each change of each student's mark.
import { groupBy } from '../shared/group-by.ts';
import type { ClassRecord } from './database.ts';
import type { Move } from './results.ts';

/** By student, oldest first. */
export function readMoves(record: ClassRecord): Map<string, Move[]> {
  const rows = record
    .prepare<[], { student: string; move: string }>('SELECT student, move FROM moves ORDER BY id')
    .all();
  const byStudent = [...groupBy(rows, ({ student }) => [student])];
  return new Map(
    byStudent.map(([student, own]) => [student, own.map(({ move }) => JSON.parse(move))]),
  );
}

export function addMoves(record: ClassRecord, moves: Map<string, Move>): void {
  const insert = record.prepare('INSERT INTO moves (student, move) VALUES (?, ?)');
  record.transaction(() => {
    for (const [student, move] of moves) insert.run(student, JSON.stringify(move));
  })();
}
