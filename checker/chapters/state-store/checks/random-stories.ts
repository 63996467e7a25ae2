import type { Check } from '../../../index.ts';
import { randomStoryCheck } from '../../shared/random-stories.ts';
import { READ } from '../reading.ts';

export const randomStoryChecks: Check[] = [
  randomStoryCheck(
    {
      id: 'random-stories',
      rules: ['S1', 'S2', 'S3', 'T2', 'E3', 'E4'],
      points: 2,
      needs: 'appends-an-event',
      read: READ.events,
      count: 20,
    },
    () => import('../random-moves.ts'),
  ),
];
