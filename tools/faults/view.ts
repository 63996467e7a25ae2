// The report on a learner's tests, as text and as the figures that are handed in.
import { alignColumns, escapeControlCharacters } from '../../checker/index.ts';
import { describeTests } from '../hand-in-format.ts';
import type { OwnTests } from '../hand-in-format.ts';
import type { FaultsReport } from './judge.ts';

export const figuresOf = ({ faults, right, problem }: FaultsReport): OwnTests => ({
  caught: faults.filter(({ caughtBy }) => caughtBy.length > 0).length,
  faults: faults.length,
  wronglyFailed: right.filter(({ failedBy }) => failedBy.length > 0).length,
  ran: problem === undefined,
});

function rightStores({ right }: FaultsReport): string[] {
  const lines = right.flatMap(({ about, failedBy }) => [
    `  ${failedBy.length > 0 ? '✗' : '✓'} ${about}`,
    ...failedBy.flatMap(({ name, error }) => [
      `      wrongly failed by "${name}"`,
      `        ${error.split('\n')[0]}`,
    ]),
  ]);
  if (right.some(({ failedBy }) => failedBy.length > 0))
    lines.push('  A test that fails a right store catches nothing, until it is mended.');
  return ['Right stores, which every test must pass', ...lines];
}

function faultyStores({ faults }: FaultsReport): string[] {
  const rows = faults.map(({ name, about, caughtBy }) => [
    caughtBy.length > 0 ? '  ✓ caught' : '  ✗ slipped by',
    name,
    about,
  ]);
  const lines = alignColumns(rows).flatMap((line, index) => {
    const [first, ...more] = faults[index]?.caughtBy ?? [];
    const others = more.length > 0 ? ` and ${more.length} more` : '';
    return first === undefined ? [line] : [line, `      by "${first}"${others}`];
  });
  return ['Faulty stores, which some test must fail', ...lines];
}

export function faultsText(report: FaultsReport): string {
  const { problem, skipped } = report;
  const parts = problem
    ? [[problem]]
    : [
        rightStores(report),
        faultyStores(report),
        skipped.map((name) => `"${name}" was skipped, and catches nothing.`),
      ];
  const text = [...parts, [describeTests(figuresOf(report))]]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'));
  return escapeControlCharacters(text.join('\n\n'));
}
