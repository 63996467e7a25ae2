import { onTestFinished } from 'vitest';
import { openRecord } from '../../classroom/record/database.ts';
import { Folder } from '../../classroom/record/folder.ts';
import { scratch } from './scratch.ts';

/** An empty output folder, with its record open until the test ends. */
export function emptyRecord() {
  const folder = new Folder(scratch());
  folder.claim();
  const record = openRecord(folder, () => {});
  onTestFinished(() => void record.close());
  return { folder, record };
}
