// The problem that ends Unit F, part 2.
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import {
  callOn,
  demandAllOrNothing,
  demandRefusal,
  demandTurns,
} from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';
import type { Transactions } from '../../store.js';
import { newFile, withConnection } from '../../scratch.js';

type Save = (store: Transactions, name: string, bytes: Buffer, maxBytes: number) => void;

const PHOTO = Buffer.alloc(10_000, 1);
const IN_USE = `SELECT (page_count - freelist_count) * page_size
  FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;

/** It has one photo, and the free pages that another left behind. */
const album = (): string =>
  newFile(`CREATE TABLE photos (name TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
    INSERT INTO photos VALUES ('fig', zeroblob(18000)), ('plum', zeroblob(40000));
    DELETE FROM photos WHERE name = 'plum'`);

/** Saves the photo in an album of our own, to see what it takes. */
function afterSaving(name: string): { bytes: number; photos: Map<unknown, unknown> } {
  const file = album();
  const bytes = withConnection(file, (db) => {
    db.prepare('INSERT OR REPLACE INTO photos VALUES (?, ?)').run(name, PHOTO);
    return db.prepare(IN_USE).pluck().get() as number;
  });
  return { bytes, photos: photosIn(file) };
}

const photosIn = (file: string): Map<unknown, unknown> =>
  new Map(rowsOf(readTables(file), 'photos') as [unknown, unknown][]);

const FILLS_THE_ALBUM: Rival = {
  story: 'filled the room that was left',
  move: (db) =>
    db
      .prepare("INSERT INTO photos SELECT 'lime', ? WHERE (SELECT count(*) FROM photos) = 1")
      .run(PHOTO).changes > 0,
  isGivingWay: (ending) => codeOf(ending) === 'FULL',
};

function expectExactLimit(trial: Trial, save: Save, name: string): void {
  const { bytes, photos } = afterSaving(name);
  const roomy = album();
  const story = (limit: number): string =>
    `With the photo "${name}" saved, ${bytes} bytes would be in use. Under a limit of ${limit}, the call`;

  const fits = trial.watch(story(bytes), roomy, () =>
    callOn(roomy, (store) => save(store, name, PHOTO, bytes)),
  );
  demand(codeOf(fits) !== 'FULL', 'That photo fits, and was refused.');
  demand('returned' in fits, 'That call should not have thrown.');
  demand(
    isDeepStrictEqual(photosIn(roomy), photos),
    'The file should have the new photo, and any of another name as it was.',
  );

  demandRefusal(trial, album(), (store) => save(store, name, PHOTO, bytes - 1), {
    story: story(bytes - 1),
    code: 'FULL',
    why: "That photo doesn't fit",
  });
  trial.keep();
}

export function photoLimit(save: Save): void {
  runExercise('photoLimit', 'The file is never over its limit, and wastes no room.', (trial) => {
    for (const name of ["Lucy's mint", 'fig']) expectExactLimit(trial, save, name);
    const { bytes } = afterSaving('mint');
    const saveMint: Call = (store) => save(store, 'mint', PHOTO, bytes);
    demandAllOrNothing(trial, album, saveMint);
    demandTurns(trial, album, saveMint, FILLS_THE_ALBUM);
  });
}
