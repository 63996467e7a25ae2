// How much work a crash costs, and how much the saving costs, found by trying every crash.
import { freshStart } from '../../../agent/snapshots/menu-job.js';
import type { Snapshot } from '../../../agent/snapshots/snapshot-store.js';
import { newFile, withConnection } from '../scratch.js';
import { showTable } from '../views/grid.js';
import { lucysFolder, workOnMenu } from './folder.js';

interface Cost {
  saves: number;
  bytes: number;
  /** For a crash after each step: how many steps are taken a second time. */
  repeated: number[];
}

function costOfSaving(every: number): Cost {
  const [folder, { step: last }] = [lucysFolder(), workOnMenu(lucysFolder())];
  return withConnection(newFile('CREATE TABLE saves (body TEXT)'), (db) => {
    const findNewest = db.prepare('SELECT body FROM saves ORDER BY rowid DESC').pluck();
    const repeated: number[] = [];
    for (let now = freshStart(); now.step < last - 1;) {
      now = workOnMenu(folder, { from: now, until: now.step + 1 });
      if (now.step % every === 0)
        db.prepare('INSERT INTO saves VALUES (?)').run(JSON.stringify(now));
      const body = findNewest.get() as string | undefined;
      repeated.push(now.step - (body ? (JSON.parse(body) as Snapshot).step : 0));
    }
    const totals = db.prepare('SELECT count(*) AS saves, total(length(body)) AS bytes FROM saves');
    return { ...(totals.get() as Omit<Cost, 'repeated'>), repeated };
  });
}

/** Shows a row for each rule about when to save. Returns the most steps that the last rule can lose. */
export function recoveryPoints(...intervals: number[]): number {
  const costs = intervals.map(costOfSaving);
  const rows = costs.map(({ saves, bytes, repeated }, index) => [
    `${intervals[index]}`,
    repeated.join(' '),
    (repeated.reduce((sum, lost) => sum + lost, 0) / repeated.length).toFixed(1),
    `${saves}`,
    `${bytes}`,
  ]);
  const headings = [
    'Save every',
    'Steps lost, if killed after step 1…9',
    'Mean',
    'Saves',
    'Bytes written',
  ];
  showTable('Recovery points', headings, rows);
  return Math.max(...(costs.at(-1)?.repeated ?? [0]));
}
