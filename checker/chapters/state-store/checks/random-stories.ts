import type { Check } from '../../../harness/check.ts';
import { playStory } from '../moves.ts';
import { READ } from '../reading.ts';

const STORIES = 20;

export const randomStoryChecks: Check[] = [
  {
    id: 'random-stories',
    rules: ['S1', 'S2', 'S3', 'T2', 'E3', 'E4'],
    claim: 'Through random sequences of calls, the store and the file agree with a simple model',
    points: 2,
    needs: 'appends-an-event',
    hint: 'This is the shortest story found that goes wrong. What does the store remember from its earlier calls?',
    read: READ.events,
    async run(lab) {
      // Only this check needs fast-check, so no other step waits for it to load.
      const { searchForFailure } = await import('../../../harness/random-search.ts');
      const { stories } = await import('../random-moves.ts');
      await searchForFailure(lab, stories, STORIES, playStory);
    },
  },
];
