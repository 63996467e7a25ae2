import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { findJupyter } from '../jupyter/find.ts';
import { KERNEL_SPEC, REGISTRATION } from '../jupyter/registration.ts';
import { plainText, withKernel } from '../kernel/client.ts';
import type { Examination } from './main.js';

const FIRST_CELL =
  "import { lucysShop, observe } from './notebooks/kit/index'; observe(lucysShop());";

export const NOTEBOOK_EXAMINATIONS: Examination[] = [
  {
    name: 'The kernel',
    async examine() {
      const { ok, outputs } = await withKernel((execute) => execute(FIRST_CELL));
      if (!ok) throw new Error(`It could not load the kit. ${plainText(outputs).trim()}`);
      return 'runs a cell';
    },
    cure: 'Undo any edit in notebooks/kit/ or tools/, and run: npm install. A firewall must let Node listen on 127.0.0.1.',
  },
  {
    name: 'The kernel for VS Code or your own Jupyter',
    examine() {
      if (!existsSync(REGISTRATION))
        return 'not registered, which npm start does not need (npm run kernel does it)';
      const { argv } = JSON.parse(readFileSync(REGISTRATION, 'utf8'));
      if (isDeepStrictEqual(argv, KERNEL_SPEC.argv)) return 'registered';
      throw new Error('It is registered for another Node, or another copy of the workbook.');
    },
    cure: 'Run: npm run kernel',
  },
  {
    name: 'JupyterLab',
    examine: () => findJupyter()?.version ?? 'none yet, so npm start will set one up',
    cure: 'Run: npm start',
  },
];
