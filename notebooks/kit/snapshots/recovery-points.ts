// How much work a crash costs, and how much the saving costs, found by trying every crash.
import { freshStart } from '../../../agent/snapshots/menu-job.js';
import type { Snapshot } from '../../../agent/snapshots/snapshot-store.js';
import { newFile, withConnection } from '../scratch.js';
import { showTable } from '../views/grid.js';
import { lucysFolder, workOnMenu } from './folder.js';

/** When the crash comes. The step has finished either way, and a save may be due after it. */
type Moment = 'after the save' | 'before the save';

interface Cost {
  saves: number;
  bytes: number;
  /** For a crash after each step: how many finished steps the newest snapshot lacks. */
  lost: number[];
}

function costOfSaving(every: number, moment: Moment): Cost {
  const [folder, { step: last }] = [lucysFolder(), workOnMenu(lucysFolder())];
  return withConnection(newFile('CREATE TABLE saves (body TEXT)'), (db) => {
    function savedStep(): number {
      const body = db.prepare('SELECT body FROM saves ORDER BY rowid DESC').pluck().get();
      return body ? (JSON.parse(body as string) as Snapshot).step : 0;
    }
    const lost: number[] = [];
    for (let now = freshStart(); now.step < last - 1;) {
      now = workOnMenu(folder, { from: now, until: now.step + 1 });
      if (moment === 'before the save') lost.push(now.step - savedStep());
      if (now.step % every === 0)
        db.prepare('INSERT INTO saves VALUES (?)').run(JSON.stringify(now));
      if (moment === 'after the save') lost.push(now.step - savedStep());
    }
    const totals = db.prepare('SELECT count(*) AS saves, total(length(body)) AS bytes FROM saves');
    return { ...(totals.get() as Omit<Cost, 'lost'>), lost };
  });
}

/** Shows a row for each interval between saves, and returns the most steps that each can lose. */
export function recoveryPoints(intervals: number[], moment: Moment): number[] {
  const costs = intervals.map((every) => costOfSaving(every, moment));
  const rows = costs.map(({ saves, bytes, lost }, index) => [
    `${intervals[index]}`,
    lost.join(' '),
    Math.max(...lost),
    saves,
    bytes,
  ]);
  const headings = ['Save every', 'Steps lost after step 1…9', 'Worst', 'Saves', 'Bytes written'];
  showTable(`Killed ${moment}`, headings, rows);
  return costs.map(({ lost }) => Math.max(...lost));
}
