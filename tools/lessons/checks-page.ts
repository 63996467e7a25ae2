// Makes docs/checks.md from the checks themselves.
import { basename } from 'node:path';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import type { Check, Step } from '../../checker/index.ts';

const INTRODUCTION = `# The checks

<!-- Written by \`npm run generate\`. Edit the checks in checker/chapters/, not this page. -->

A check is passed whole or not at all. A check marked † tests a central promise, so failing it can [limit the mark to 70](check.md#points-and-ceilings).
If any check sees the store do harm, the mark is limited to 50.`;

function row({ id, rules, points, claim, promise }: Check): string {
  return `| \`${id}\`${promise ? ' †' : ''} | ${rules.join(', ')} | ${points} | ${claim.replace(/[_|*[\]]/g, '\\$&')} |`;
}

function section({ title, checks }: Step, index: number): string {
  const total = checks.reduce((sum, { points }) => sum + points, 0);
  return [
    `### Checker step ${index + 1}: ${title} (${total} points)\n`,
    '| Check | Rules | Points | Claim |',
    '|---|---|---|---|',
    ...checks.map(row),
  ].join('\n');
}

export function checksPage(): string {
  const chapters = CHAPTERS.flatMap(({ number, contract, steps }) => [
    `## Chapter ${number}`,
    `The rules are those of [its contract](${basename(contract)}).`,
    ...steps.map(section),
  ]);
  return `${[INTRODUCTION, ...chapters].join('\n\n')}\n`;
}
