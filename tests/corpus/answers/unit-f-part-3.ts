import type { Answers } from './answer.ts';

const TIMER = /const timer.*\n {2}\}\n/s;
const TOUCH_AND_TIMER = /const touch.*\n {2}\}\n/s;
const BARE_TOUCH = 'store.immediate((db) => db.prepare(sql).run(Date.now(), thread))';
const BARE_LOOP = `let isRunning = true;
  const beats = (async () => { for (; isRunning; await sleep(everyMs)) ${BARE_TOUCH}; })();`;

export const UNIT_F_PART_3: Answers = {
  saverFromSettings: {
    wrong: [
      ['has memory for its default', "saver = 'sqlite'", "saver = 'memory'", 'checkpoints.db'],
      ['has no default', "saver = 'sqlite'", 'saver', 'make sense, and were refused'],
      ['ignores the path', "path ?? 'checkpoints.db'", "'checkpoints.db'", 'old/orders.db'],
      ['ignores the data folder', 'sqlite(resolve(data, ', 'sqlite(resolve(', 'was started'],
      [
        'joins a full path to the folder',
        'sqlite(resolve(data, ',
        "sqlite(((...parts) => parts.join('/'))(data, ",
        'have full/orders.db',
      ],
      ['opens the wrong kind', 'open.json', 'open.sqlite', 'checkpoints.json (JSON)'],
      ['takes any saver for memory', "saver !== 'memory'", 'false', 'no such saver'],
      ['takes a part of a name', "saver === 'sqlite'", "'sqlite'.includes(saver)", 'no such saver'],
      ['takes memory with a path', 'path !== undefined', 'false', 'believes that orders are kept'],
      ['throws a plain error', /new Refusal\('BAD_CONFIG', /g, 'new Error(', 'not BAD_CONFIG'],
      [
        'opens a file before it refuses',
        "if (saver !== 'memory')",
        "if (saver !== 'memory' && open.sqlite(resolve(data, 'a.db')))",
        'after a file had been made',
      ],
    ],
    right: [
      [
        'refuses first',
        /const \{ saver.*open\.memory\(\);/s,
        `const kind = settings.saver ?? 'sqlite';
        if (!['memory', 'json', 'sqlite'].includes(kind) || (kind === 'memory' && settings.path))
          throw new Refusal('BAD_CONFIG', 'no');
        return open[kind](resolve(data, settings.path ?? (kind === 'json' ? 'checkpoints.json' : 'checkpoints.db')));`,
      ],
    ],
  },
  heartbeat: {
    wrong: [
      ['touches only once', 'setInterval', 'setTimeout', 'stopped while the work'],
      ['never stops', 'clearInterval(timer);', '', 'the touches go on'],
      [
        'stops before the work has ended',
        'return await work',
        'return work',
        'stopped before the work',
      ],
      ['ignores everyMs', 'touch, everyMs', 'touch, 5000', 'five times everyMs'],
      [
        'goes on after a failure',
        /try \{\s+return.*\n {2}\}\n/s,
        'const result = await work(); clearInterval(timer); return result;\n',
        'the touches go on',
      ],
      ['hides a failure', '} finally {', '} catch {} finally {', 'error should come out'],
      ['lets a touch throw in the timer', '} catch {', '} finally {', 'ended the program'],
      [
        'lets a touch throw in a loop that nothing awaits',
        TOUCH_AND_TIMER,
        `${BARE_LOOP} return work().finally(() => (isRunning = false));\n`,
        'ended the program',
      ],
      [
        'fails the work when a touch fails',
        TOUCH_AND_TIMER,
        `${BARE_LOOP} return Promise.race([beats, work()]).finally(() => (isRunning = false));\n`,
        "lost the work's result",
      ],
      ['gives up after a failed touch', '} catch {', '$& clearInterval(timer);', 'no more came'],
      ['drops the result', 'return await', 'await', "the work's result"],
      ['touches every thread', 'thread_id = ?', '? IS NOT NULL', "Another thread's time"],
      ['misspells a column', 'SET touched_at', 'SET touched', 'A transaction failed'],
      [
        'brings a thread back',
        /UPDATE threads.*\?/,
        'INSERT OR REPLACE INTO threads (touched_at, thread_id) VALUES (?, ?)',
        'has come back',
      ],
    ],
    right: [
      [
        'loops beside the work',
        TIMER,
        `let isRunning = true;
        const beats = (async () => { for (; isRunning; await sleep(everyMs)) touch(); })();
        return work().finally(() => ((isRunning = false), beats));\n`,
      ],
    ],
  },
};
