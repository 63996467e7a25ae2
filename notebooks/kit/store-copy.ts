// Unit B has the learner break their store on purpose. They do it to a copy outside learner/, so
// that one who stops halfway still hands in, and builds on, the store that works.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { checkPath, rollsBack, tornCount, viewOf } from './check-store.js';
import { entryFor, NOTHING_YET, record } from './journal.js';
import { display, note } from './views/view.js';
import { ROOT, workspace } from './workspace.js';

const ROLLBACK_RULE = '--rules=T2';
const NO_STORE = 'Your store has no working transaction to take away. Finish checker step 5 first.';

/** A worked notebook has a copy of its own, and leaves the learner's alone. */
const copysPath = (): string => `${workspace.keepsJournal ? 'notebooks' : '.cache'}/store-copy.ts`;

/** Copies the store, unless the learner has a copy already. Returns the copy's path. */
export function copyStore(): string {
  const copy = join(ROOT, copysPath());
  if (!existsSync(copy) || !workspace.keepsJournal) {
    if (!rollsBack(checkPath(workspace.storeFile, ROLLBACK_RULE))) {
      display(note(NO_STORE));
      return copy;
    }
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(resolve(ROOT, workspace.storeFile), copy);
  }
  display(note(`Your copy is ${copysPath()}. For a fresh one, delete it and run this cell again.`));
  return copy;
}

/**
 * Checks the copy's transactions, and returns the count that failed work left in the file. Once the
 * checker has seen a tear, that result stands, so the transaction can be put back.
 */
export function checkCopy({ keepAs: id }: { keepAs: string }): string {
  const report = existsSync(join(ROOT, copysPath()))
    ? checkPath(copysPath(), ROLLBACK_RULE)
    : undefined;
  if (report) display(viewOf(report));

  const count = report && tornCount(report);
  if (report && count) record(id, () => ({ passed: true, shown: report.text, outcome: count }));
  const { outcome } = entryFor(id);
  const passed = outcome !== undefined;

  function verdict(): string {
    if (count) return '✓ The checker objects, and that is recorded. Your real store is untouched.';
    if (passed) return "✓ The checker's earlier objection is still recorded.";
    if (!report) return 'Not yet. There is no copy of your store. The cell above makes one.';
    return rollsBack(report)
      ? 'Not yet. The copy still rolls back. Take its transaction out, and save it.'
      : 'Not yet. The copy fails for another reason. It should still run work, with no transaction around it.';
  }
  if (!passed) record(id, () => ({ passed, shown: verdict() }));
  display(note(verdict()), { id, passed });
  return outcome ?? NOTHING_YET;
}
