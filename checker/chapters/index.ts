import type { Course } from '../index.ts';
import { checkpointerChapter } from './checkpointer/chapter.ts';
import { runStoreChapter } from './run-store/chapter.ts';
import { snapshotStoreChapter } from './snapshot-store/chapter.ts';
import { stateStoreChapter } from './state-store/chapter.ts';
import { tillChapter } from './till/chapter.ts';

export const CHAPTERS: Course = [
  stateStoreChapter,
  runStoreChapter,
  snapshotStoreChapter,
  checkpointerChapter,
  tillChapter,
];
