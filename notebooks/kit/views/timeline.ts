// Statements run down the left. Beside them, each band is one state that a crash could leave.
import {
  BOLD,
  card,
  CELL,
  cell,
  colour,
  div,
  MONO,
  QUIET,
  row,
  table,
  tag,
  tint,
} from '../../../checker/views/shared/html.js';
import type { Html, Hue } from '../../../checker/views/shared/html.js';
import { describeEnding } from '../ending.js';
import type { Ending } from '../ending.js';
import type { Tables } from '../read-tables.js';
import { cellText } from './tables.js';
import type { View } from './view.js';

export type Fate = 'before' | 'torn' | 'after';

/** The instant just after a statement. The first moment, before the call, has none. */
export interface Moment {
  sql: string | undefined;
  inTransaction: boolean;
  state: Tables;
  fate: Fate;
}

interface Band {
  fate: Fate;
  facts: { text: string; isNew: boolean }[];
  moments: (Moment & { number: number })[];
}

const FATES: Record<Fate, { hue: Hue; label: string }> = {
  before: { hue: 'calm', label: '○ none of the change' },
  torn: { hue: 'bad', label: '✗ TORN: half of the change' },
  after: { hue: 'good', label: '● all of the change' },
};
const START = 'the call begins';

function withColumnNames(values: unknown[], columns: string[]): string {
  const texts = values.map(cellText);
  return (texts.length > 1 ? texts.map((text, index) => `${columns[index]} ${text}`) : texts).join(
    ', ',
  );
}

function factsOf(state: Tables): Map<string, string> {
  return new Map(
    state.flatMap(({ name, columns, keyLength, rows }) => [
      [`table ${name}`, columns.join(', ')] as const,
      ...rows.map((values) => {
        const key = values.slice(0, keyLength).map(cellText).join(' ');
        return [
          `${name} ${key}`,
          withColumnNames(values.slice(keyLength), columns.slice(keyLength)),
        ] as const;
      }),
    ]),
  );
}

/** A band lists only the facts that change somewhere along the timeline. */
function bandsOf(moments: Moment[]): Band[] {
  const all = moments.map(({ state }) => factsOf(state));
  const labels = [...new Set(all.flatMap((facts) => [...facts.keys()]))].filter(
    (label) => new Set(all.map((facts) => facts.get(label))).size > 1,
  );
  const bands: Band[] = [];
  for (const [number, moment] of moments.entries()) {
    const facts = labels.map((label) => {
      const value = all[number]?.get(label);
      return { text: `${label}: ${value ?? '(none)'}`, isNew: value !== all[0]?.get(label) };
    });
    if (JSON.stringify(bands.at(-1)?.facts) !== JSON.stringify(facts))
      bands.push({ fate: moment.fate, facts, moments: [] });
    bands.at(-1)?.moments.push({ ...moment, number });
  }
  return bands;
}

/** better-sqlite3 reports the count 9 as 9.0, and cuts long text short with a comment. */
export function readableSql(sql: string): string {
  return sql
    .replace(/'\/\*\+\d+ bytes\*\//g, "…'")
    .replace(/('[^']*')|(?<=\d)\.0\b/g, '$1')
    .replace(/('[^']*')|\s+/g, (_space, quoted) => quoted ?? ' ')
    .trim();
}

function bandHtml({ fate, facts, moments }: Band): Html[] {
  const { hue, label } = FATES[fate];
  const edge = `border-top:2px solid ${colour(hue, 0.55)};`;
  const state = tag(
    'td',
    {
      rowspan: `${moments.length}`,
      style: `${CELL}${edge}width:42%;padding:8px 12px;${tint(hue, 0.2)}`,
    },
    div('font-weight:600;margin-bottom:3px;', label),
    facts.map(({ text, isNew }) => div(MONO + (isNew ? BOLD : QUIET), text)),
  );
  return moments.map(({ sql, inTransaction, number }, index) => {
    const line = `padding:8px 10px;${tint(hue, 0.06)}${index === 0 ? edge : ''}`;
    const rail = inTransaction
      ? `5px solid ${colour('news')}`
      : `1px solid ${colour('plain', 0.5)}`;
    return row(
      cell(
        `${line}${QUIET}width:18px;text-align:right;border-right:${rail};`,
        sql && String(number),
      ),
      cell(line + (sql ? MONO : `${QUIET}font-style:italic;`), sql ? readableSql(sql) : START),
      index === 0 && state,
    );
  });
}

export function wrapSql(sql: string, inTransaction: boolean): string {
  return sql.match(/\S.{0,83}(?= |$)|\S+/g)?.join(`\n   ${inTransaction ? '┃' : '│'}   `) ?? '';
}

function bandText({ fate, facts, moments }: Band): string[] {
  return [
    ...moments.map(({ sql, inTransaction, number }) =>
      sql
        ? `${String(number).padStart(2)} ${inTransaction ? '┃' : '│'} ${wrapSql(readableSql(sql), inTransaction)}`
        : `   │ (${START})`,
    ),
    `   ╰─▶ ${FATES[fate].label}`,
    ...facts.map(({ text }) => `         ${text}`),
  ];
}

export function timelineView(moments: Moment[], ending: Ending): View {
  const bands = bandsOf(moments);
  const torn = moments.filter(({ fate }) => fate === 'torn').length;
  const title = `Crash timeline: ${torn === 0 ? 'none' : torn} of ${moments.length} moments would leave the file torn`;
  const footer = `The call ${describeEnding(ending)}.`;
  const heading = row(
    cell(''),
    cell(QUIET, 'If the process dies just after…'),
    cell(`${QUIET}padding-left:12px;`, '…the file holds'),
  );
  const key =
    moments.some(({ inTransaction }) => inTransaction) && ' The thick rail marks a transaction.';
  return {
    html: card(
      'plain',
      title,
      table('width:100%;', heading, bands.map(bandHtml)),
      div(`${QUIET}font-size:13px;`, footer, key),
    ),
    text: [title, ...bands.flatMap(bandText), footer].join('\n'),
  };
}
