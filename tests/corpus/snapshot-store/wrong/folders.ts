import type { WrongStore } from '../../edits.ts';

const CHANGED = 'known.get(name) !== sha256(bytes)';
const KEEP_NOTE = 'if (old && old.hash === hash) return old;';
const NEW_NOTE = 'return { name, hash, notes: study(name, bytes.toString()) };';

export const folders: WrongStore[] = [
  {
    name: 'same-length-edit-missed',
    rule: 'D1',
    band: 'unguarded',
    defect:
      'drift() reuses the hash that it last found for a file as long as its size is the same.',
    edits: [
      [
        'export function drift(',
        `const hashes = new Map();

        function hashOf(path, bytes) {
          if (hashes.get(path)?.size !== bytes.length) {
            hashes.set(path, { size: bytes.length, hash: sha256(bytes) });
          }
          return hashes.get(path).hash;
        }

        export function drift(`,
      ],
      [CHANGED, 'known.get(name) !== hashOf(join(folder, name), bytes)'],
    ],
  },
  {
    name: 'size-and-time-trusted',
    rule: 'D1',
    band: 'slight',
    defect:
      "refresh() notes each file's size and time, and drift() skips the hash when both match.",
    edits: [
      ['return { name, hash, notes:', 'return { name, hash, stamp: stampOf(folder, name), notes:'],
      [
        'export function drift(',
        `function stampOf(folder, name) {
          const { size, mtimeMs } = statSync(join(folder, name));
          return size + '@' + Math.round(mtimeMs);
        }

        export function drift(`,
      ],
      [
        CHANGED,
        `files.find((file) => file.name === name).stamp !== stampOf(folder, name) && ${CHANGED}`,
      ],
    ],
  },
  {
    name: 'decoded-text-hashed',
    rule: 'D1',
    band: 'slight',
    defect: 'Files are read as text before they are hashed, which alters bytes that are not UTF-8.',
    edits: [['readFileSync(join(folder, name))', "readFileSync(join(folder, name), 'utf8')"]],
  },
  {
    name: 'added-file-missed',
    rule: 'D2',
    band: 'unguarded',
    defect: 'drift() passes over files that have no note, so it never lists one as added.',
    edits: [['found.added.push(name);', 'continue;']],
  },
  {
    name: 'removed-file-missed',
    rule: 'D2',
    band: 'slight',
    defect: 'drift() looks for removed files only when the folder has fewer files than notes.',
    edits: [['found.removed =', 'if (now.size < known.size) found.removed =']],
  },
  {
    name: 'hidden-files-skipped',
    rule: 'D2',
    band: 'slight',
    defect: 'Files and folders whose names begin with a dot are left out of the listing.',
    edits: [
      [
        '.isFile())',
        ".isFile())\n.filter((name) => !name.split(sep).some((part) => part[0] === '.'))",
      ],
    ],
  },
  {
    name: 'restore-trusts-empty-notes',
    rule: 'D3',
    band: 'slight',
    defect: 'restore() does not look at the folder when the snapshot has no notes.',
    edits: [
      ['const news =', 'if (loaded.snapshot.files.length === 0) return loaded;\nconst news ='],
    ],
  },
  {
    name: 'message-names-first-of-each-kind',
    rule: 'D3',
    band: 'slight',
    defect:
      'WORLD_CHANGED names only the first changed, the first added and the first removed file.',
    edits: [['names.map((name) => `', 'names.slice(0, 1).map((name) => `']],
  },
  {
    name: 'hash-taken-after-study',
    rule: 'D4',
    band: 'slight',
    defect:
      'refresh() reads a file again for its hash after study(), so an edit meanwhile is hidden.',
    edits: [
      [
        NEW_NOTE,
        `const notes = study(name, bytes.toString());
        return { name, hash: sha256(readFileSync(join(folder, name))), notes };`,
      ],
    ],
  },
  {
    name: 'everything-studied-again',
    rule: 'D5',
    band: 'slight',
    defect: 'refresh() studies every file again as soon as one has changed.',
    edits: [
      [
        'return [...filesIn(folder)]',
        'const stale = drift(files, folder).changed.length > 0;\nreturn [...filesIn(folder)]',
      ],
      [KEEP_NOTE, `if (!stale) ${KEEP_NOTE}`],
    ],
  },
  {
    name: 'empty-notes-studied-again',
    rule: 'D5',
    band: 'slight',
    defect: 'refresh() takes empty notes for no notes, and studies that unchanged file again.',
    edits: [['old && old.hash', 'old?.notes && old.hash']],
  },
  {
    name: 'copy-inherits-notes',
    rule: 'D5',
    band: 'slight',
    defect: 'refresh() gives a copied or renamed file the notes of its twin, and never studies it.',
    edits: [
      [
        KEEP_NOTE,
        `${KEEP_NOTE}
        const twin = files.find((file) => file.hash === hash);
        if (twin) return { ...twin, name };`,
      ],
    ],
  },
];
