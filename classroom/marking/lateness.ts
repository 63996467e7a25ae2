// The late policy. It is worked out afresh in each run, so a new date or policy undoes its penalty.
import type { HandIn } from '../intake/hand-ins.ts';
import type { Place } from '../intake/places.ts';
import type { Timing } from '../platforms/gradebooks/index.ts';
import type { Row } from '../record/results.ts';
import type { LatePolicy } from '../shared/config.ts';
import { DAY, minutesBetween, offsetOf, TIME_EXAMPLE } from '../shared/times.ts';
import { howMany, someOf, who } from '../shared/words.ts';

/** A number of days, or a new deadline. */
type Extension = number | string | undefined;

/** Minutes, or `true` for late by an unknown amount. Undefined if nothing says. */
function lateBy(
  { handedInAt, late }: Timing,
  due: string | undefined,
  extension: Extension,
): Timing['late'] {
  // The platform knows of extensions that were given there.
  if (late === 0) return 0;
  const isDate = typeof extension === 'string';
  const deadline = isDate ? extension : due;
  const offset = offsetOf(deadline) ?? offsetOf(due);
  const extraDays = isDate ? 0 : (extension ?? 0) * DAY;
  const extra = isDate ? due && minutesBetween(due, extension, offset) : extraDays;
  const readings = [
    handedInAt && deadline ? minutesBetween(deadline, handedInAt, offset) - extraDays : [],
    typeof late === 'number' && typeof extra === 'number' ? late - extra : [],
  ].flat();
  // Where the clock and the platform disagree, the student gets the better of the two.
  if (readings.length > 0) return Math.min(...readings);
  // Nothing shows that they overran their extension.
  return late && (extension ? 0 : true);
}

function durationOf(minutes: number): string {
  const parts = {
    day: Math.floor(minutes / DAY),
    hour: Math.floor((minutes % DAY) / 60),
    minute: Math.ceil(minutes % 60),
  };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count > 0 ? howMany(count, unit) : []))
    .join(' ');
}

/** The penalty, in per cent of the maximum. A `flag` says why a late hand-in has none. */
export function penaltyFor(
  timing: Timing,
  { due, percentPerDay, flatPercent, mostPercent, graceMinutes }: LatePolicy,
  extension: Extension,
): { percent: number; reason: string } | { flag: string } | undefined {
  const minutes = lateBy(timing, due, extension);
  if (minutes === undefined || (minutes !== true && minutes <= graceMinutes)) return undefined;
  const after = extension ? ', after the extension' : '';
  const start =
    minutes === true ? 'Handed in late.' : `Handed in ${durationOf(minutes)} late${after}.`;
  const isByDay = minutes !== true && percentPerDay !== undefined;
  const full = isByDay ? Math.ceil(minutes / DAY) * percentPerDay : flatPercent;
  if (full === undefined)
    return {
      flag: 'It has no late penalty, because nothing says how late it was. Give late.flatPercent.',
    };
  const rate = isByDay && `Each day, or part of a day, costs ${percentPerDay}%.`;
  const cap = full > mostPercent && `Lateness costs ${mostPercent}% at most.`;
  return {
    percent: Math.min(full, mostPercent),
    reason: [start, rate, cap].filter(Boolean).join(' '),
  };
}

/** Throws if the policy can't be applied to these times. Otherwise it names those whom it can't reach. */
export function reviewPolicy(policy: LatePolicy | undefined, places: Place[]): string[] {
  if (!policy) return [];
  const handedIn = places.filter(({ handIn }) => handIn);
  const byClock = handedIn.filter(({ handedInAt, late }) => handedInAt && late === undefined);
  if (
    !policy.due &&
    byClock.some(({ member, handIn }) => handIn?.handedInAt || !member?.handedInAt)
  )
    throw new Error(
      `The late policy needs to know when the work was due. Give late.due in the config, as in ${TIME_EXAMPLE}.`,
    );
  const zoned = handedIn.find(({ handedInAt }) => offsetOf(handedInAt));
  if (zoned && policy.due && !offsetOf(policy.due))
    throw new Error(
      `The hand-ins' times have a time zone, as in "${zoned.handedInAt}". Give late.due its offset from UTC too, as in "${policy.due} -05:00".`,
    );
  const unknown = handedIn.filter((place) => lateBy(place, policy.due, undefined) === undefined);
  if (unknown.length === 0) return [];
  const advice = unknown.some(({ member }) => member?.isAbsent)
    ? ' The worksheet is older than their hand-in. Download it again, and give it with --gradebook.'
    : '';
  return [
    `No late penalty, because nothing says when they handed in: ${someOf(unknown.map(who))}.${advice}`,
  ];
}

/**
 * Moodle's worksheet says how late a student's latest work is, and its download holds that work.
 * With one of them out of date, a penalty would go to the wrong version. `given` is what this run was given.
 */
export function expectInStep(
  places: Place[],
  arrived: HandIn[],
  before: Row[],
  given: { hasDownload: boolean; hasGradebook: boolean },
): void {
  const fromSheet = places.filter(({ handIn, member }) => handIn?.platform === 'Moodle' && member);
  if (!given.hasGradebook && fromSheet.some(({ handIn }) => arrived.includes(handIn as HandIn)))
    throw new Error(
      'The late policy goes by the worksheet, and this download is newer. Nothing has been changed. Download the worksheet again, and give it too, with --gradebook.',
    );
  const times = new Map(before.map(({ student, handedInAt }) => [student, handedInAt]));
  const again = fromSheet.filter(
    ({ student, handedInAt, member }) =>
      handedInAt &&
      handedInAt === member?.handedInAt &&
      handedInAt > (times.get(student) ?? handedInAt),
  );
  if (!given.hasDownload && again.length > 0)
    throw new Error(
      `The worksheet says that these have handed in again: ${someOf(again.map(who))}. Nothing has been changed. Download the submissions again, and give them too.`,
    );
}
