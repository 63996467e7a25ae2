import { ensure, expectReturn, withAdvice, inEdgeCase, show } from '../../../index.ts';
import type { Check, FailureDetails } from '../../../index.ts';
import { inAnyOrder, tidied } from '../../shared/answers.ts';
import { atEachEdge, upTo } from '../../shared/edges.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import {
  configOf,
  drawThread,
  historyRows,
  pointAt,
  pointRows,
  threadRow,
  tupleOf,
  wholeThread,
  widePoint,
  writeRow,
} from '../samples.ts';
import type { Point, Row } from '../samples.ts';
import { Saver, TUPLE } from '../saver.ts';

const SLACK_BYTES = 400;
const PLACES = inAnyOrder((tuple) => show((TUPLE(tuple) as { config?: unknown })?.config));

const ifFromElsewhere = ({ comparison }: FailureDetails): string | false =>
  Boolean(
    comparison?.rows.some(
      ({ label, differs }) => differs && /^config.*(thread_id|_ns)$/.test(label),
    ),
  ) &&
  'This checkpoint is from another thread or namespace. The WHERE has to test both thread_id and ns, joined by AND.';

export const readingChecks: Check[] = [
  {
    id: 'latest-tuple',
    rules: ['G1'],
    claim: "getTuple() finds the thread's latest checkpoint, or the one named, whoever wrote it",
    points: 4,
    promise: PROMISES.saved,
    hint: 'The latest is the one with the highest checkpoint_id in that thread and that namespace, and DESC sorts downwards. The column version is text: a number such as 2 is bound as 2.0, which is not the text 2.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const others = [
        threadRow(`${thread}0`),
        ...historyRows(`${thread}0`, 6),
        ...historyRows(thread, 5, 'inner'),
      ];
      const saver = await Saver.open(lab, [
        threadRow(thread),
        ...historyRows(thread, 3),
        ...others,
      ]);
      for (const latest of [pointAt(thread, 3), pointAt(thread, 5, { ns: 'inner' })])
        await withAdvice(saver.expectLatest(latest), ifFromElsewhere);
      const first = pointAt(thread, 1);
      await expectReturn(saver.getTuple(first, first.id), TUPLE(tupleOf(first)));
      await inEdgeCase(async () => {
        await expectReturn(saver.getTuple(first, 'c0004'), undefined);
        for (const stranger of [thread.toUpperCase(), 'order-%'])
          await expectReturn(saver.getTuple(pointAt(stranger, 1)), undefined);
        saver.file.put([threadRow(thread), ...historyRows(thread, 4).toReversed()]);
        await saver.expectLatest(pointAt(thread, 4));

        const [named, ns] = [`Lucy's ${thread}`, "it's inner"];
        const branch = pointAt(named, 4, { ns, parent: 'c0001' });
        saver.file.put([
          threadRow(named),
          ...historyRows(named, 3, ns),
          ...pointRows(branch, ['tubs']),
        ]);
        lab.note('c0004 is a new branch from c0001.');
        await saver.expectLatest(branch);

        const early = pointAt(thread, 1, { id: 'c0009' });
        saver.file.put([threadRow(thread), ...historyRows(thread, 3), ...pointRows(early, [])]);
        lab.note('The clock was set back before c0009 was saved. Only the id says which is later.');
        await saver.expectLatest(early);

        const numbered = pointAt(thread, 2, { id: '1', parent: '0' });
        saver.file.put([threadRow(thread), ...pointRows(numbered)]);
        await saver.expectLatest(numbered);
      });
    },
  },
  {
    id: 'found-on-reopening',
    rules: ['G1', 'K2'],
    claim: 'What one saver has put, the next one to open the file finds',
    points: 1,
    promise: PROMISES.saved,
    needs: 'latest-tuple',
    hint: 'A new saver has only the file to go on. The values and the writes are those of the checkpoint that was found, even if the config names no id.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const saver = await Saver.open(lab, [], 'own');
      await saver.put(pointAt(thread, 1));
      await saver.put(pointAt(thread, 2), ['tubs']);
      await saver.putWrites(pointAt(thread, 2), [['tubs', 3]], 'a');
      const reopened = await Saver.on(saver.file, 'reopened');
      await reopened.expectLatest(pointAt(thread, 2), [['a', 'tubs', 3]]);
    },
  },
  {
    id: 'tuple-is-whole',
    rules: ['G1'],
    claim: 'A tuple has its bytes as bytes, no emptied channel, and its own writes in order',
    points: 2,
    needs: 'latest-tuple',
    hint: 'A tuple has each channel at exactly the channel version that this checkpoint names, which is stored as text. An emptied channel has no row. The writes come in order of path, task and position.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const bytes = new Uint8Array([255, 0, 216]);
      const point = pointAt(thread, 2, {
        channels: {
          photo: [2, bytes],
          zero: [2, 0],
          none: [2, null],
          tubs: [2.5],
          menu: [1.5, [thread, 'fig']],
        },
      });
      const order: [string, number, string][] = [
        ['z', 0, ''],
        ['b', -3, '~1'],
        ['b', 2, '~1'],
        ['b', 10, '~1'],
        ['c', 0, '~1'],
        ['a', 0, '~2'],
      ];
      const writes = order.map(([task, position, path]) =>
        writeRow(point, task, position, [`at${position}`, bytes], path),
      );
      const elsewhere = [
        { ...point, id: 'c0001' },
        { ...point, ns: 'inner' },
      ].map((other) => writeRow(other, 'a', 0, ['tubs', 1]));
      const saver = await Saver.open(lab, [
        threadRow(thread),
        ...historyRows(thread, 1),
        ...pointRows(point, ['photo', 'zero', 'none']),
        ...writes,
        ...elsewhere,
      ]);
      await saver.expectLatest(
        point,
        order.map(([task, position]) => [task, `at${position}`, bytes]),
      );
      await atEachEdge(lab, async (count) => {
        const wide = widePoint(thread, count);
        const many = upTo(count).map((number) => writeRow(wide, 'a', number, ['tubs', number]));
        saver.file.put([threadRow(thread), ...pointRows(wide), ...many]);
        await saver.expectLatest(
          wide,
          upTo(count).map((number) => ['a', 'tubs', number]),
        );
      });
    },
  },
  {
    id: 'tuple-is-its-own',
    rules: ['G1'],
    claim: 'A tuple takes no value and no write from a checkpoint with a similar name',
    points: 1,
    needs: 'latest-tuple',
    hint: 'Compare every part of a key with =. To LIKE, an underscore stands for any letter.',
    read: READ.reading,
    async run(lab) {
      const thread = `${drawThread(lab)}_a`;
      const point = pointAt(thread, 1, { ns: 'n_', id: 'c_', channels: { t_: [2] } });
      const lookalikes: Point[] = [
        { ...point, thread: thread.replace('_', 'x'), channels: { t_: [2, 'thread'] } },
        { ...point, ns: 'nx', channels: { t_: [2, 'namespace'] } },
        { ...point, id: 'cx', channels: { tx: [2, 'channel'], t_: [3, 'version'] } },
      ];
      const saver = await Saver.open(lab, [
        threadRow(thread),
        threadRow(thread.replace('_', 'x')),
        ...pointRows(point),
        ...lookalikes.flatMap((other) => [...pointRows(other), writeRow(other, 'a', 0, ['t_', 1])]),
      ]);
      await expectReturn(saver.getTuple(point, point.id), TUPLE(tupleOf(point)));
    },
  },
  {
    id: 'read-is-bounded',
    rules: ['G2'],
    claim: 'getTuple() fetches no more from a long thread than from a short one',
    points: 2,
    needs: 'latest-tuple',
    hint: 'Let SQLite pick the one row, with LIMIT 1 or get(), and fetch only the channel versions that it names.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const fetched: number[] = [];
      for (const length of [3, 120]) {
        const past = Array.from({ length: length - 1 }, (_, index) => [
          writeRow(pointAt(thread, index + 1), 'a', 0, ['tubs', 1]),
          threadRow(`other-${index}`),
          ...historyRows(`other-${index}`, 1),
        ]);
        const saver = await Saver.open(lab, [
          threadRow(thread),
          ...historyRows(thread, length),
          ...past.flat(),
        ]);
        fetched.push(
          await lab.puppet.bytesFetchedBy(() => saver.expectLatest(pointAt(thread, length))),
        );
      }
      const [few = 0, many = 0] = fetched;
      ensure(few > 0, 'getTuple() fetched nothing at all from the file.');
      ensure(
        many <= few + SLACK_BYTES,
        `getTuple() fetched about ${few} bytes after 3 supersteps, and ${many} after 120.`,
      );
    },
  },
  {
    id: 'history-listed',
    rules: ['G3'],
    claim:
      'list() yields the newest first, its limit counts only what passes the filter, and other calls work while it is open',
    points: 2,
    needs: 'latest-tuple',
    hint: 'The supplied list() calls your getTuple() with each id. If you have written your own: sort by checkpoint_id, downwards. With a filter, apply the limit after it, even a limit of 0. Hold no lock and no open statement across a yield.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const saver = await Saver.open(lab, [
        threadRow(thread),
        ...historyRows(thread, 6),
        ...wholeThread(`${thread}0`, 0),
      ]);
      const cases: [object, number[]][] = [
        [{}, [6, 5, 4, 3, 2, 1]],
        [{ limit: 2 }, [6, 5]],
        [{ limit: 2, filter: { source: 'input' } }, [5, 3]],
        [{ limit: 1, filter: { step: 1, source: 'input' } }, [1]],
        [{ limit: 2, before: configOf(pointAt(thread, 4), 'c0004') }, [3, 2]],
      ];
      for (const [options, steps] of cases)
        await expectReturn(
          saver.list(thread, options),
          steps.map((step) => TUPLE(tupleOf(pointAt(thread, step)))),
        );

      await expectReturn(saver.list(`${thread}0`, {}, 'in%'), []);
      await expectReturn(saver.list('order-%'), []);

      const tuples = (steps: number[]): unknown[] =>
        steps.map((step) => TUPLE(tupleOf(pointAt(thread, step))));
      const listed = saver.listAround(
        configOf(pointAt(thread, 1), undefined),
        { limit: 2 },
        async () => {
          await saver.expectLatest(pointAt(thread, 6));
          await expectReturn(saver.list(thread, { limit: 3 }), tuples([6, 5, 4]));
        },
      );
      await expectReturn(listed, tuples([6, 5]));
      await saver.listAround(configOf(pointAt(thread, 1), undefined), {}, async () => 'leave it');
      await saver.put(pointAt(thread, 7), ['tubs']);
      await (await Saver.on(saver.file, 'other')).expectLatest(pointAt(thread, 7));

      // Each listing has an experiment of its own, so that their memory doesn't add up.
      const open = (rows: Row[]): Promise<Saver> => Saver.open(lab, [threadRow(thread), ...rows]);
      await atEachEdge(lab, async (count) => {
        const steps = upTo(count + 1).toReversed();
        const whole = await open(historyRows(thread, count + 1));
        await expectReturn(whole.list(thread, { limit: count }), tuples(steps.slice(0, count)));
        const filtered = await open(historyRows(thread, count + 1));
        await expectReturn(
          filtered.list(thread, { limit: Math.min(count, 1), filter: { step: 1 } }),
          tuples(count > 0 ? [1] : []),
        );
        // Three namespaces share every id, so equal ids fall on each side of a page's edge.
        const spaces = ['', 'a', 'b'];
        const length = Math.ceil(count / 3);
        const spread = await open(spaces.flatMap((ns) => historyRows(thread, length, ns)));
        const all = spaces.flatMap((ns) =>
          upTo(length).map((step) => tupleOf(pointAt(thread, step, { ns }))),
        );
        const listing = await spread.call('list', { configurable: { thread_id: thread } });
        await expectReturn(tidied(listing, PLACES), PLACES(all));
      });
    },
  },
  {
    id: 'exact-deletion',
    rules: ['G6'],
    claim:
      'deleteThread() removes that thread from all four tables, and leaves order-10 when told order-1',
    points: 4,
    promise: PROMISES.removal,
    hint: 'None of the four tables may still have a row of that thread, and every other thread must have all of its rows. The evidence shows which rows differ.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const names = [
        thread,
        thread.replace('-', '_'),
        "%'s order",
        'order%',
        `${thread}0`,
        `my-${thread}`,
        thread.toUpperCase(),
        `${thread} `,
      ];
      for (const tables of ['contract', 'own'] as const) {
        let rows = names.flatMap((name) => wholeThread(name, 3));
        const saver = await Saver.open(lab, rows, tables);
        for (const name of [...names.slice(0, 4).toReversed(), 'nobody']) {
          await saver.deleteThread(name);
          saver.file.expect((rows = rows.filter((row) => row[1] !== name)));
        }
      }
      await atEachEdge(lab, async (count) => {
        const kept = wholeThread(`${thread}0`, 3);
        const early = writeRow(pointAt(thread, count + 1, { ns: 'inner' }), 'a', 0, ['tubs', 3]);
        const saver = await Saver.open(lab, [
          threadRow(thread),
          ...historyRows(thread, count),
          early,
          ...kept,
        ]);
        await saver.deleteThread(thread);
        saver.file.expect(kept);
      });
    },
  },
];
