// Canvas. Its names are only words and numbers joined by "_", as many other files' names are, so a
// download is taken for Canvas's only if it keeps all of Canvas's rules.
//
//   sampleada_LATE_101_9001_store.ts              name, user, attachment, file
//   LATE_anon_aB3xZ_9001_store.ts                 an anonymous assignment
//   sample_ada101_question_55_9001_store.ts       a quiz
import { groupBy } from '../shared/group-by.ts';
import { namesAgree } from '../shared/names.ts';
import type { Person } from '../shared/names.ts';
import { labelled, LATE } from './platform.ts';
import type { Download, Label, Labels, Platform } from './platform.ts';

const NAME = String.raw`(?<name>[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}_-]*?)`;
const ID = String.raw`[1-9]\d*`;
const FILE = String.raw`(?:(?<order>${ID})_(?<file>.+)|(?<page>(?:text|link)\.html))$`;
const QUIZ = new RegExp(String.raw`^${NAME}(?<student>\d+)_question_\d+_${FILE}`, 'u');
const ANONYMOUS = new RegExp(String.raw`^(?<late>LATE_)?anon_(?<student>[A-Za-z\d]+)_${FILE}`);
const NAMED = new RegExp(String.raw`^${NAME}(?<late>_LATE|_late)?_(?<student>${ID})_${FILE}`, 'u');
const DATE = /^\D*_(19|20)\d\d_\d\d?_\d\d?(\D|$)/;

function toLabel(parts: Partial<Record<string, string>>): Label {
  const { student = '', name = 'anon', file, page, late, order } = parts;
  const label = { student, name, file: file ?? page, flags: late ? [LATE] : [] };
  return order ? { ...label, order: Number(order) } : label;
}

const isListed = ({ student, name }: Label, roster: Person[]): boolean =>
  roster.some((person) => person.student === student && namesAgree(person.name, name));

/** In a quiz, nothing stands between a name that ends in a digit and the id. */
function quizLabel(label: Label, roster: Person[]): Label {
  const readings = [...label.student].map((_, at) => ({
    ...label,
    name: label.name + label.student.slice(0, at),
    student: label.student.slice(at),
  }));
  return readings.find((reading) => isListed(reading, roster)) ?? label;
}

/** With three numbers in a row, either the name ends in one or the file's name starts with one. */
function namedLabel(label: Label, roster: Person[]): Label {
  const [, order, file] = new RegExp(`^(${ID})_(.+)`).exec(label.file ?? '') ?? [];
  if (!order || label.flags?.length || isListed(label, roster)) return label;
  const name = `${label.name}_${label.student}`;
  const shifted = { ...label, name, student: String(label.order), order: Number(order), file };
  const [isFirstKnown, isSecondKnown] = [label, shifted].map((reading) =>
    roster.some(({ student }) => student === reading.student),
  );
  if (isFirstKnown !== isSecondKnown) return isFirstKnown ? label : shifted;
  // A course has far more attachments than people, so the attachment has the greatest number.
  const [likely, other] = shifted.order > (label.order ?? 0) ? [shifted, label] : [label, shifted];
  const doubt = `Its file name could also be read as student ${other.student}'s.`;
  return { ...likely, flags: [doubt] };
}

/**
 * Canvas takes a name's first two numbers for the user and the attachment, and shows the file under
 * that attachment's name. So feedback on a zip has to be a zip.
 */
function ofAnAssignment(label: Label): Label {
  const { student, name, order, file = '' } = label;
  const start = name.replace(/(?<=^|_)\d+(?=_|$)/g, 'n$&');
  const extension = /\.zip$/i.test(file) ? 'zip' : 'html';
  const returnAs = order ? `${start}_${student}_${order}_feedback.${extension}` : undefined;
  return { ...label, returnAs, saysIfLate: true };
}

/** Whether any two labels with the same `key` have the same `value`. */
function determines(labels: Label[], key: keyof Label, value: keyof Label): boolean {
  const values = new Map(labels.map((label) => [label[key], label[value]]));
  return labels.every((label) => !label[key] || values.get(label[key]) === label[value]);
}

/** Canvas renames a second upload of one name, so repeats suggest that the number is no student's. */
function isMostlyRepeats(labels: Label[]): boolean {
  const uploads = [...groupBy(labels, ({ student }) => [student]).values()];
  const repeating = uploads.filter((own) => new Set(own.map(({ file }) => file)).size < own.length);
  return 2 * repeating.length > uploads.length;
}

function read({ tops, roster }: Download): Labels {
  const undated = tops.filter((top) => !DATE.test(top));
  const found = new Map([
    ...labelled(undated, NAMED, (parts) => ofAnAssignment(namedLabel(toLabel(parts), roster))),
    ...labelled(tops, ANONYMOUS, (parts) => ({
      ...ofAnAssignment(toLabel(parts)),
      isAnonymous: true,
    })),
    ...labelled(tops, QUIZ, (parts) => quizLabel(toLabel(parts), roster)),
  ]);
  const labels = [...found.values()];
  const isConfirmed = labels.some((label) => label.name && isListed(label, roster));
  const isCanvas =
    determines(labels, 'student', 'name') &&
    (isConfirmed ||
      (2 * labels.length > tops.length &&
        determines(labels, 'order', 'file') &&
        !isMostlyRepeats(labels)));
  return isCanvas ? found : new Map();
}

export const canvas: Platform = { name: 'Canvas', read, usesGradebookIds: true };
