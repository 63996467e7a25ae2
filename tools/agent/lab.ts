// `npm run lab`.
import { parseArgs } from 'node:util';
import { DRIFT_POLICIES } from '../../agent/snapshots/pick-up.ts';
import { runLab } from '../../notebooks/kit/snapshots/lab.ts';
import { labView } from '../../notebooks/kit/views/lab.ts';
import { display } from '../../notebooks/kit/views/view.ts';
import { oneOf, runProgram, storeFolder } from './program.ts';

const USAGE = `Usage: npm run lab -- [options]

  --store NAME       learner (the default), solutions, or a folder with both stores in it
  --on-drift POLICY  What the stale run does: refresh (the default), afresh or blind`;

void runProgram(USAGE, async () => {
  const options = {
    store: { type: 'string', default: 'learner' },
    'on-drift': { type: 'string', default: 'refresh' },
  } as const;
  const { values } = parseArgs({ options });
  const onDrift = oneOf('on-drift', values['on-drift'], DRIFT_POLICIES);
  display(labView(await runLab(storeFolder(values.store), onDrift)));
});
