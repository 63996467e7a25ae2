import type { Entry } from '../journal.js';
import { card, cell, columns, MONO, QUIET, row, table } from './view.js';
import type { View } from './view.js';

/** It passes no judgement: a wrong prediction is as useful as a right one. */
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
    text: columns(lines).join('\n'),
  };
}
