// `npm run lab`.
import { runLab } from '../../notebooks/kit/snapshots/lab.ts';
import { labView } from '../../notebooks/kit/views/lab.ts';
import { display } from '../../notebooks/kit/views/view.ts';
import type { Call } from '../commands/types.ts';
import { storeFolder } from './stores.ts';

export async function main({ options }: Call<'lab'>): Promise<void> {
  display(labView(await runLab(storeFolder(options.store), options['on-drift'])));
}
