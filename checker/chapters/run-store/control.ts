// The negative control: the solution, except that it keeps its steps in memory until the end.
import { RunStore as Solution } from '../../../solutions/run-store.ts';
import type { Progress, Run } from '../../../solutions/run-store.ts';

export class RunStore extends Solution {
  private readonly unsaved: [string, number, Progress][] = [];

  override saveStep(id: string, shift: number, progress: Progress): Run {
    this.unsaved.push([id, shift, progress]);
    return { ...(this.get(id) as Run), stepCount: this.unsaved.length, state: progress.state };
  }

  override complete(id: string): Run {
    for (const step of this.unsaved.splice(0)) super.saveStep(...step);
    return super.complete(id);
  }
}
