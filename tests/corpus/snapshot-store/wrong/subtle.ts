import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const subtle: WrongStore[] = [
  {
    name: 'pruning-takes-those-numbers-from-every-run',
    rule: 'N2',
    band: 'harmful',
    defect:
      'Once a run has more than fifty good rows, save deletes its oldest numbers from every run.',
    edits: [
      [
        '      insert.run(runId, last + 1, body, sha256(body));',
        "      insert.run(runId, last + 1, body, sha256(body));\n      const rows = db.prepare('SELECT number, body, checksum FROM snapshots WHERE run_id = ? ORDER BY number DESC').all(runId) as (SnapshotRow & { number: number })[];\n      for (const old of rows.filter((row) => sha256(row.body) === row.checksum).slice(50))\n        db.prepare('DELETE FROM snapshots WHERE number = ?').run(old.number);",
      ],
    ],
  },
  {
    name: 'pruning-rewrites-the-kept-rows',
    rule: 'N2',
    band: 'harmful',
    defect:
      "save prunes by deleting the whole run and putting its newest good rows back, so a cascade takes another owner's rows that refer to the kept ones.",
    edits: [
      [
        '      insert.run(runId, last + 1, body, sha256(body));',
        "      const rows = db.prepare('SELECT number, body, checksum FROM snapshots WHERE run_id = ? ORDER BY number DESC').all(runId) as (SnapshotRow & { number: number })[];\n      if (rows.length > 5) {\n        db.prepare('DELETE FROM snapshots WHERE run_id = ?').run(runId);\n        for (const row of rows.filter((one) => sha256(one.body) === one.checksum).slice(0, 3))\n          insert.run(runId, row.number, row.body, row.checksum);\n      }\n      insert.run(runId, last + 1, body, sha256(body));",
      ],
    ],
  },
  {
    name: 'retry-of-a-failed-save-is-dropped',
    rule: 'Y2',
    band: 'harmful',
    defect:
      'save remembers the body that it is working on and forgets it only on success, so a retry after a failure returns without writing.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly underWay = new Map<string, string>();',
      ],
      [
        '    const body = toBody(snapshot);',
        '    const body = toBody(snapshot);\n    if (this.underWay.get(runId) === body) return;\n    this.underWay.set(runId, body);',
      ],
      [
        '      insert.run(runId, last + 1, body, sha256(body));\n    });',
        '      insert.run(runId, last + 1, body, sha256(body));\n    });\n    this.underWay.delete(runId);',
      ],
    ],
  },
  {
    name: 'number-follows-the-newest-good-row',
    rule: 'N2',
    band: 'harmful',
    defect:
      'save numbers its row after the newest undamaged one and overwrites what is there, so it can land below damaged rows and reuse a number.',
    edits: [
      [
        "      const findLast = db.prepare('SELECT max(number) FROM snapshots WHERE run_id = ?');\n      const last = (findLast.pluck().get(runId) as number | null) ?? 0;",
        "      const rows = db.prepare('SELECT number, body, checksum FROM snapshots WHERE run_id = ? ORDER BY number DESC').all(runId) as (SnapshotRow & { number: number })[];\n      const last = rows.find((row) => sha256(row.body) === row.checksum)?.number ?? 0;",
      ],
      ['INSERT INTO snapshots', 'INSERT OR REPLACE INTO snapshots'],
    ],
  },
  {
    name: 'clash-of-numbers-is-ignored',
    rule: 'Y3',
    band: 'harmful',
    defect:
      'save finds its number in one transaction and inserts with OR IGNORE in another, so it silently loses to a writer that gets in between.',
    edits: [
      [
        '    this.store.immediate((db) => {\n      const findLast',
        '    const last = this.store.immediate((db) => {\n      const findLast',
      ],
      [
        '      const last = (findLast.pluck().get(runId) as number | null) ?? 0;',
        '      return (findLast.pluck().get(runId) as number | null) ?? 0;\n    });\n    this.store.immediate((db) => {',
      ],
      ['INSERT INTO snapshots', 'INSERT OR IGNORE INTO snapshots'],
    ],
  },
  {
    name: 'run-id-pasted-into-the-fallback',
    rule: 'Q2',
    band: 'harmful',
    defect:
      'When the newest row is damaged, load fetches the older ones with the run id pasted into the SQL.',
    edits: [
      [
        "WHERE run_id = ? ORDER BY number DESC';",
        "WHERE run_id = ? ORDER BY number DESC LIMIT 1';",
      ],
      [
        '    return newestGood(this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[]));',
        "    return newestGood(this.store.immediate((db) => {\n      const newest = db.prepare(sql).all(runId) as SnapshotRow[];\n      if (newest.every((row) => sha256(row.body) === row.checksum)) return newest;\n      return db.prepare(`SELECT body, checksum FROM snapshots WHERE run_id = '${runId}' ORDER BY number DESC`).all() as SnapshotRow[];\n    }));",
      ],
    ],
  },
  {
    name: 'body-is-unicode-normalised',
    rule: 'J1',
    band: 'harmful',
    defect:
      'save normalises the checked body to NFC, so text with combining marks is stored as other text.',
    edits: [['whole)) return body;', "whole)) return body.normalize('NFC');"]],
  },
  {
    name: 'check-does-not-look-inside-map-keys',
    rule: 'J2',
    band: 'harmful',
    defect:
      "save's check for values that JSON loses skips the keys of a Map, so a Date or NaN used as a key is silently changed.",
    edits: [
      [
        'if (isDeepStrictEqual(JSON.parse(body, unpack), whole)) return body;',
        'if (survives(whole)) return body;',
      ],
      [
        'function toBody(',
        "function survives(value: unknown): boolean {\n  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;\n  if (typeof value === 'number') return Number.isFinite(value);\n  if (typeof value !== 'object') return false;\n  if (Array.isArray(value) || value instanceof Set || value instanceof Map) return [...value.values()].every(survives);\n  if (Object.getPrototypeOf(value) !== Object.prototype || '$set' in value || '$map' in value) return false;\n  return Object.values(value).every(survives);\n}\n\nfunction toBody(",
      ],
    ],
  },
  {
    name: 'skipped-restarts-on-each-page',
    rule: 'Q2',
    band: 'slight',
    defect:
      'load reads two hundred rows at a time, and counts only the damaged rows of the last page as skipped.',
    edits: [
      ["ORDER BY number DESC';", "ORDER BY number DESC LIMIT 200 OFFSET ?';"],
      [
        '    return newestGood(this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[]));',
        '    return newestGood(this.store.immediate((db) => {\n      let page: SnapshotRow[] = [];\n      for (let offset = 0; ; offset += 200) {\n        const next = db.prepare(sql).all(runId, offset) as SnapshotRow[];\n        if (next.length === 0) return page;\n        page = next;\n        if (page.some((row) => sha256(row.body) === row.checksum)) return page;\n      }\n    }));',
      ],
    ],
  },
  {
    name: 'checksum-verified-only-once',
    rule: 'Q2',
    band: 'unguarded',
    defect:
      'A checksum that has matched once is trusted from then on, so a row that is damaged after a load is returned.',
    edits: [
      ['const VERSION = 1;', 'const VERSION = 1;\nconst verified = new Set<string>();'],
      [
        '    if (sha256(row.body) !== row.checksum) continue;',
        '    if (!verified.has(row.checksum) && sha256(row.body) !== row.checksum) continue;\n    verified.add(row.checksum);',
      ],
    ],
  },
  {
    name: 'loads-share-one-parsed-snapshot',
    rule: 'Q1',
    band: 'slight',
    defect:
      "load hands out the same parsed object while the body is unchanged, so a caller's edits show in the next load.",
    edits: [
      [
        'const VERSION = 1;',
        'const VERSION = 1;\nlet lastParsed: { body: string; snapshot: Snapshot } | undefined;',
      ],
      [
        '    const snapshot = fromBody(row.body);',
        '    if (lastParsed?.body !== row.body) lastParsed = { body: row.body, snapshot: fromBody(row.body) };\n    const { snapshot } = lastParsed;',
      ],
    ],
  },
  {
    name: 'version-checked-only-on-the-top-row',
    rule: 'Q4',
    band: 'unguarded',
    defect:
      'load checks the version only of the highest row, so after falling back it returns a snapshot of an unknown version.',
    edits: [['if (version !== VERSION) {', 'if (skipped === 0 && version !== VERSION) {']],
  },
  {
    name: 'any-noted-hash-will-do',
    rule: 'D1',
    band: 'slight',
    defect:
      "drift asks whether a file's hash is among all the noted hashes, so it misses a file overwritten with another noted file's contents.",
    edits: [
      [
        '  const now = filesIn(folder);',
        '  const now = filesIn(folder);\n  const hashes = new Set(known.values());',
      ],
      ['known.get(name) !== sha256(bytes)', '!hashes.has(sha256(bytes))'],
    ],
  },
  {
    name: 'empty-files-are-not-listed',
    rule: 'D2',
    band: 'unguarded',
    defect:
      'The folder listing leaves out files of no bytes, so a new empty file goes unnoticed and an emptied one counts as removed.',
    edits: [
      [
        '.filter((name) => statSync(join(folder, name)).isFile())',
        '.filter((name) => {\n      const stats = statSync(join(folder, name));\n      return stats.isFile() && stats.size > 0;\n    })',
      ],
    ],
  },
  {
    name: 'restore-checks-a-folder-once',
    rule: 'D3',
    band: 'unguarded',
    defect:
      'restore remembers that a run matched a folder and skips the comparison until this store next saves that run.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly matched = new Map<string, string>();',
      ],
      [
        '    const body = toBody(snapshot);',
        '    const body = toBody(snapshot);\n    this.matched.delete(runId);',
      ],
      [
        '    if (!loaded) return undefined;',
        '    if (!loaded) return undefined;\n    if (this.matched.get(runId) === folder) return loaded;',
      ],
      ["news.join(', '));", "news.join(', '));\n    this.matched.set(runId, folder);"],
    ],
  },
  {
    name: 'message-stops-at-twenty-five-names',
    rule: 'D3',
    band: 'slight',
    defect: 'WORLD_CHANGED names the first twenty-five drifted files and only counts the rest.',
    edits: [
      [
        "news.join(', ')",
        "news.slice(0, 25).join(', ') + (news.length > 25 ? ` and ${news.length - 25} more` : '')",
      ],
    ],
  },
  {
    name: 'twins-are-studied-once',
    rule: 'D5',
    band: 'slight',
    defect:
      "refresh studies each new content once, so a second new file with the same bytes gets the first one's notes.",
    edits: [
      [
        '  return [...filesIn(folder)].map(',
        '  const studied = new Map<string, string>();\n  return [...filesIn(folder)].map(',
      ],
      [
        '    return { name, hash, notes: study(name, bytes.toString()) };',
        '    if (!studied.has(hash)) studied.set(hash, study(name, bytes.toString()));\n    return { name, hash, notes: studied.get(hash)! };',
      ],
    ],
  },
  {
    name: 'empty-study-keeps-the-old-notes',
    rule: 'D4',
    band: 'slight',
    defect:
      'When study returns an empty string for a changed file, refresh keeps the old notes under the new hash.',
    edits: [
      [
        'notes: study(name, bytes.toString()) }',
        "notes: study(name, bytes.toString()) || old?.notes || '' }",
      ],
    ],
  },
  {
    name: 'refused-restore-deletes-damaged-rows',
    rule: 'Q5',
    band: 'harmful',
    defect:
      'When restore has fallen back and then finds drift, it deletes the rows that it passed over before it throws.',
    edits: [
      [
        '    if (news.length > 0) throw',
        '    if (news.length > 0 && loaded.skipped > 0) {\n      // The run will have to start over, so clear away the wreckage.\n      const sql = `DELETE FROM snapshots WHERE run_id = ? AND number IN\n        (SELECT number FROM snapshots WHERE run_id = ? ORDER BY number DESC LIMIT ?)`;\n      this.store.immediate((db) => db.prepare(sql).run(runId, runId, loaded.skipped));\n    }\n    if (news.length > 0) throw',
      ],
    ],
  },
];
