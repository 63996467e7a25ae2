import { settle } from './ending.js';
import { snapshot } from './snapshot.js';
import { changeView, tablesView } from './views/tables.js';
import { display } from './views/view.js';

/** Shows what a second connection finds in `file`: now, or before and after `action`. */
export function observe(file: string, action?: () => unknown): void {
  const before = snapshot(file);
  if (!action) return display(tablesView(before));
  const ending = settle(action);
  display(changeView(before, snapshot(file), ending));
}
