import { afterEach, expect, test } from 'vitest';
import Database from 'better-sqlite3';
import { followCalendar, setDaysAhead } from '../../checker/puppet/calendar.ts';

const DAYS = 4000;
const daysUntil = (time) => Math.round((new Date(time) - performance.timeOrigin) / 86_400_000);
afterEach(() => setDaysAhead(0));

function later(schema = '') {
  const db = new Database(':memory:').exec(schema);
  setDaysAhead(DAYS);
  followCalendar(db);
  return db;
}

test.for([
  'CURRENT_TIMESTAMP',
  "CURRENT_DATE || ' ' || CURRENT_TIME",
  'datetime()',
  "date('NOW') || ' ' || time()",
  "datetime('subsec')",
  "strftime('%Y-%m-%d %H:%M')",
  "datetime(unixepoch(), 'unixepoch')",
  "datetime(julianday('now', '+1 day') - 1)",
])('%s is as far ahead as Date', (sql) => {
  const time = later().prepare(`SELECT ${sql}`).pluck().get();
  expect([`${time}Z`, Date.now(), new Date()].map(daysUntil)).toEqual([DAYS, DAYS, DAYS]);
});

test('other dates, their types, and an index on one are as they were', () => {
  const db = later('CREATE TABLE sales (at TEXT); CREATE INDEX by_day ON sales (date(at))');
  db.exec("INSERT INTO sales VALUES ('2001-02-03 04:05'), (NULL), ('never')");
  const sql = "SELECT date(at), unixepoch(at) || '', julianday(at) FROM sales";
  const expected = new Database(db.serialize()).prepare(sql).raw().all();
  expect(db.prepare(sql).raw().all()).toEqual(expected);
  expect(expected[0][0]).toBe('2001-02-03');
  expect(new Date(5).getTime()).toBe(5);
});
