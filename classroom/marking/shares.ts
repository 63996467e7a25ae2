// Shares the written work among the markers. A share is remembered, so a late hand-in moves nobody's work.
import { randomUUID } from 'node:crypto';
import { sha256 } from '../../tools/sha256.ts';
import { recall, remember } from '../record/database.ts';
import type { ClassRecord } from '../record/database.ts';
import { handInsOf, markedAs } from '../record/results.ts';
import type { Results, Row } from '../record/results.ts';
import { forStudent } from '../shared/config.ts';
import type { Sharing } from '../shared/config.ts';
import type { Question } from '../shared/coursework.ts';
import { groupBy } from '../shared/group-by.ts';

export const MARKERS = 'markers';
const [SHARES, SALT] = ['shares', 'salt'];

/** One answer that a person has marked, or has yet to mark. */
export interface Task {
  row: Row;
  question: Question;
  isDone: boolean;
  marker?: string;
}

interface Remembered extends Pick<Sharing, 'by' | 'markers'> {
  /** By a question's id, or a hand-in's slug. */
  markerOf: Record<string, string>;
}

export const sheetOf = (marker: string): string => `${marker}.csv`;

/** Gives a function that makes the code that hides a hand-in's name. Only this record can make it. */
export function codesIn(record: ClassRecord): (slug: string) => string {
  const salt = recall<string>(record, SALT) ?? randomUUID();
  remember(record, SALT, salt);
  return (slug) => `hidden-${sha256(salt + slug).slice(0, 10)}`;
}

function tasksIn({ students, counted }: Results, questions: Question[]): Task[] {
  const handIns = handInsOf(students);
  return questions
    .filter(({ id }) => counted.includes(id))
    .flatMap((question) =>
      [...handIns.values()].flatMap((team) => {
        const row = team[0] as Row;
        const isDone = row.typed[question.id]?.mark !== undefined;
        return isDone || row.waiting?.[question.id] ? { row, question, isDone } : [];
      }),
    );
}

/** Throws unless each name in `assign` is a student or a question, whichever the marking is shared by. */
export function expectAssignable(
  sharing: Sharing | undefined,
  students: string[],
  questions: Question[],
): void {
  const known = sharing?.by === 'student' ? students : questions.map(({ id }) => id);
  const stranger = Object.keys(sharing?.assign ?? {}).find((name) => !known.includes(name));
  if (stranger)
    throw new Error(
      `The marking is shared by ${sharing?.by}, and "${stranger}" in marking.assign is not one. Use the ${sharing?.by} column of written.csv.`,
    );
}

/** Every answer that needs a person. Each has a `marker` if the config shares them out. */
export function shareOut(results: Results, questions: Question[], record: ClassRecord): Task[] {
  const tasks = tasksIn(results, questions);
  if (!results.config.marking) return tasks;
  const { markers, by, assign } = results.config.marking;
  const last = recall<Remembered>(record, SHARES);
  const hasNewMarker = markers.some((name) => !last?.markers.includes(name));
  const parts = groupBy(tasks, ({ row, question }) => [
    by === 'student' ? markedAs(row) : question.id,
  ]);
  const teams = handInsOf(results.students);

  /** A new marker takes over some of what nobody has begun. */
  function settledMarker(part: string, own: Task[]): string | undefined {
    const names = by === 'student' ? (teams.get(part) ?? []).map(({ student }) => student) : [part];
    const chosen = names.map((name) => forStudent(assign, name)).find(Boolean);
    const former = last?.by === by ? forStudent(last.markerOf, part) : undefined;
    const staysPut = !hasNewMarker || own.some(({ isDone }) => isDone);
    return chosen ?? markers.find((name) => name === former && staysPut);
  }

  // An answer that is worth more takes longer to mark.
  const sizeOf = (own: Task[]): number =>
    own.reduce((total, { question }) => total + question.max, 0);
  const loads = new Map(markers.map((name) => [name, 0]));
  const markerOf = last?.by === by ? { ...last.markerOf } : {};
  const inOrder = [...parts]
    .map(([part, own]) => ({ part, own, settled: settledMarker(part, own) }))
    .toSorted(
      (left, right) =>
        Number(!left.settled) - Number(!right.settled) || sizeOf(right.own) - sizeOf(left.own),
    );
  for (const { part, own, settled } of inOrder) {
    const least = Math.min(...loads.values());
    const marker = settled ?? (markers.find((name) => loads.get(name) === least) as string);
    loads.set(marker, (loads.get(marker) ?? 0) + sizeOf(own));
    markerOf[part] = marker;
    for (const task of own) task.marker = marker;
  }
  remember(record, SHARES, { by, markers, markerOf } satisfies Remembered);
  return tasks;
}
