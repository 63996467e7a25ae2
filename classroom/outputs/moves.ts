// What a rerun says of the marks that have moved since the last one, and why each did.
import { isDeepStrictEqual } from 'node:util';
import { heldIn, isWaiting } from '../record/results.ts';
import type { Results, Row } from '../record/results.ts';
import { someOf, who } from '../shared/words.ts';

const MOST_CHECKS_NAMED = 3;

const passed = (row: Row, id: string): boolean => row.checks?.[id] === 'passed';
const files = ({ chapters }: Row): unknown => chapters?.map((mark) => mark.sha256);

/** Why the mark for the code has moved. */
function codeReasons(old: Row, now: Row, [before, after]: [Results, Results]): (string | false)[] {
  const ids = Object.keys(now.checks ?? {});
  const gained = ids.filter((id) => passed(now, id) && old.checks?.[id] && !passed(old, id));
  const lost = ids.filter((id) => !passed(now, id) && passed(old, id));
  const isSameWork = isDeepStrictEqual(files(old), files(now));
  const settings = Object.entries(before.config).filter(
    ([name, value]) =>
      !['overrides', 'files', 'owners'].includes(name) &&
      !isDeepStrictEqual(value, Reflect.get(after.config, name)),
  );
  return [
    !isSameWork && 'The hand-in has changed.',
    settings.length > 0 && `The config has changed: ${settings.map(([name]) => name).join(', ')}.`,
    isSameWork && old.checkerVersion !== now.checkerVersion && 'The checker has changed.',
    gained.length > 0 && `It now passes ${someOf(gained, MOST_CHECKS_NAMED)}.`,
    lost.length > 0 && `It no longer passes ${someOf(lost, MOST_CHECKS_NAMED)}.`,
    ...heldIn(now),
    heldIn(now).length === 0 && heldIn(old).length > 0 && 'It is no longer held to a ceiling.',
  ];
}

function reasons(old: Row, now: Row, runs: [Results, Results]): (string | false | undefined)[] {
  if (now.override) return [`It is set by hand. ${now.override.reason}`];
  if (now.status !== 'graded') return [now.reason];
  if (isWaiting(now))
    return [`Waiting for a marker: ${Object.keys(now.waiting ?? {}).join(', ')}.`];
  if (old.status !== 'graded' && !old.override) return ['It has now been graded.', ...heldIn(now)];
  return [
    old.override && 'The override has been removed.',
    ...(old.codeScore === now.codeScore ? [] : codeReasons(old, now, runs)),
    old.writtenScore !== now.writtenScore && `The writing now earns ${now.writtenScore ?? 0}.`,
  ];
}

export function describeMoves(before: Results, after: Results): string[] {
  const earlier = new Map(before.students.map((row) => [row.student, row]));
  const moves = after.students.flatMap((now) => {
    const old = earlier.get(now.student);
    earlier.delete(now.student);
    const [from, to] = [old, now].map((row) =>
      row ? (row.score ?? (isWaiting(row) ? 'waiting' : row.status)) : 'new',
    );
    if (from === to) return [];
    const why = (old ? reasons(old, now, [before, after]) : heldIn(now)).filter(Boolean);
    return [[`  ${who(now)}: ${from} → ${to}.`, ...why].join(' ')];
  });
  moves.push(...[...earlier.values()].map((row) => `  ${who(row)}: no longer in the class`));
  return moves.length === 0
    ? ['No mark has moved since the last run.']
    : ['Since the last run:', ...moves];
}
