import { show } from './ending.js';
import { entryFor, NOTHING_YET, record } from './journal.js';
import { isBelowPrediction, predictionsIn } from './cell-order.js';
import type { Cell } from './cell-order.js';
import { predictionView } from './views/prediction.js';
import { display, note } from './views/view.js';

/** The predictions whose cells this kernel has run with no guess in them. */
const awaited = new Set<string>();

const asText = (value: unknown): string => (typeof value === 'string' ? value : show(value));

function guessFor(id: string): string | undefined {
  const { guess, lateGuess } = entryFor(id);
  return lateGuess ?? guess;
}

function askFor(id: string): void {
  awaited.add(id);
  display(
    note(
      `Waiting for a guess. Type it in the cell predict('${id}', '') above, run that, and go on from there.`,
    ),
  );
}

/** Records a guess. Once its outcome has been shown, a new guess is kept beside the first. */
export function predict(id: string, guess: unknown): void {
  const text = asText(guess).trim();
  if (!text) {
    const earlier = guessFor(id);
    if (earlier) return display(note(`Recorded earlier: ${earlier}`));
    awaited.add(id);
    return display(
      note(
        'No prediction yet. Type yours between the empty quotes, and run this cell again. The cells below wait for it.',
      ),
    );
  }
  const { lateGuess } = record(id, (entry) => {
    if (entry.outcome === undefined) return { ...entry, guess: text };
    return { ...entry, lateGuess: text === entry.guess ? undefined : text };
  });
  display(note(`${lateGuess ? 'Recorded, after the outcome was shown' : 'Recorded'}: ${text}`));
}

/** Shows what happened beside what was predicted, and nothing until there is a prediction. */
export function reveal(id: string, outcome: unknown): void {
  if (!guessFor(id)) return askFor(id);
  const text = asText(outcome);
  const entry =
    text === NOTHING_YET ? entryFor(id) : record(id, (old) => ({ ...old, outcome: text }));
  display(predictionView({ ...entry, outcome: text }));
}

/**
 * A cell may print an outcome before it calls reveal(), and later cells build on that outcome. So
 * the kernel asks this before each cell, and doesn't run one that could give an outcome away.
 */
function holdCell(cell: Cell): boolean {
  const predicted = predictionsIn(cell.code, 'predict');
  const isBlank = (id: string): boolean => !predicted.includes(id) && !guessFor(id);
  const blank =
    [...awaited].find((id) => isBlank(id) && isBelowPrediction(cell, id)) ??
    predictionsIn(cell.code, 'reveal').find(isBlank);
  if (blank) askFor(blank);
  return blank !== undefined;
}

Object.assign(globalThis, { holdCell });
