// Statements run down the left. Beside them, each band lists what a power cut there could leave.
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
  span,
  table,
  tag,
  tint,
} from '../../../checker/views/shared/html.js';
import type { Html, Hue } from '../../../checker/views/shared/html.js';
import type { Finding, Settings } from '../power-cut/index.js';
import { FINDINGS, worstOf } from '../power-cut/simulate.js';
import type { Moment } from '../power-cut/simulate.js';
import { readableSql, wrapSql } from './timeline.js';
import type { View } from './view.js';

const LOOKS: Record<Finding, { hue: Hue; label: string; verdict: string }> = {
  corrupt: { hue: 'bad', label: '✗ CORRUPT', verdict: 'A cut can corrupt the file.' },
  'loses a commit': {
    hue: 'news',
    label: '▲ loses a commit',
    verdict: 'A cut can lose a commit after its call has returned. No disk was corrupt.',
  },
  'half a change': {
    hue: 'bad',
    label: '◐ half a change',
    verdict: 'A cut can leave half of one call’s change.',
  },
  safe: {
    hue: 'good',
    label: '● whole',
    verdict: 'Every disk was whole, and held every commit that had returned.',
  },
};
const ASSUMPTIONS =
  'This is a simulation. It assumes that a sync keeps its promise, and that until then any write or deletion can be lost, reordered, or cut off at 512 bytes. The counts are of disks tried, and are not odds.';

function findingsIn(moments: Moment[]): { finding: Finding; disks: number }[] {
  const all = moments.flatMap(({ findings }) => [...findings]);
  return FINDINGS.map((finding) => ({
    finding,
    disks: new Map(all.filter(([, found]) => found === finding)).size,
  })).filter(({ disks }) => disks > 0);
}

const kindsIn = (band: Moment[]): string =>
  findingsIn(band)
    .map(({ finding }) => finding)
    .join();

/** Neighbours share a band if the same things can go wrong in them. */
function bandsOf(moments: Moment[]): Moment[][] {
  const bands: Moment[][] = [];
  for (const moment of moments) {
    const last = bands.at(-1);
    if (last && kindsIn(last) === kindsIn([moment])) last.push(moment);
    else bands.push([moment]);
  }
  return bands;
}

const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;
const syncsIn = ({ syncs }: Moment): string => (syncs > 0 ? ` [${counted(syncs, 'sync')}]` : '');

function bandHtml(band: Moment[]): Html[] {
  const { hue } = LOOKS[worstOf(band)];
  const edge = `border-top:2px solid ${colour(hue, 0.55)};`;
  const summary = tag(
    'td',
    { rowspan: `${band.length}`, style: `${CELL}${edge}width:32%;${tint(hue, 0.2)}` },
    findingsIn(band).map(({ finding, disks }) =>
      div('', span(BOLD, LOOKS[finding].label), span(QUIET, `: ${counted(disks, 'disk')}`)),
    ),
  );
  return band.map((moment, index) =>
    row(
      cell(
        `${tint(hue, 0.06)}${index === 0 ? edge : ''}`,
        moment.isStatement
          ? span(MONO, readableSql(moment.text))
          : span('font-style:italic;', moment.text),
        moment.syncs > 0 && span(BOLD, syncsIn(moment)),
      ),
      index === 0 && summary,
    ),
  );
}

function bandText(band: Moment[]): string[] {
  const found = findingsIn(band).map(
    ({ finding, disks }) => `${LOOKS[finding].label}: ${counted(disks, 'disk')}`,
  );
  return [
    ...band.map((moment) => {
      const text = moment.isStatement
        ? wrapSql(readableSql(moment.text), false)
        : `(${moment.text})`;
      return `   │ ${text}${syncsIn(moment)}`;
    }),
    `   ╰─▶ ${found.join('   ')}`,
  ];
}

export function powerCutView(
  { journalMode, synchronous }: Required<Settings>,
  moments: Moment[],
): View {
  const bands = bandsOf(moments);
  const title = `Simulated power cut: journal_mode = ${journalMode}, synchronous = ${synchronous}`;
  const { verdict } = LOOKS[worstOf(moments)];
  const heading = row(
    cell(QUIET, 'If the power fails here…'),
    cell(QUIET, '…these disks could be left'),
  );
  return {
    html: card(
      'plain',
      title,
      verdict,
      table('width:100%;', heading, bands.map(bandHtml)),
      div(`${QUIET}font-size:13px;`, ASSUMPTIONS),
    ),
    text: [title, verdict, ...bands.flatMap(bandText), ASSUMPTIONS].join('\n'),
  };
}
