import type { Check } from '../../index.ts';
import type { Call } from './model.ts';
import { READ } from './reading.ts';
import { Runs } from './runs.ts';
import { ALL_DONE, drawPair } from './samples.ts';

/** A method has to refuse a missing run and an unknown status. On a sound run, `calls` all succeed. */
export function unknownRunsRefused(
  id: string,
  methods: string,
  needs: string,
  calls: (id: string, shift: number, isUnknown: boolean) => Call[],
): Check {
  return {
    id,
    rules: ['R7', 'R5'],
    claim: `A run that isn't there, or whose status is unknown, is refused by ${methods}`,
    points: 2,
    needs,
    hint: 'Begin by reading the run. If it is not there, throw UNKNOWN_RUN, and refuse an unknown status as get() does.',
    read: READ.update,
    async run(lab) {
      const pair = drawPair(lab);
      const runs = await Runs.open(lab, pair.file({ status: 'sleeping', tasks: ALL_DONE }));
      await runs.play(...calls('nobody', pair.shift, true), ...calls(pair.id, pair.shift, true));
      runs.put(pair.file({ tasks: ALL_DONE }, { status: 'sleeping' }));
      await runs.play(...calls(pair.id, pair.shift, false));
    },
  };
}
