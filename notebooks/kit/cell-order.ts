// Whether a cell is below a prediction. A kernel is sent one cell at a time, so this reads the
// saved notebooks to find their order.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { settle } from './ending.js';
import { readText, ROOT } from './workspace.js';

const NOTEBOOKS = join(ROOT, 'notebooks');

export interface Cell {
  code: string;
  /** JupyterLab sends this, so a cell is known even when it has an edit that isn't saved yet. */
  id?: string;
}

/** The ids that `code` passes to `call`, outside its line comments. */
export function predictionsIn(code: string, call: 'predict' | 'reveal'): string[] {
  return (
    code.match(new RegExp(`(?<=(?<!//.*)\\b${call}\\(\\s*['"\`])[\\w-]+(?=['"\`])`, 'g')) ?? []
  );
}

function cellsIn(notebook: string): Cell[] {
  const cells: { cell_type: string; id?: string; source: string | string[] }[] = JSON.parse(
    readText(join(NOTEBOOKS, notebook)),
  ).cells;
  return cells
    .filter((cell) => cell.cell_type === 'code')
    .map(({ id, source }) => ({ id, code: [source].flat().join('') }));
}

export function isBelowPrediction(cell: Cell, prediction: string): boolean {
  const isThisCell = ({ id, code }: Cell): boolean =>
    (id !== undefined && id === cell.id) || code === cell.code;
  function isBelowIn(cells: Cell[]): boolean {
    const place = cells.findIndex(({ code }) =>
      predictionsIn(code, 'predict').includes(prediction),
    );
    return place >= 0 && cells.findIndex(isThisCell) > place;
  }
  return readdirSync(NOTEBOOKS)
    .filter((name) => name.endsWith('.ipynb'))
    .map((name) => settle(() => cellsIn(name))) // A mangled notebook must not stop the others.
    .some((ending) => 'returned' in ending && isBelowIn(ending.returned as Cell[]));
}
