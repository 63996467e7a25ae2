// `npm run test:mine`: the learner's own tests, apart from the project's.
import { join } from 'node:path';
import { parseCLI, startVitest } from 'vitest/node';
import { WORKSPACE } from '../launch/places.js';

const { filter, options } = parseCLI(['vitest', ...process.argv.slice(2)]);
const settings = { watch: false, ...options, root: WORKSPACE, dir: join(WORKSPACE, 'learner') };
if (!('help' in options)) await startVitest('test', filter, { ...settings, config: false });
