import type { Arbitrary } from 'fast-check';
import { searchForFailure } from '../../index.ts';
import type { Check, Lab } from '../../index.ts';

/** A chapter's stories, and how one is played against the store and the model. */
export interface Stories<Story> {
  stories: Arbitrary<Story>;
  play(lab: Lab, story: Story): Promise<void>;
}

type Subject = Pick<Check, 'id' | 'rules' | 'points' | 'needs' | 'read'> & { count: number };

/** Only this check needs fast-check, so it is loaded late, and no other step waits for it. */
export function randomStoryCheck<Story>(
  { count, ...subject }: Subject,
  load: () => Promise<Stories<Story>>,
): Check {
  return {
    ...subject,
    claim: 'Through random sequences of calls, the store and the file agree with a simple model',
    hint: 'Every call has to be right whatever came before it. The story above is the shortest one found that goes wrong, so each of its calls plays a part.',
    async run(lab) {
      const { stories, play } = await load();
      await searchForFailure(lab, stories, count, play);
    },
  };
}
