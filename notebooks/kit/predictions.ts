import { show } from './ending.js';
import { record } from './journal.js';
import { predictionView } from './views/prediction.js';
import { display, note } from './views/view.js';

const asText = (value: unknown): string => (typeof value === 'string' ? value : show(value));

/** Records a guess. Once its outcome has been shown, a new guess is kept beside the first. */
export function predict(id: string, guess: unknown): void {
  const text = asText(guess).trim();
  if (!text) return display(note('No prediction yet. Type yours between the empty quotes.'));
  const { lateGuess } = record(id, (entry) => {
    if (entry.outcome === undefined) return { ...entry, guess: text };
    return { ...entry, lateGuess: text === entry.guess ? undefined : text };
  });
  display(note(`${lateGuess ? 'Recorded, after the outcome was shown' : 'Recorded'}: ${text}`));
}

/** Shows what happened, beside what was predicted. */
export function reveal(id: string, outcome: unknown): void {
  display(predictionView(record(id, (entry) => ({ ...entry, outcome: asText(outcome) }))));
}
