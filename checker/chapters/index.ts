import type { Chapter } from '../harness/check.ts';
import { stateStoreChapter } from './state-store/chapter.ts';

export const CHAPTERS: readonly Chapter[] = [stateStoreChapter];
