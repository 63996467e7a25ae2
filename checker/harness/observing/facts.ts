// A state of the file, flattened to labelled lines of text so that any two can be laid side by side.
import type { Comparison } from '../../results.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import type { FailureDetails } from '../verdicts/failures.ts';

export type Facts = Map<string, string>;

export const OBSERVED = 'the observer saw';
const AND = ' and also ';
export const ABSENT = '(none)';
const MOST_ROWS_SHOWN = 8;

/** A label that comes up twice, as in a table that has lost its key, shows both of its values. */
export function addFact(facts: Facts, label: string, value: string): void {
  const others = facts.get(label)?.split(AND) ?? [];
  facts.set(label, [...others, value].toSorted().join(AND));
}

export function sameFacts(left: Facts, right: Facts): boolean {
  return (
    left.size === right.size && [...left].every(([label, value]) => right.get(label) === value)
  );
}

/** A table or a trigger that was made too early has done nothing to the data. */
export function hasOnlyGainedSchema(before: Facts, now: Facts): boolean {
  const rest = [...now].filter(
    ([label, value]) => before.has(label) || !value.startsWith('CREATE'),
  );
  return sameFacts(new Map(rest), before);
}

/** Rows that differ always come before rows that are shown only for context. */
export function compare(states: Record<string, Facts>): Comparison {
  const all = Object.values(states);
  const rows = [...new Set(all.flatMap((facts) => [...facts.keys()]))].map((label) => {
    const cells = all.map((facts) => facts.get(label) ?? ABSENT);
    return { label, cells, differs: new Set(cells).size > 1 };
  });
  const differing = rows.filter((row) => row.differs);
  const context = rows.filter((row) => !row.differs && !row.cells[0]?.startsWith('CREATE'));
  const shown = [...differing, ...context.slice(0, 3)].slice(0, MOST_ROWS_SHOWN);
  return {
    columns: Object.keys(states),
    rows: shown,
    rowsLeftOut: Math.max(differing.length - shown.length, 0),
  };
}

export function expectFacts(
  expected: Facts,
  observed: Facts,
  message: string,
  details?: FailureDetails,
): void {
  if (sameFacts(expected, observed)) return;
  throw new CheckFailure(message, {
    ...details,
    comparison: compare({ expected, [OBSERVED]: observed }),
  });
}
