// The lab's three runs, side by side. Time runs down the page.
import {
  BOLD,
  BORDER,
  card,
  cell,
  MONO,
  QUIET,
  row,
  span,
  table,
  tint,
} from '../../../checker/views/shared/html.js';
import type { Html, Hue } from '../../../checker/views/shared/html.js';
import { alignColumns } from '../../../checker/views/shared/text.js';
import { rowsOfLines } from './view.js';
import type { View } from './view.js';

export interface Scenario {
  title: string;
  firstSteps: number[];
  snapshot?: { bytes: number; checksum: string };
  meanwhile: string;
  found: string;
  studied: number;
  secondSteps: number[];
  menu: string[];
}

type Entry = { text: string; html?: Html[] };

function chip(text: string, hue: Hue): Html {
  const shape =
    'display:inline-block;min-width:12px;padding:1px 4px;margin:0 2px 2px 0;border-radius:4px;text-align:center;';
  return span(`${shape}${tint(hue, 0.28)}`, text);
}

function firstProcess({ firstSteps }: Scenario): Entry {
  return {
    text: `${firstSteps.join(' ')} SIGKILL`,
    html: [...firstSteps.map((step) => chip(`${step}`, 'calm')), chip('SIGKILL', 'bad')],
  };
}

function secondProcess({ firstSteps, secondSteps }: Scenario): Entry {
  const html = secondSteps.map((step) =>
    chip(`${step}`, firstSteps.includes(step) ? 'news' : 'good'),
  );
  return { text: secondSteps.join(' '), html };
}

const ROWS: [string, (scenario: Scenario) => Entry | string][] = [
  ['First process', firstProcess],
  ['Snapshot', ({ snapshot }) => (snapshot ? `${snapshot.bytes} bytes` : 'none')],
  ['Its fingerprint', ({ snapshot }) => snapshot?.checksum.slice(0, 12) ?? 'none'],
  ['Meanwhile', ({ meanwhile }) => meanwhile],
  ['restore() says', ({ found }) => found],
  ['Second process', secondProcess],
  [
    'Steps repeated',
    (run) => `${run.secondSteps.filter((step) => run.firstSteps.includes(step)).length}`,
  ],
  ['Files studied', ({ studied }) => `${studied}`],
  ['The menu', ({ menu }) => menu.join('\n')],
];

export function labView(scenarios: Scenario[]): View {
  const rows = ROWS.map(([label, read]) => ({
    label,
    entries: scenarios
      .map(read)
      .map((entry): Entry => (typeof entry === 'string' ? { text: entry } : entry)),
  }));
  const titles = ['', ...scenarios.map(({ title }) => title)];
  const html = table(
    'width:100%;',
    row(titles.map((title) => cell(BOLD, title))),
    rows.map(({ label, entries }) =>
      row(
        cell(`${QUIET}white-space:nowrap;padding-left:0;border-top:${BORDER};`, label),
        entries.map((entry) =>
          cell(`${MONO}width:28%;border-top:${BORDER};`, entry.html ?? entry.text),
        ),
      ),
    ),
  );
  const lines = rows.flatMap(({ label, entries }) => {
    const texts = entries.map(({ text }) => text.split('\n'));
    return rowsOfLines(label, texts);
  });
  return {
    html: card('plain', 'Killed after step 3, three ways', html),
    text: alignColumns([titles, ...lines], ' │ ').join('\n'),
  };
}
