// Moves the date on for the hand-in, both in JavaScript and in SQL.
import Database from 'better-sqlite3';
import { untraced } from './sql-hook.ts';

const MS_PER_DAY = 24 * 60 * 60 * 1000;
/** SQLite's date functions, and which of each one's arguments is the time. */
const TIME_ARGUMENT = { date: 0, time: 0, datetime: 0, julianday: 0, unixepoch: 0, strftime: 1 };
const KEYWORDS = { current_date: 'date', current_time: 'time', current_timestamp: 'datetime' };
/** As SQLite's own are, so that an index or a generated column may still use them. */
const OPTIONS = { varargs: true, deterministic: true };

const RealDate = Date;
let aheadMs = 0;
/** Its date functions are still SQLite's own. */
let original: Database.Database | undefined;

const now = (): number => RealDate.now() + aheadMs;

const LaterDate = new Proxy(RealDate, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
});

function callLater(name: string, given: unknown[], timeAt = 0): unknown {
  const isImplied = given.length === timeAt || /^subsec/i.test(String(given[timeAt]));
  const args = (isImplied ? given.toSpliced(timeAt, 0, 'now') : given).map((value, at) =>
    at === timeAt && /^now$/i.test(String(value)) ? new RealDate(now()).toISOString() : value,
  );
  const sql = `SELECT ${name}(${args.map(() => '?')}) AS result`;
  const [{ result }] = untraced.all((original ??= new Database(':memory:')), sql, args) as [
    { result: unknown },
  ];
  // The driver hands SQLite a whole number as a REAL, unless it is a bigint.
  return name === 'unixepoch' && Number.isInteger(result) ? BigInt(result as number) : result;
}

/** Has this connection tell the same time as `Date`. */
export function followCalendar(db: Database.Database): void {
  if (aheadMs === 0 || !db.open) return;
  for (const [name, timeAt] of Object.entries(TIME_ARGUMENT))
    db.function(name, OPTIONS, (...args) => callLater(name, args, timeAt));
  for (const [keyword, name] of Object.entries(KEYWORDS))
    db.function(keyword, OPTIONS, () => callLater(name, []));
}

export function setDaysAhead(days: number): void {
  aheadMs = days * MS_PER_DAY;
  globalThis.Date = days === 0 ? RealDate : LaterDate;
}
