// The table of all the students, which can be sorted and filtered.
import { rounded, sum, tag } from '../../../../checker/index.ts';
import type { Content } from '../../../../checker/index.ts';
import { kindOf, signed } from '../../../marking/adjustments.ts';
import { isWaiting, scoreIn } from '../../../record/results.ts';
import type { Results, Row } from '../../../record/results.ts';
import { link, list, plain, section } from '../page.ts';
import { nameOf, pageOf } from './parts.ts';

/** It runs in the browser. Without it the table is still whole. */
export const SCRIPT = `
const part = document.getElementById('table');
const [search, menu, shown] = ['input', 'select', 'output'].map((name) => part.querySelector(name));
const rows = [...part.querySelectorAll('tbody tr')];
const headings = [...part.querySelectorAll('th')];
const textOf = (row, column) => row.cells[column].textContent;
const folded = (text) => text.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase();

function filter() {
  const words = folded(search.value).split(' ');
  for (const row of rows) {
    const text = folded([...row.cells].map((cell) => cell.textContent).join(' '));
    const labels = textOf(row, headings.length - 2).split(', ');
    row.hidden = !words.every((word) => text.includes(word)) || (menu.value !== '' && !labels.includes(menu.value));
  }
  shown.value = rows.filter((row) => !row.hidden).length + ' of ' + rows.length;
}

function sort(heading, column) {
  const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  for (const other of headings) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
  const compare = (left, right) => {
    if (heading.className !== 'number') return sign * left.localeCompare(right, 'en', { numeric: true });
    const [a, b] = [left, right].map((text) => parseFloat(text.replace('−', '-')));
    return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : sign * (a - b);
  };
  rows.sort((left, right) => compare(textOf(left, column), textOf(right, column)));
  part.querySelector('tbody').append(...rows);
}

part.addEventListener('input', filter);
headings.forEach((heading, column) => heading.addEventListener('click', () => sort(heading, column)));
filter();
`;

function labelsOf(row: Row): string[] {
  const { status, override, adjustments = [], flags, late, chapters = [] } = row;
  const kinds = adjustments.map((each) => kindOf(each).toLowerCase());
  const labels = [
    isWaiting(row) ? 'waiting' : status,
    override && 'override',
    ...kinds,
    late && !kinds.includes('late penalty') && 'late',
    chapters.some(({ held }) => held) && 'ceiling',
    flags.some((flag) => !/^Late\b/.test(flag)) && 'flagged',
  ];
  return [...new Set(labels.flatMap((label) => label || []))];
}

function adjustedBy({ adjustments, override, earned }: Row): string | undefined {
  if (override) return signed(rounded(override.score - (earned ?? 0)));
  return adjustments && signed(rounded(sum(adjustments.map(({ points }) => points))));
}

export function everyone({ students, config, writtenMax }: Results): Content {
  const apart = config.chapters.length > 1 ? config.chapters : [];
  const numbers: [string, (row: Row) => number | string | null | undefined][] = [
    ['Mark', ({ score }) => score],
    ['Code', ({ codeScore }) => codeScore],
    ...apart.map((chapter): (typeof numbers)[0] => [
      `Ch.\u00A0${chapter}`,
      (row) => scoreIn(row, chapter),
    ]),
  ];
  if (writtenMax > 0)
    numbers.push(['Writing', (row) => (row.status === 'missing' ? null : row.writtenScore)]);
  if (students.some(adjustedBy)) numbers.push(['Adjusted', (row) => adjustedBy(row) ?? '']);

  const headings = ['Name', ...numbers.map(([name]) => name), 'Student', 'Status', 'Files'];
  const rows = students.map((row) => [
    nameOf(row),
    ...numbers.map(([, valueOf]) => String(valueOf(row) ?? '–')),
    row.student,
    labelsOf(row).join(', '),
    row.file && link(pageOf(row, '#code'), 'code'),
  ]);
  const options = [...new Set(students.flatMap(labelsOf))]
    .toSorted()
    .map((label) => plain('option', label));
  return [
    section('everyone', 'Everyone'),
    tag(
      'div',
      { id: 'table' },
      tag('input', {
        type: 'search',
        placeholder: 'Find a student',
        'aria-label': 'Find a student',
      }),
      tag(
        'select',
        { 'aria-label': 'Status' },
        tag('option', { value: '' }, 'Any status'),
        options,
      ),
      plain('output'),
      list(
        headings.map((name) => plain('button', name)),
        rows,
        { numbers: numbers.map((_, at) => at + 1) },
      ),
    ),
  ];
}
