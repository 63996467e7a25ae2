// Each student's history: which marks have moved since the last run, and why each did.
import { isDeepStrictEqual } from 'node:util';
import type { ClassRecord } from '../record/database.ts';
import { addMoves, readMoves } from '../record/moves.ts';
import { handInOf, heldIn, isWaiting } from '../record/results.ts';
import type { Adjustment, Move, Results, Row } from '../record/results.ts';
import { howMany, someOf } from '../shared/words.ts';
import { nameOf } from './adjustments.ts';
import type { Scheme } from './scheme.ts';

type Sentences = (string | false | undefined)[];
type Runs = [before: Results, after: Results];

const MOST_CHECKS_NAMED = 2;
const SCHEME_SETTINGS = ['chapters', 'seed', 'weights', 'drop', 'ceilings'] as const;

const passed = (row: Row, id: string): boolean => row.checks?.[id] === 'passed';
const hasChanged = (old: Row, now: Row): boolean =>
  (now.chapters ?? []).some(({ chapter, sha256 }) =>
    old.chapters?.some((mark) => mark.chapter === chapter && mark.sha256 !== sha256),
  );
const standingOf = (row: Row): Move['to'] => row.score ?? (isWaiting(row) ? 'waiting' : row.status);

/** Why the mark for the code has moved. */
function codeReasons(old: Row, now: Row, { checks }: Scheme): Sentences {
  const claims = (hasMoved: (id: string) => unknown): string =>
    someOf(
      checks.filter(({ id }) => hasMoved(id)).map(({ claim }) => `“${claim}”`),
      MOST_CHECKS_NAMED,
    );
  const gained = claims((id) => passed(now, id) && old.checks?.[id] && !passed(old, id));
  const lost = claims((id) => !passed(now, id) && passed(old, id));
  return [
    !hasChanged(old, now) &&
      old.checkerVersion !== now.checkerVersion &&
      'The checker has changed.',
    gained && `It now passes ${gained}.`,
    lost && `It no longer passes ${lost}.`,
    ...heldIn(now),
    heldIn(now).length === 0 && heldIn(old).length > 0 && 'It is no longer held to a ceiling.',
  ];
}

const notIn = (these: Row | undefined, those: Row | undefined): Adjustment[] =>
  (these?.adjustments ?? []).filter(
    ({ points, reason }) =>
      !those?.adjustments?.some((other) => other.points === points && other.reason === reason),
  );

function adjustmentReasons(old: Row | undefined, now: Row): Sentences {
  return [
    ...notIn(old, now).map((each) => `${nameOf(each)} taken away.`),
    ...notIn(now, old).map((each) => `${nameOf(each)}.`),
  ];
}

function reasons(old: Row | undefined, now: Row, [before, after]: Runs, scheme: Scheme): Sentences {
  if (now.override) return ['It is set by hand.'];
  if (now.status !== 'graded') return [now.reason];
  const waits = `Waiting for a marker: ${howMany(Object.keys(now.waiting ?? {}).length, 'answer')}.`;
  if (old?.status !== 'graded')
    return [
      old?.override && 'The override has been removed.',
      'The code has been graded.',
      isWaiting(now) && waits,
      ...heldIn(now),
      ...adjustmentReasons(undefined, now),
    ];
  const settings = SCHEME_SETTINGS.filter(
    (name) => !isDeepStrictEqual(before.config[name], after.config[name]),
  );
  return [
    old.override && 'The override has been removed.',
    hasChanged(old, now) && 'The hand-in has changed.',
    settings.length > 0 && `The marking scheme has changed: ${settings.join(', ')}.`,
    ...(old.codeScore === now.codeScore ? [] : codeReasons(old, now, scheme)),
    isWaiting(now)
      ? waits
      : (old.writtenScore !== now.writtenScore || before.writtenMax !== after.writtenMax) &&
        `The writing now earns ${now.writtenScore ?? 0} of ${after.writtenMax}.`,
    ...adjustmentReasons(old, now),
  ];
}

/** Records each move, and gives every row its `history`. Returns this run's moves, by student. */
export function recordMoves(
  record: ClassRecord,
  before: Results | undefined,
  after: Results,
  scheme: Scheme,
): Map<string, Move> {
  const past = readMoves(record);
  const earlier = new Map(before?.students.map((row) => [row.student, row]));
  const at = `${new Date().toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const moves = new Map<string, Move>();
  for (const now of after.students) {
    const [old, history] = [earlier.get(now.student), past.get(now.student) ?? []];
    // The record is asked first, because a run may have been killed before it wrote results.json.
    const last = history.at(-1) ?? (old && { to: standingOf(old), outOf: before?.maxScore });
    const [from, to, outOf] = [last?.to ?? 'new', standingOf(now), after.maxScore];
    const hasMoved = from !== to || (now.score !== null && last?.outOf !== outOf);
    // A penalty can come in the run that a regrade gives the same points back.
    const given = notIn(now, old);
    const isOffset =
      isDeepStrictEqual(old && standingOf(old), to) &&
      old &&
      [...given, ...notIn(old, now)].length > 0;
    if (hasMoved || isOffset) {
      const handIn = handInOf(now);
      const why = reasons(
        old && handInOf(old) === handIn ? old : undefined,
        now,
        [before ?? after, after],
        scheme,
      )
        .filter(Boolean)
        .join(' ');
      const note = [now.override ?? [], given]
        .flat()
        .map(({ reason }) => reason)
        .join(' ');
      const move = { at, from, to, outOf, why, handIn, ...(note && { note }) };
      if (hasMoved || history.at(-1)?.why !== why) moves.set(now.student, move);
    }
    now.history = [history, moves.get(now.student) ?? []].flat();
  }
  addMoves(record, moves);
  return moves;
}
