import { card, cell, MONO, QUIET, row, table } from '../../../checker/views/shared/html.js';
import { alignColumns } from '../../../checker/views/shared/text.js';
import type { Entry } from '../journal.js';
import type { View } from './view.js';

/** It doesn't mark the guess right or wrong, because a wrong prediction teaches just as much. */
export function predictionView({ guess, lateGuess, outcome = '' }: Entry): View {
  const lines = [
    ['You predicted', guess ?? '(nothing)'],
    ...(lateGuess ? [['Afterwards you said', lateGuess]] : []),
    ['What happened', outcome],
  ];
  const rows = lines.map(([label, value]) =>
    row(cell(`${QUIET}padding-left:0;white-space:nowrap;`, label), cell(MONO, value)),
  );
  return {
    html: card('calm', 'Prediction and outcome', table('', rows)),
    text: alignColumns(lines).join('\n'),
  };
}
