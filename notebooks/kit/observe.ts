import { settle } from './ending.js';
import { readTables } from './read-tables.js';
import { changeView, tablesView } from './views/tables.js';
import { display } from './views/view.js';

/** Shows what a second connection finds in `file`: now, or before and after `action`. */
export function observe(file: string, action?: () => unknown): void {
  const before = readTables(file);
  if (!action) return display(tablesView(before));
  const ending = settle(action);
  display(changeView(before, readTables(file), ending));
}
