// The marking scheme: what is graded, and what each check is worth under the educator's config.
import { CEILINGS, checksOf, DEFAULT_SEED, rounded, sum } from '../../checker/index.ts';
import type { Assignment, Band, NumberedCheck } from '../../checker/index.ts';
import { chaptersOf } from '../shared/chapters.ts';
import { chapterName, stepNames } from '../shared/config.ts';
import type { Config } from '../shared/config.ts';
import { questionsIn, titleOf } from '../shared/coursework.ts';
import type { Coursework, Question } from '../shared/coursework.ts';

export interface Scheme {
  config: Config;
  /** The chapters that are graded, and their written questions. */
  chapters: Assignment[];
  questions: Question[];
  /** The checks that count, each with its points after the weights. */
  checks: NumberedCheck[];
  /** A sentence for each way in which a mark may differ from what `npm run check` gave the student. */
  changes: string[];
}

export function schemeOf(coursework: Coursework, config: Config): Scheme {
  const chapters = chaptersOf(coursework.course, config.chapters);
  const checks = chapters.flatMap(checksOf);
  const unused = coursework.course.find((each) => each.origin && !chapters.includes(each));
  if (unused)
    throw new Error(
      `The assignment in ${unused.origin?.folder} would not be graded. Give --chapters with ${unused.number} among them.`,
    );
  const known = [...coursework.course.flatMap(checksOf), ...coursework.questions];
  const stranger = config.drop.find((id) => !known.some((each) => each.id === id));
  if (stranger)
    throw new Error(
      `In the config's drop, "${stranger}" is not a check or a question of the course.`,
    );
  const questions = questionsIn(coursework, chapters);
  return {
    config,
    chapters,
    questions,
    checks: weighed(checks, config),
    changes: [
      ...chapters.flatMap(describeAdded),
      ...describeConfigChanges(chapters, questions, config),
    ],
  };
}

export const pointsOf = ({ checks }: Scheme, chapter: number): number =>
  rounded(sum(checks.filter((check) => check.chapter === chapter).map(({ points }) => points)));

const BANDS: Record<Band, string> = { harmful: 'does harm', unguarded: 'lacks a central promise' };

/** Shares each group's weight, where it has one, among its checks in proportion. */
function shared(
  checks: NumberedCheck[],
  { weights }: Config,
  namesOfGroup: (check: NumberedCheck) => string[],
): NumberedCheck[] {
  return checks.map((check) => {
    const names = namesOfGroup(check);
    const wanted = names.map((name) => weights[name]).find((weight) => weight !== undefined);
    if (wanted === undefined) return check;
    const group = checks.filter((other) => namesOfGroup(other)[0] === names[0]);
    const total = sum(group.map(({ points }) => points));
    return { ...check, points: total === 0 ? 0 : (check.points * wanted) / total };
  });
}

/** A check's own weight is applied first, then its step's, then its chapter's. */
function weighed(checks: NumberedCheck[], config: Config): NumberedCheck[] {
  const kept = checks
    .filter(({ id }) => !config.drop.includes(id))
    .map((check) => ({ ...check, points: config.weights[check.id] ?? check.points }));
  return shared(shared(kept, config, stepNames), config, (check) => [chapterName(check)]);
}

function describeAdded({ number, origin }: Assignment): string[] {
  const count = origin?.added?.length;
  return count
    ? [
        `Chapter ${number} was graded with ${count} more ${count === 1 ? 'check' : 'checks'} than npm run check has.`,
      ]
    : [];
}

/** What a student would call each thing that the config can weigh or drop, by the config's name for it. */
function plainNames(chapters: Assignment[], questions: Question[]): Map<string, string> {
  const names = new Map(questions.map((question) => [question.id, titleOf(question)]));
  names.set('written', 'the writing');
  for (const chapter of chapters)
    for (const check of checksOf(chapter)) {
      names.set(check.id, `“${check.claim}”`).set(chapterName(check), chapterName(check));
      for (const name of stepNames(check))
        names.set(name, `${name} (${chapter.steps[check.step - 1]?.title})`);
    }
  return names;
}

function describeConfigChanges(
  chapters: Assignment[],
  questions: Question[],
  config: Config,
): string[] {
  const { seed, weights } = config;
  // One config may serve several assignments, and speak of chapters that this one leaves out.
  const names = plainNames(chapters, questions);
  const drop = config.drop.flatMap((id) => names.get(id) ?? []);
  const changed = Object.entries(weights)
    .filter(([name]) => names.has(name))
    .map(([name, points]) => `${names.get(name)} is worth ${points}`);
  const ceilings = Object.entries(config.ceilings)
    .filter(([band, percent]) => percent !== CEILINGS[band as Band])
    .map(([band, percent]) => `${percent}% for a store that ${BANDS[band as Band]}`);
  return [
    seed !== DEFAULT_SEED &&
      `The seed was ${seed}, where npm run check uses ${DEFAULT_SEED} unless told otherwise.`,
    changed.length > 0 && `The class has its own weights: ${changed.join('; ')}.`,
    ceilings.length > 0 && `The ceilings were changed: ${ceilings.join(', and ')}.`,
    drop.length > 0 && `Not counted: ${drop.join('; ')}.`,
  ].filter((line) => line !== false);
}
