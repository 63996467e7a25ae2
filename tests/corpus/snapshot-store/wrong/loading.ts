import type { WrongStore } from '../../edits.ts';

const DAMAGED = 'sha256(row.body) !== row.checksum';
const SKIP_DAMAGED = `if (${DAMAGED}) continue;`;
const UNKNOWN_VERSION = 'version !== VERSION';
const NEWEST_FIRST = 'ORDER BY number DESC';
const READ_ROWS = 'this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[])';
const ANSWER = `return newestGood(${READ_ROWS});`;

export const loading: WrongStore[] = [
  {
    name: 'rows-cached-until-next-save',
    rule: 'Q1',
    band: 'unguarded',
    defect: "load() keeps a run's rows until this store next saves, so it misses other writers.",
    edits: [
      ['this.store = store;', 'this.store = store;\nthis.rows = new Map();'],
      [
        'const body = toBody(snapshot);',
        'const body = toBody(snapshot);\nthis.rows.delete(runId);',
      ],
      [
        ANSWER,
        `if (!this.rows.has(runId)) this.rows.set(runId, ${READ_ROWS});
        return newestGood(this.rows.get(runId));`,
      ],
    ],
  },
  {
    name: 'newest-by-rowid',
    rule: 'Q1',
    band: 'slight',
    defect: 'load() takes the row that was inserted last, which need not have the highest number.',
    edits: [[NEWEST_FIRST, 'ORDER BY rowid DESC']],
  },
  {
    name: 'checksum-of-respelled-body',
    rule: 'Q1',
    band: 'slight',
    defect:
      'load() hashes the body after parsing and rewriting it, so a good body with other spacing counts as damaged.',
    edits: [
      [
        SKIP_DAMAGED,
        `try {
          if (sha256(JSON.stringify(JSON.parse(row.body))) !== row.checksum) continue;
        } catch {
          continue;
        }`,
      ],
    ],
  },
  {
    name: 'truncated-snapshot-accepted',
    rule: 'Q2',
    band: 'unguarded',
    defect: 'load() salvages the goal and step of a body that was cut short, and returns them.',
    edits: [
      [
        SKIP_DAMAGED,
        `if (${DAMAGED}) {
          try {
            JSON.parse(row.body);
          } catch {
            const goal = /"goal":\\s*"([^"]*)/.exec(row.body)?.[1] ?? '';
            const step = Number(/"step":\\s*(\\d+)/.exec(row.body)?.[1] ?? 0);
            return { snapshot: { goal, step, steps: [], memory: null, files: [] }, skipped };
          }
          continue;
        }`,
      ],
    ],
  },
  {
    name: 'altered-snapshot-accepted',
    rule: 'Q2',
    band: 'unguarded',
    defect: 'load() trusts any body that parses, and never compares its checksum.',
    edits: [[SKIP_DAMAGED, 'try {\nJSON.parse(row.body);\n} catch {\ncontinue;\n}']],
  },
  {
    name: 'fallback-stops-at-three-rows',
    rule: 'Q2',
    band: 'slight',
    defect:
      'load() reads only the three newest rows, so it misses a good one behind three damaged.',
    edits: [[NEWEST_FIRST, `${NEWEST_FIRST} LIMIT 3`]],
  },
  {
    name: 'skipped-counts-older-damage',
    rule: 'Q2',
    band: 'slight',
    defect: 'skipped counts every damaged row of the run, even those older than the one returned.',
    edits: [
      [
        'return { snapshot, skipped };',
        `return { snapshot, skipped: newestFirst.filter((row) => ${DAMAGED}).length };`,
      ],
    ],
  },
  {
    name: 'all-damaged-looks-like-new-run',
    rule: 'Q3',
    band: 'unguarded',
    defect:
      'load() returns undefined when every row is damaged, as if the run had never been saved.',
    edits: [['newestFirst.length === 0', `newestFirst.every((row) => ${DAMAGED})`]],
  },
  {
    name: 'unknown-version-falls-back',
    rule: 'Q4',
    band: 'unguarded',
    defect: 'load() passes over a version that it does not know while the run has an older row.',
    edits: [
      [
        "throw new SnapshotError('UNSUPPORTED_SNAPSHOT'",
        `if (skipped < newestFirst.length - 1) continue;
        throw new SnapshotError('UNSUPPORTED_SNAPSHOT'`,
      ],
    ],
  },
  {
    name: 'version-compared-loosely',
    rule: 'Q4',
    band: 'slight',
    defect: 'load() converts the version to a number first, so the string "1" passes.',
    edits: [[UNKNOWN_VERSION, 'Number(version) !== VERSION']],
  },
  {
    name: 'load-deletes-damaged-rows',
    rule: 'Q5',
    band: 'harmful',
    defect: 'After it has fallen back, load() deletes the damaged rows that it passed over.',
    edits: [
      [
        ANSWER,
        `const loaded = newestGood(${READ_ROWS});
        if (loaded?.skipped) {
          const tidy = \`DELETE FROM snapshots WHERE run_id = @runId AND number IN (
            SELECT number FROM snapshots WHERE run_id = @runId ${NEWEST_FIRST} LIMIT @count)\`;
          this.store.immediate((db) => db.prepare(tidy).run({ runId, count: loaded.skipped }));
        }
        return loaded;`,
      ],
    ],
  },
  {
    name: 'failed-read-looks-like-new-run',
    rule: 'Y2',
    band: 'harmful',
    defect: 'load() returns undefined when its query fails, as if the run had never been saved.',
    edits: [
      [
        ANSWER,
        `let rows;
        try {
          rows = ${READ_ROWS};
        } catch {
          return undefined;
        }
        return newestGood(rows);`,
      ],
    ],
  },
];
