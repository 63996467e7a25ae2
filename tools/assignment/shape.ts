// The mistakes in an assignment that show without running a check.
import * as v from 'valibot';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { checksOf } from '../../checker/index.ts';
import type { Evaluated } from '../../checker/index.ts';
import { baseOf } from './modules.ts';

const text = v.pipe(v.string(), v.nonEmpty('it is empty'));
const flag = v.optional(v.boolean());
const someOf = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(v.array(item), v.nonEmpty('it is empty'));
/** A misspelt field would otherwise be ignored, and might have moved a mark. */
const exactly = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.strictObject(entries, ({ expected, received }) =>
    expected === 'never'
      ? 'there is no such field'
      : received === 'undefined'
        ? 'it is missing'
        : 'it has to be an object',
  );

const Check = exactly({
  id: v.pipe(v.string(), v.regex(/^[a-z][a-z\d-]*$/, 'use lower-case letters, digits and hyphens')),
  rules: someOf(text),
  claim: text,
  points: v.pipe(v.number(), v.finite(), v.minValue(0)),
  promise: v.optional(
    v.object(
      { band: v.picklist(['harmful', 'unguarded']), because: text },
      'it takes centralPromise(text)',
    ),
  ),
  seesNoHarm: flag,
  hint: text,
  read: v.optional(text),
  needs: v.optional(text),
  waits: flag,
  run: v.function(),
});

const Assignment = exactly({
  number: v.optional(v.number()),
  title: text,
  contract: text,
  fileName: v.pipe(
    v.string(),
    v.regex(/^[\w-]+\.ts$/, 'it has to be a plain name, such as bank.ts'),
  ),
  exportName: v.pipe(v.string(), v.regex(/^\w+$/, "it has to be a class's name")),
  support: v.optional(text),
  packages: v.optional(v.array(text)),
  steps: someOf(exactly({ title: text, checks: someOf(Check) })),
  mistakes: v.optional(v.array(v.tuple([v.instance(RegExp), text]))),
  hintsOnly: flag,
  control: exactly({ file: text, description: text, passes: text, fails: text }),
  tornStateCheck: v.optional(text),
});

/** One line for each, which starts with its file and line. */
export function mistakesIn({ exported, placeOf, placeOfCheck }: Evaluated): string[] {
  if (exported === undefined)
    return [
      `${placeOf()}: There is no default export. Write: export default defineAssignment({ … })`,
    ];
  const { issues } = v.safeParse(Assignment, exported);
  if (issues)
    return issues.map((issue) => {
      const [step, check] = [issue.path?.[1], issue.path?.[3]].map(
        (part) => part?.value as { id?: unknown },
      );
      const field = issue.path?.at(-1)?.key;
      if (step && typeof check?.id === 'string')
        return `${placeOfCheck(check.id)}: "${field}" of the check "${check.id}": ${issue.message}.`;
      return `${placeOf(`${field}: `)}: ${v.getDotPath(issue) ?? 'The default export'}: ${issue.message}.`;
    });

  const checks = checksOf(exported);
  const base = baseOf(exported);
  const ids = checks.map(({ id }) => id);
  // One config may name the checks of several chapters.
  const others = base ? CHAPTERS.filter((chapter) => chapter !== base).flatMap(checksOf) : [];
  const { passes, fails } = exported.control;
  return [
    ...checks.flatMap(({ id, needs }, index) => [
      (ids.indexOf(id) < index || others.some((other) => other.id === id)) &&
        `${placeOfCheck(id)}: Two checks have the id "${id}".`,
      needs &&
        !ids.slice(0, index).includes(needs) &&
        `${placeOf(`needs: "${needs}"`)}: "${id}" needs "${needs}", and no check before it has that id.`,
    ]),
    ...Object.entries({ passes, fails }).map(
      ([field, id]) =>
        !ids.includes(id) &&
        `${placeOf(`${field}: `)}: control.${field}: no check has the id "${id}".`,
    ),
    checks.every(({ points }) => points === 0) &&
      `${placeOf('points: ')}: No check is worth any points.`,
  ].filter((line) => typeof line === 'string');
}
