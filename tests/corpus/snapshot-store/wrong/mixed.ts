import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const mixed: WrongStore[] = [
  {
    name: 'prune-by-rowid-takes-other-runs',
    rule: 'N2',
    band: 'harmful',
    defect:
      'Once a run has more than twenty rows, save removes every row older than its twentieth newest, whichever run it belongs to.',
    edits: [
      [
        'insert.run(runId, last + 1, body, sha256(body));',
        'insert.run(runId, last + 1, body, sha256(body));\n      db.prepare(`DELETE FROM snapshots WHERE rowid <= (SELECT rowid FROM snapshots\n        WHERE run_id = ? ORDER BY number DESC LIMIT 1 OFFSET 20)`).run(runId);',
      ],
    ],
  },
  {
    name: 'prune-counts-damaged-rows-as-backups',
    rule: 'N2',
    band: 'harmful',
    defect:
      'save keeps the ten newest rows without checking them, so a stretch of damaged rows pushes the last good ones out.',
    edits: [
      [
        'insert.run(runId, last + 1, body, sha256(body));',
        "insert.run(runId, last + 1, body, sha256(body));\n      db.prepare('DELETE FROM snapshots WHERE run_id = ? AND number <= ?').run(runId, last + 1 - 10);",
      ],
    ],
  },
  {
    name: 'same-step-replaces-newest',
    rule: 'N2',
    band: 'harmful',
    defect:
      'A save with the same goal, step and steps as the last one from this store overwrites that row and adds none.',
    edits: [
      [
        'private readonly store: Store;',
        'private readonly store: Store;\n  private readonly lastSaved = new Map<string, { at: string; number: number }>();',
      ],
      [
        'insert.run(runId, last + 1, body, sha256(body));',
        "const at = JSON.stringify([snapshot.goal, snapshot.step, snapshot.steps]);\n      const before = this.lastSaved.get(runId);\n      if (before?.at === at && before.number === last) {\n        db.prepare('UPDATE snapshots SET body = ?, checksum = ? WHERE run_id = ? AND number = ?')\n          .run(body, sha256(body), runId, last);\n        return;\n      }\n      insert.run(runId, last + 1, body, sha256(body));\n      this.lastSaved.set(runId, { at, number: last + 1 });",
      ],
    ],
  },
  {
    name: 'retry-after-failure-is-skipped',
    rule: 'Y2',
    band: 'harmful',
    defect:
      'save remembers a body as under way and forgets it only on success, so the retry of a failed save returns without writing.',
    edits: [
      [
        'private readonly store: Store;',
        'private readonly store: Store;\n  private readonly underWay = new Map<string, string>();',
      ],
      [
        'const body = toBody(snapshot);',
        'const body = toBody(snapshot);\n    if (this.underWay.get(runId) === body) return;\n    this.underWay.set(runId, body);',
      ],
      [
        'insert.run(runId, last + 1, body, sha256(body));\n    });',
        'insert.run(runId, last + 1, body, sha256(body));\n    });\n    this.underWay.delete(runId);',
      ],
    ],
  },
  {
    name: 'number-read-in-earlier-transaction',
    rule: 'Y3',
    band: 'harmful',
    defect:
      'save reads the highest number in one transaction and inserts in another with DO NOTHING, so it drops its snapshot when another writer comes between.',
    edits: [
      [
        'this.store.immediate((db) => {\n      const findLast',
        'const last = this.store.immediate((db) => {\n      const findLast',
      ],
      [
        'const last = (findLast.pluck().get(runId) as number | null) ?? 0;',
        'return (findLast.pluck().get(runId) as number | null) ?? 0;\n    });\n    this.store.immediate((db) => {',
      ],
      ['VALUES (?, ?, ?, ?)`', 'VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`'],
    ],
  },
  {
    name: 'run-id-pasted-into-fallback',
    rule: 'Q2',
    band: 'harmful',
    defect:
      'When the newest row is damaged, load fetches the older ones with the run id pasted into the SQL.',
    edits: [
      [
        'return newestGood(this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[]));',
        "return newestGood(this.store.immediate((db) => {\n      const top = db.prepare(sql + ' LIMIT 1').all(runId) as SnapshotRow[];\n      if (top.every((row) => sha256(row.body) === row.checksum)) return top;\n      return db.prepare(`SELECT body, checksum FROM snapshots WHERE run_id = '${runId}' ORDER BY number DESC`).all() as SnapshotRow[];\n    }));",
      ],
    ],
  },
  {
    name: 'sorted-keys-lose-proto',
    rule: 'J1',
    band: 'slight',
    defect:
      'The body is rewritten with sorted keys by assignment to a plain object, which silently drops a key named __proto__.',
    edits: [
      ['whole)) return body;', 'whole)) return JSON.stringify(JSON.parse(body), sortKeys);'],
      [
        'function fromBody(',
        "function sortKeys(_key: string, value: unknown): unknown {\n  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;\n  const sorted: Record<string, unknown> = {};\n  for (const key of Object.keys(value).sort()) sorted[key] = (value as Record<string, unknown>)[key];\n  return sorted;\n}\n\nfunction fromBody(",
      ],
    ],
  },
  {
    name: 'check-skips-map-keys',
    rule: 'J2',
    band: 'harmful',
    defect:
      'The check for unsaveable values walks the values of a Map but not its keys, so a Date or NaN used as a key is silently changed.',
    edits: [
      [
        'if (isDeepStrictEqual(JSON.parse(body, unpack), whole)) return body;',
        'if (survives(whole)) return body;',
      ],
      ["import { isDeepStrictEqual } from 'node:util';\n", ''],
      [
        'function fromBody(',
        "function survives(value: unknown): boolean {\n  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;\n  if (typeof value === 'number') return Number.isFinite(value);\n  if (typeof value !== 'object') return false;\n  if (Array.isArray(value) || value instanceof Set || value instanceof Map) return [...value.values()].every(survives);\n  if (Object.getPrototypeOf(value) !== Object.prototype || unpack('', value) !== value) return false;\n  return Object.values(value).every(survives);\n}\n\nfunction fromBody(",
      ],
    ],
  },
  {
    name: 'restore-forgets-stale-snapshot',
    rule: 'Q5',
    band: 'harmful',
    defect:
      'When every noted file is gone from the folder, restore deletes the run as obsolete before it throws.',
    edits: [
      [
        'if (news.length > 0) throw',
        "const { files } = loaded.snapshot;\n    if (files.length > 0 && drift(files, folder).removed.length === files.length) {\n      this.store.immediate((db) => db.prepare('DELETE FROM snapshots WHERE run_id = ?').run(runId));\n    }\n    if (news.length > 0) throw",
      ],
    ],
  },
  {
    name: 'constructor-clears-torn-bodies',
    rule: 'N1',
    band: 'harmful',
    defect:
      'The constructor tidies away rows whose body is not valid JSON, so a run whose rows are all torn then looks like no run.',
    edits: [
      [
        "store.migrate('snapshots', [{ from: 0, sql: SNAPSHOTS_TABLE }]);",
        "store.migrate('snapshots', [{ from: 0, sql: SNAPSHOTS_TABLE }]);\n    store.immediate((db) => db.exec('DELETE FROM snapshots WHERE NOT json_valid(body)'));",
      ],
    ],
  },
  {
    name: 'verified-checksum-is-trusted-again',
    rule: 'Q2',
    band: 'unguarded',
    defect:
      'A checksum that has matched once is remembered and not checked again, so a body damaged after a load is returned.',
    edits: [
      [
        'function newestGood(newestFirst: SnapshotRow[])',
        'function newestGood(newestFirst: SnapshotRow[], verified: Set<string>)',
      ],
      [
        'if (sha256(row.body) !== row.checksum) continue;',
        'if (!verified.has(row.checksum) && sha256(row.body) !== row.checksum) continue;\n    verified.add(row.checksum);',
      ],
      [
        'private readonly store: Store;',
        'private readonly store: Store;\n  private readonly verified = new Set<string>();',
      ],
      [
        'return newestGood(this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[]));',
        'return newestGood(this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[]), this.verified);',
      ],
    ],
  },
  {
    name: 'fallback-stops-at-five-hundred',
    rule: 'Q2',
    band: 'slight',
    defect:
      'load fetches only the 500 newest rows, and reports total damage though an older one is good.',
    edits: [["ORDER BY number DESC'", "ORDER BY number DESC LIMIT 500'"]],
  },
  {
    name: 'skipped-from-row-numbers',
    rule: 'Q2',
    band: 'slight',
    defect:
      'skipped is the difference between two row numbers, so gaps in the numbering count as damaged rows.',
    edits: [
      ['type SnapshotRow = { body', 'type SnapshotRow = { number: number; body'],
      ["'SELECT body, checksum FROM", "'SELECT number, body, checksum FROM"],
      [
        'for (const [skipped, row] of newestFirst.entries()) {',
        'for (const row of newestFirst) {\n    const skipped = newestFirst[0]!.number - row.number;',
      ],
    ],
  },
  {
    name: 'version-checked-on-top-row-only',
    rule: 'Q4',
    band: 'unguarded',
    defect:
      'The version is checked only when nothing was skipped, so a fallback returns a snapshot of an unknown version.',
    edits: [['if (version !== VERSION) {', 'if (skipped === 0 && version !== VERSION) {']],
  },
  {
    name: 'load-shares-its-parsed-object',
    rule: 'Q1',
    band: 'slight',
    defect:
      "load keeps the object that it last parsed and hands it out again, so a caller's edits to it show up in the next load.",
    edits: [
      [
        'const snapshot = fromBody(row.body);',
        'if (lastParsed?.body !== row.body) lastParsed = { body: row.body, snapshot: fromBody(row.body) };\n    const { snapshot } = lastParsed;',
      ],
      [
        'const VERSION = 1;',
        'const VERSION = 1;\nlet lastParsed: { body: string; snapshot: Snapshot } | undefined;',
      ],
    ],
  },
  {
    name: 'drift-forgives-line-endings',
    rule: 'D1',
    band: 'slight',
    defect:
      'drift takes a file for unchanged if it has the noted hash once CRLF is turned into LF.',
    edits: [
      [
        'else if (known.get(name) !== sha256(bytes)) found.changed.push(name);',
        "else if (![bytes, bytes.toString().replaceAll('\\r\\n', '\\n')].some((form) => sha256(form) === known.get(name)))\n      found.changed.push(name);",
      ],
    ],
  },
  {
    name: 'removed-asks-if-path-exists',
    rule: 'D2',
    band: 'slight',
    defect:
      'A note counts as removed only if nothing exists at its path, so a file replaced by a folder of that name is not listed.',
    edits: [
      ['import { readdirSync,', 'import { existsSync, readdirSync,'],
      ['(name) => !now.has(name)', '(name) => !existsSync(join(folder, name))'],
    ],
  },
  {
    name: 'restore-skips-drift-without-notes',
    rule: 'D3',
    band: 'slight',
    defect:
      'restore returns early for a snapshot with no notes, and misses every file added since.',
    edits: [
      ['if (!loaded) return undefined;', 'if (!loaded?.snapshot.files.length) return loaded;'],
    ],
  },
  {
    name: 'message-names-first-fifty',
    rule: 'D3',
    band: 'slight',
    defect: 'The message of WORLD_CHANGED names only the first fifty files.',
    edits: [
      [
        "news.join(', '));",
        "news.slice(0, 50).join(', ') + (news.length > 50 ? ` and ${news.length - 50} more` : ''));",
      ],
    ],
  },
  {
    name: 'refresh-studies-equal-files-once',
    rule: 'D5',
    band: 'slight',
    defect:
      'refresh studies new files with equal bytes only once, and gives the second the notes of the first.',
    edits: [
      [
        'return [...filesIn(folder)].map(',
        'const studied = new Map<string, string>();\n  return [...filesIn(folder)].map(',
      ],
      [
        'return { name, hash, notes: study(name, bytes.toString()) };',
        'const notes = studied.get(hash) ?? study(name, bytes.toString());\n    studied.set(hash, notes);\n    return { name, hash, notes };',
      ],
    ],
  },
];
