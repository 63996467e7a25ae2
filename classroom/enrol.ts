// Works out what a download and the educator's removals do to the class, without recording it yet.
import type { Course } from '../checker/index.ts';
import { readDownload } from './intake/download.ts';
import { changesBy, classAfter } from './intake/hand-ins.ts';
import type { Change, HandIn } from './intake/hand-ins.ts';
import { saidIn } from './intake/responses.ts';
import { placesOf } from './intake/places.ts';
import type { Place } from './intake/places.ts';
import { keepAll } from './record/files.ts';
import type { Folder } from './record/folder.ts';
import type { Results, Row } from './record/results.ts';
import type { Settings } from './record/settings.ts';
import { forStudent } from './shared/config.ts';
import type { Config } from './shared/config.ts';
import { howMany, someOf, who } from './shared/words.ts';

export interface Arrival {
  /** Without one, the class is graded as it stands. */
  input?: string;
  /** The educator's own files and folders, which are nobody's hand-in. */
  skip: string[];
  isWholeClass: boolean;
  toRemove: string[];
}

interface Enrolment {
  platform: string;
  changes: Change[];
  places: Place[];
  /** Whether the platform hides who each student is, so that no gradebook can be filled in. */
  isAnonymous: boolean;
  remarks: string[];
}

const wasRemoved = (student: string, known: Change[]): boolean =>
  known.some(({ handIn, isRemoved }) => isRemoved && handIn.student === student);

function toBeRemoved(student: string, places: Place[], known: Change[]): Change[] {
  const { handIn } =
    places.find((place) => place.student === student) ??
    places.find((place) => place.handIn?.student === student) ??
    {};
  const team = places.filter((place) => handIn && place.handIn === handIn);
  if (team.length > 1 && team.some((place) => place.student === student))
    throw new Error(
      `${student} shares the hand-in "${handIn?.student}" with others. Say whose it is under "owners" in the config.`,
    );
  if (handIn) return [{ handIn, isRemoved: true }];
  if (wasRemoved(student, known)) return [];
  throw new Error(
    `There is no hand-in of "${student}" to remove. Use the student column of grades.csv.`,
  );
}

/** A setting for somebody who has no row would do nothing, and nobody would notice. */
function expectKnown(config: Config, places: Place[], known: Change[]): void {
  const { overrides, adjustments, files, owners, late } = config;
  const students = new Set(places.map(({ student }) => student));
  const handIns = new Set(known.map(({ handIn }) => handIn.student));
  // An extension may be given before there is any sign of its student, unless there is a class list.
  const isListed = places.some(({ member }) => member);
  const personal = Object.keys({ ...overrides, ...adjustments, ...late?.extensions, ...files });
  const stranger = Object.keys({
    ...overrides,
    ...adjustments,
    ...(isListed && late?.extensions),
    ...files,
    ...owners,
  }).find((id) => !students.has(id) && !handIns.has(id));
  if (stranger)
    throw new Error(
      `The config names the student "${stranger}", who is not in this class. Use the student column of grades.csv.`,
    );
  for (const id of personal.filter((each) => !students.has(each))) {
    const team = places.filter(({ handIn }) => handIn?.student === id);
    if (team.length > 0)
      throw new Error(
        `The config names "${id}", which is the hand-in of ${someOf(team.map(who))}. Use the student's id in its place.`,
      );
  }
}

/** The questions that a student had answered. If their new hand-in lacks one, a marker should look. */
function answeredIn(rows: Row[], { student }: HandIn): string[] {
  const { responses = {} } =
    rows.find((row) => row.status !== 'missing' && (row.handIn ?? row).student === student) ?? {};
  return Object.keys(responses).filter((id) => saidIn(responses[id]));
}

export async function enrol(
  course: Course,
  { input, skip, isWholeClass, toRemove }: Arrival,
  { config, gradebook, links }: Settings,
  folder: Folder,
  past: Change[],
  before: Results | undefined,
): Promise<Enrolment> {
  const changes: Change[] = [];
  const remarks: string[] = [];
  const rows = isWholeClass ? [] : (before?.students ?? []);
  if (input) {
    const earlier = classAfter(past).filter(({ released }) => !released);
    const roster = [...(gradebook?.members ?? []), ...earlier];
    const { platform, submissions, ignored } = await readDownload(course, input, skip, roster);
    if (submissions.length === 0) throw new Error(`There are no hand-ins in ${input}.`);
    remarks.push(
      `${howMany(submissions.length, 'hand-in')}${platform === 'plain' ? '' : ` from ${platform}`}.${ignored.length > 0 ? ` Ignored: ${ignored.join(', ')}.` : ''}`,
    );
    const arrivals = await keepAll(folder, submissions, input, past);
    for (const handIn of arrivals) handIn.answeredBefore = answeredIn(rows, handIn);
    const isSettled = (student: string): boolean => Boolean(forStudent(config.owners, student));
    const update = changesBy(arrivals, past, { isWholeClass, isSettled });
    changes.push(...update.changes);
    remarks.push(...update.remarks);

    const arrived = new Set(arrivals.map(({ student }) => student));
    const kept = classAfter([...past, ...changes]).filter(({ student }) => !arrived.has(student));
    if (kept.length > 0)
      remarks.push(
        `Kept from earlier downloads: ${kept.length > 3 ? `${kept.length} hand-ins` : kept.map(who).join(', ')}.`,
      );
  } else if (past.length === 0)
    throw new Error(`There is no class in ${folder.path} yet. Give an INPUT.`);

  function seat(): Omit<Enrolment, 'changes' | 'remarks'> {
    const handIns = classAfter([...past, ...changes]);
    const isAnonymous = handIns.length > 0 && handIns.every((handIn) => handIn.isAnonymous);
    const absent = rows.filter(({ status }) => status === 'missing' && !isAnonymous);
    return {
      platform: handIns.find(({ platform }) => platform !== 'plain')?.platform ?? 'plain',
      places: placesOf(handIns, config, isAnonymous ? undefined : gradebook, absent, links),
      isAnonymous,
    };
  }
  for (const student of toRemove)
    changes.push(...toBeRemoved(student, seat().places, [...past, ...changes]));
  const seated = seat();
  const known = [...past, ...changes];
  for (const { student, handIn, flags } of seated.places)
    if (!handIn && wasRemoved(student, known)) flags.push('An earlier hand-in was removed.');
  expectKnown(config, seated.places, known);
  return { ...seated, changes, remarks };
}
