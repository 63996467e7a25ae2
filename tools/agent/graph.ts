// `npm run graph`.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSaver } from '../../agent/graph/open-saver.ts';
import type { OpenedSaver } from '../../agent/graph/open-saver.ts';
import type { OpenSqlite } from '../../agent/graph/savers.ts';
import { openShop } from '../../agent/graph/shop-graph.ts';
import type { HistoryEntry, Shop, ShopState } from '../../agent/graph/shop-graph.ts';
import { codeOf } from '../../agent/refusal.ts';
import { decodeText, blankControlCharacters } from '../../agent/text.ts';
import { COMMANDS } from '../commands/table.js';
import type { Call } from '../commands/types.ts';
import { UsageError } from '../launch/arguments.js';
import { dataFolder, openStore, storeFolder } from './stores.ts';

function readSettings(path: string): unknown {
  try {
    return existsSync(path) ? JSON.parse(decodeText(readFileSync(path))) : {};
  } catch (cause) {
    throw new Error(`${path} could not be read as JSON. ${(cause as Error).message}`, { cause });
  }
}

function summarize({ tubs, quotes = [], outcome }: ShopState): string {
  return [tubs === undefined ? [] : `${tubs} tubs`, quotes, outcome ?? []].flat().join(', ');
}

function describe({ step, next, state }: HistoryEntry): string {
  return `superstep ${String(step).padStart(2)}  next: ${(next.join(' + ') || 'nothing').padEnd(19)} ${summarize(state)}`.trimEnd();
}

async function runShop(shop: Shop, [command, thread = '', word = '']: string[]): Promise<string[]> {
  const history = await shop.history(thread);
  if (command === 'start' && history.length > 0)
    throw new Error(`There is a thread ${thread} already.`);
  if (command !== 'start' && history.length === 0) throw new Error(`There is no thread ${thread}.`);
  if (command === 'history') return history.map(describe);

  const from = history.findLast(({ step }) => String(step) === word);
  if (command === 'replay' && !from) throw new Error(`Thread ${thread} has no superstep ${word}.`);
  if (command === 'answer' && !['yes', 'no'].includes(word))
    throw new Error(`The answer is yes or no, not "${word}".`);
  if (command === 'answer' && history[0]?.next.join() !== 'order')
    throw new Error(`Thread ${thread} is not waiting for an answer.`);
  const state = await (command === 'start'
    ? shop.start(thread)
    : command === 'answer'
      ? shop.answer(thread, word)
      : shop.resume(thread, from?.id));
  return [`${state.outcome ? 'Finished' : 'Waiting for an answer'}: ${summarize(state)}`];
}

async function sweepOnce({ sweep }: OpenedSaver): Promise<string[]> {
  if (!sweep) throw new Error('saver.json has no "retention", so there is nothing to sweep by.');
  const { threads, bytes } = await sweep();
  return [`Threads removed: ${threads}. The file and its log take ${bytes} bytes.`];
}

export async function main({ options, args }: Call<'graph'>): Promise<void> {
  const forms = Object.keys(COMMANDS.graph.arguments);
  const words = forms.map((form) => form.split(' ')).find(([command]) => command === args[0]);
  if (words?.length !== args.length || args[1] === '')
    throw new UsageError(`Give one of: ${forms.join(', ')}.`);
  const folder = storeFolder(options.store);
  const data = dataFolder(options.data);
  const openSqlite: OpenSqlite = (path) => {
    const { made, store } = openStore<ReturnType<OpenSqlite>['saver']>(
      folder,
      ['checkpointer.ts', 'Checkpointer'],
      path,
    );
    return { saver: made, close: () => store.close() };
  };
  const settings = join(data, 'saver.json');
  const opened = await openSaver(readSettings(settings), data, openSqlite).catch((cause: Error) => {
    throw codeOf(cause) === 'BAD_CONFIG' ? new Error(`In ${settings}, ${cause.message}.`) : cause;
  });
  if (opened.imported > 0)
    console.log(`Imported ${opened.imported} checkpoints from the JSON file.`);

  const shop = openShop(opened.saver, (node) => {
    console.log(`${node} runs`);
    if (node === options['crash-in']) process.kill(process.pid, 'SIGKILL');
    return options.tubs;
  });
  const lines = await (args[0] === 'sweep' ? sweepOnce(opened) : runShop(shop, args)).finally(
    opened.close,
  );
  for (const line of lines) console.log(blankControlCharacters(line));
}
