// `npm run graph`.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { openSaver } from '../../agent/graph/open-saver.ts';
import type { OpenedSaver } from '../../agent/graph/open-saver.ts';
import type { OpenSqlite } from '../../agent/graph/savers.ts';
import { openShop } from '../../agent/graph/shop-graph.ts';
import type { Moment, Shop, ShopState } from '../../agent/graph/shop-graph.ts';
import { codeOf } from '../../agent/refusal.ts';
import { decode, oneLine } from '../../agent/text.ts';
import { fromUser, oneOf, openStore, runProgram, storeFolder, wholeNumber } from './program.ts';

const USAGE = `Usage: npm run graph -- COMMAND [options]

  start THREAD          Run Lucy's order until it needs her answer
  resume THREAD         Carry on after a crash
  answer THREAD yes|no  Give her answer
  history THREAD        List the checkpoints, newest first
  replay THREAD STEP    Run again from the checkpoint of that step, as a new branch
  sweep                 Apply the retention in saver.json, once

  --store NAME     learner (the default), solutions, or a folder with both files in it
  --data FOLDER    Where the checkpoints and saver.json are. Default: data/
  --tubs N         How many tubs the count finds to be needed. Default: 4
  --crash-in NODE  Die of SIGKILL in count, askDairy, askFarm or order`;

const OPTIONS = {
  store: { type: 'string', default: 'learner' },
  data: { type: 'string' },
  tubs: { type: 'string', default: '4' },
  'crash-in': { type: 'string' },
} as const;
const WORDS_AFTER = new Map(
  Object.entries({ start: 1, resume: 1, answer: 2, history: 1, replay: 2, sweep: 0 }),
);

function readSettings(path: string): unknown {
  try {
    return existsSync(path) ? JSON.parse(decode(readFileSync(path))) : {};
  } catch (cause) {
    throw new Error(`${path} could not be read as JSON. ${(cause as Error).message}`, { cause });
  }
}

function inBrief({ tubs, quotes = [], outcome }: ShopState): string {
  return [tubs === undefined ? [] : `${tubs} tubs`, quotes, outcome ?? []].flat().join(', ');
}

function describe({ step, next, state }: Moment): string {
  return `step ${String(step).padStart(2)}  next: ${(next.join(' + ') || 'nothing').padEnd(19)} ${inBrief(state)}`.trimEnd();
}

async function runShop(shop: Shop, [command, thread = '', word = '']: string[]): Promise<string[]> {
  const history = await shop.history(thread);
  if (command === 'start' && history.length > 0)
    throw new Error(`There is a thread ${thread} already.`);
  if (command !== 'start' && history.length === 0) throw new Error(`There is no thread ${thread}.`);
  if (command === 'history') return history.map(describe);

  const from = history.findLast(({ step }) => String(step) === word);
  if (command === 'replay' && !from) throw new Error(`Thread ${thread} has no step ${word}.`);
  if (command === 'answer' && !['yes', 'no'].includes(word))
    throw new Error(`The answer is yes or no, not "${word}".`);
  if (command === 'answer' && history[0]?.next.join() !== 'order')
    throw new Error(`Thread ${thread} is not waiting for an answer.`);
  const state = await (command === 'start'
    ? shop.start(thread)
    : command === 'answer'
      ? shop.answer(thread, word)
      : shop.resume(thread, from?.id));
  return [`${state.outcome ? 'Finished' : 'Waiting for an answer'}: ${inBrief(state)}`];
}

async function sweepOnce({ sweep }: OpenedSaver): Promise<string[]> {
  if (!sweep) throw new Error('saver.json has no "retention", so there is nothing to sweep by.');
  const { threads, bytes } = await sweep();
  return [`Threads removed: ${threads}. The file and its log take ${bytes} bytes.`];
}

void runProgram(USAGE, async () => {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (WORDS_AFTER.get(positionals[0] ?? '') !== positionals.length - 1 || positionals[1] === '') {
    console.error(USAGE);
    process.exit(2);
  }
  const tubs = wholeNumber('tubs', values.tubs, 1000);
  const crashIn =
    values['crash-in'] &&
    oneOf('crash-in', values['crash-in'], ['count', 'askDairy', 'askFarm', 'order']);
  const [folder, data] = [
    storeFolder(values.store),
    values.data ? fromUser(values.data) : resolve('data'),
  ];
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
    if (node === crashIn) process.kill(process.pid, 'SIGKILL');
    return tubs;
  });
  const lines = await (
    positionals[0] === 'sweep' ? sweepOnce(opened) : runShop(shop, positionals)
  ).finally(opened.close);
  for (const line of lines) console.log(oneLine(line));
});
