// Runs the recorded statements again on the logging file system, and cuts the power in each of them.
import { diskHolding, disksAfterCut, isCoveredBy, withChanges } from './disk.js';
import type { Change, Disk, Operation } from './disk.js';
import type { Finding, Settings } from './index.js';
import { openLoggingSqlite } from './logging-sqlite.js';
import type { Recording, Statement } from './record.js';
import { fingerprintOf, rowsOn } from './reopen.js';

/** The worst comes first. */
export const FINDINGS: Finding[] = ['corrupt', 'loses a commit', 'half a change', 'safe'];

/** A statement, or something else that happens, with the disks that a cut there could leave. */
export interface Moment {
  text: string;
  isStatement: boolean;
  syncs: number;
  /** By each disk's fingerprint. */
  findings: Map<string, Finding>;
}

interface Replayed extends Pick<Moment, 'text' | 'isStatement'> {
  log: Operation[];
  callsReturned: number;
}

const SETS_JOURNAL_MODE = /^\s*PRAGMA\s+(\w+\.)?journal_mode\b/i;
const SETS_SYNCHRONOUS = /^\s*PRAGMA\s+(\w+\.)?synchronous\b/i;
const MOST_CHANGES = 300;

/** `wholeDisks` has the disk before the calls, and then as each one left it. */
async function replay(
  { file, pragmas, earlierCall, calls }: Recording,
  overrides: Settings,
): Promise<{ replayed: Replayed[]; wholeDisks: [Disk, ...Disk[]] }> {
  const sqlite = await openLoggingSqlite(diskHolding(file));
  const isKept = ({ sql }: Statement): boolean =>
    !(overrides.journalMode && SETS_JOURNAL_MODE.test(sql)) &&
    !(overrides.synchronous && SETS_SYNCHRONOUS.test(sql));
  function run({ shown, sql, values }: Statement): void {
    try {
      sqlite.run(sql, values);
    } catch (error) {
      // A store may try a statement, and catch a constraint's refusal.
      const { message } = error as Error;
      if (message.startsWith('SQLITE_CONSTRAINT')) return;
      throw new Error(`Its own copy of SQLite can't run ${shown}\n${message}`, { cause: error });
    }
  }

  sqlite.exec(pragmas);
  earlierCall.statements.filter(isKept).forEach(run);
  sqlite.takeLog();

  const wholeDisks: [Disk, ...Disk[]] = [sqlite.disk()];
  const replayed: Replayed[] = [];
  function add(text: string, isStatement: boolean): void {
    replayed.push({
      text,
      isStatement,
      log: sqlite.takeLog(),
      callsReturned: wholeDisks.length - 1,
    });
  }
  for (const { name, statements } of calls) {
    for (const statement of statements.filter(isKept)) {
      run(statement);
      add(statement.shown, true);
    }
    wholeDisks.push(sqlite.disk());
    add(`${name} has returned`, false);
  }
  // Closing copies the WAL into the database, which is the moment at which WAL mode needs its syncs.
  sqlite.close();
  add('the connection closes', false);
  return { replayed, wholeDisks };
}

export async function simulate(recording: Recording, overrides: Settings): Promise<Moment[]> {
  const { replayed, wholeDisks } = await replay(recording, overrides);
  if (replayed.flatMap(({ log }) => log).length > MOST_CHANGES) {
    throw new Error(`Your store made more than ${MOST_CHANGES} writes, which is too many to try.`);
  }
  const wholeRows = wholeDisks.map(rowsOn);
  const idle = recording.calls.find((_call, index) => wholeRows[index] === wholeRows[index + 1]);
  if (idle) throw new Error(`${idle.name} changed nothing in the file.`);

  const opened = new Map<string, string | undefined>();
  function judge(disk: Disk, callsReturned: number): [string, Finding] {
    const fingerprint = fingerprintOf(disk);
    if (!opened.has(fingerprint)) opened.set(fingerprint, rowsOn(disk));
    const rows = opened.get(fingerprint);
    if (rows === undefined) return [fingerprint, 'corrupt'];
    const callsKept = wholeRows.indexOf(rows);
    if (callsKept < 0) return [fingerprint, 'half a change'];
    return [fingerprint, callsKept < callsReturned ? 'loses a commit' : 'safe'];
  }

  let [synced] = wholeDisks;
  let unsynced: Change[] = [];
  return replayed.map(({ text, isStatement, log, callsReturned }) => {
    // What a cut could leave between two syncs, it could also leave just before the second.
    const disks: Disk[] = [];
    for (const operation of log) {
      if (operation.kind !== 'sync') {
        unsynced.push(operation);
        continue;
      }
      disks.push(...disksAfterCut(synced, unsynced));
      synced = withChanges(
        synced,
        unsynced.filter((change) => isCoveredBy(operation, change)),
      );
      unsynced = unsynced.filter((change) => !isCoveredBy(operation, change));
    }
    disks.push(...disksAfterCut(synced, unsynced));
    return {
      text,
      isStatement,
      syncs: log.filter(({ kind }) => kind === 'sync').length,
      findings: new Map(disks.map((disk) => judge(disk, callsReturned))),
    };
  });
}

export function worstOf(moments: Moment[]): Finding {
  const found = new Set(moments.flatMap(({ findings }) => [...findings.values()]));
  return FINDINGS.find((finding) => found.has(finding)) ?? 'safe';
}
