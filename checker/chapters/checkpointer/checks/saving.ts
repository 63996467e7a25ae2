import { ensure, inEdgeCase } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { atEachEdge, upTo } from '../../shared/edges.ts';
import { ownerChecks } from '../../shared/owner-checks.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import {
  checkpointOf,
  configOf,
  drawThread,
  historyRows,
  metadataOf,
  pointAt,
  pointRows,
  threadRow,
  versionsOf,
  wholeThread,
  widePoint,
  writeRow,
} from '../samples.ts';
import type { Point, Write } from '../samples.ts';
import { Saver } from '../saver.ts';
import { CHECKPOINTS } from '../schema.ts';

const SOME_ROWS = `INSERT INTO threads VALUES ('t', 1);
  INSERT INTO checkpoints VALUES ('t', '', 'c1', NULL, '{}', 'json', x'7b7d');
  INSERT INTO channel_values VALUES ('t', '', 'tubs', '1', 'json', x'32');
  INSERT INTO writes VALUES ('t', '', 'c2', 'a', 0, '', 'tubs', 'json', x'33');`;
const LONG_RUN = 60;
const FIRST = new Uint8Array([1]);

const changed = (point: Point): string[] | undefined => (point.parent ? ['tubs'] : undefined);

export const savingChecks: Check[] = [
  ...ownerChecks({ owner: CHECKPOINTS, rule: 'K1', read: READ.rows, someRows: SOME_ROWS }),
  {
    id: 'checkpoint-put',
    rules: ['K2'],
    claim:
      'When put() resolves, the observer sees the checkpoint, its values, and its thread touched',
    points: 5,
    promise: PROMISES.saved,
    hint: 'put() writes to three tables: the checkpoint, a value for each channel of newVersions, and the thread. A channel version is stored as String(version). Any of those rows may be there already.',
    read: READ.rows,
    async run(lab) {
      const thread = drawThread(lab);
      const [first, inner] = [
        pointAt(thread, 1),
        pointAt(thread, 1, { ns: 'inner', channels: { tubs: [2, 3] } }),
      ];
      const neighbour = wholeThread(`${thread}0`, 5);
      for (const tables of ['contract', 'own'] as const) {
        const saver = await Saver.open(lab, neighbour, tables);
        await saver.put(first);
        await saver.put(inner);
        saver.file.expect([
          threadRow(thread),
          ...pointRows(first),
          ...pointRows(inner),
          ...neighbour,
        ]);

        saver.file.put([threadRow(thread, 9)]);
        await saver.put(inner);
        saver.file.expect([threadRow(thread), ...pointRows(inner)]);

        const write = writeRow(first, 'a', 0, ['tubs', 3]);
        const kept = [
          write,
          writeRow(first, 'a', -3, ['__interrupt__', 'order?']),
          ...pointRows(pointAt(thread, 2), ['tubs']),
        ];
        saver.file.put([threadRow(thread, 9), ...pointRows(first), ...kept]);
        // Each time it is put again, its parent, its body and its metadata all change.
        for (const again of [{ ...first, step: 8, parent: 'c0002' }, first]) {
          await inEdgeCase(() => saver.put(again));
          saver.file.expect([threadRow(thread), ...pointRows(again), ...kept]);
        }
      }
      await atEachEdge(lab, async (count) => {
        const wide = widePoint(thread, count);
        const saver = await Saver.open(lab);
        await saver.put(wide);
        saver.file.expect([threadRow(thread), ...pointRows(wide)]);
      });
    },
  },
  {
    id: 'growth-is-linear',
    rules: ['K3'],
    claim: 'A value that does not change is stored once, however long the run',
    points: 4,
    needs: 'checkpoint-put',
    hint: 'Store only the channels that are in newVersions. The others are in the file already.',
    read: READ.rows,
    async run(lab) {
      const thread = drawThread(lab);
      const saver = await Saver.open(lab);
      const photo = new Uint8Array(20_000).fill(7);
      const pointWithPhoto = (step: number): Point => {
        const point = pointAt(thread, step);
        return { ...point, channels: { ...point.channels, photo: [1.25, photo] } };
      };
      const points = Array.from({ length: LONG_RUN }, (_, index) => pointWithPhoto(index + 1));
      for (const point of points) await saver.put(point, changed(point));
      saver.file.expect([
        threadRow(thread),
        ...points.flatMap((point) => pointRows(point, changed(point))),
      ]);
      const bytes = saver.file.pragma('page_count') * saver.file.pragma('page_size');
      ensure(
        bytes < 10 * photo.length,
        `After ${LONG_RUN} supersteps with one photo of ${photo.length} bytes, the file takes ${bytes}.`,
      );

      // With its row gone, storing the value again would show.
      saver.file.put([threadRow(thread), ...historyRows(thread, 1)]);
      await saver.put(pointWithPhoto(2), ['tubs']);
      saver.file.expect(
        [threadRow(thread), ...historyRows(thread, 1), ...pointRows(pointWithPhoto(2), ['tubs'])],
        'A channel outside newVersions was stored.',
      );
    },
  },
  {
    id: 'values-kept-exactly',
    rules: ['K3'],
    claim: "null, 0, '' and bytes are values, and an emptied channel has none",
    points: 2,
    needs: 'checkpoint-put',
    hint: 'Ask whether channel_values has the channel at all, as Object.hasOwn() does. A test for truth leaves out 0, and no test at all stores an emptied channel.',
    read: READ.rows,
    async run(lab) {
      const thread = `Lucy's ${drawThread(lab)}`;
      const values = [
        null,
        0,
        '',
        false,
        new Uint8Array([0, 255, 216]),
        new Uint8Array(),
        'cr\u00e8me',
      ];
      const held = values.map((value, index) => [`channel${index}`, [2, value]]);
      const point = pointAt(thread, 1, { channels: { ...Object.fromEntries(held), emptied: [2] } });
      const saver = await Saver.open(lab);
      await saver.put(point);
      saver.file.expect([threadRow(thread), ...pointRows(point)]);

      lab.note('A node changes a value in place, and the same checkpoint object is put again.');
      const [before, after] = [1, 2].map((tubs) =>
        pointAt(thread, 1, { ns: 'again', channels: { shelf: [tubs, { tubs }] } }),
      ) as [Point, Point];
      saver.file.bystanders?.allowRewriting(thread);
      const checkpoint = await lab.puppet.keep(checkpointOf(before));
      for (const [index, each] of [before, after].entries()) {
        await lab.puppet.set(checkpoint, ['channel_values', 'shelf', 'tubs'], index + 1);
        await lab.puppet.set(checkpoint, ['channel_versions', 'shelf'], index + 1);
        await saver.call(
          'put',
          configOf(each, undefined),
          checkpoint,
          metadataOf(each),
          versionsOf(each),
        );
      }
      saver.file.expect([
        threadRow(thread),
        ...pointRows(point),
        ...pointRows(before).slice(1),
        ...pointRows(after),
      ]);
    },
  },
  {
    id: 'writes-put',
    rules: ['K5'],
    claim: 'putWrites() stores a row for each write, even before its checkpoint',
    points: 3,
    promise: PROMISES.saved,
    hint: 'Each write is one row of writes, and the thread is touched too. Its checkpoint may arrive later.',
    read: READ.writes,
    async run(lab) {
      const thread = `Lucy's ${drawThread(lab)}`;
      const point = pointAt(thread, 1, { ns: 'inner' });
      const writes: Write[] = [
        ['tubs', 3],
        ['tubs', 0],
        ['photo', new Uint8Array([255])],
      ];
      for (const [tables, rows] of [
        ['contract', [threadRow(thread, 9)]],
        ['own', []],
      ] as const) {
        const saver = await Saver.open(lab, [...rows], tables);
        await saver.putWrites(point, writes, 'a', '~pull, count');
        await saver.putWrites(point, [['tubs', 4]], 'b');
        saver.file.expect([
          threadRow(thread),
          ...writes.map((write, index) => writeRow(point, 'a', index, write, '~pull, count')),
          writeRow(point, 'b', 0, ['tubs', 4]),
        ]);
      }
      await atEachEdge(lab, async (count) => {
        const many = upTo(count).map((number): Write => ['tubs', number]);
        const saver = await Saver.open(lab, [threadRow(thread)]);
        await saver.putWrites(point, many, 'a');
        saver.file.expect([
          threadRow(thread),
          ...many.map((write, index) => writeRow(point, 'a', index, write)),
        ]);
      });
    },
  },
  {
    id: 'repeated-writes',
    rules: ['K5'],
    claim: "A task's first result stands, while a later error or interrupt replaces an earlier one",
    points: 3,
    needs: 'writes-put',
    hint: 'A duplicate must not throw. At a negative position it replaces the row, and at any other, 0 included, it is ignored.',
    read: READ.writes,
    async run(lab) {
      const thread = drawThread(lab);
      const point = pointAt(thread, 1);
      const saver = await Saver.open(lab);
      // The repeat differs in its path, its value and the value's type.
      for (const [time, path] of [
        [FIRST, '~first'],
        ['second', '~second'],
      ] as const) {
        for (const special of ['__error__', '__scheduled__', '__interrupt__'])
          await saver.putWrites(point, [[special, time]], 'a', path);
        await saver.putWrites(
          point,
          [
            ['tubs', time],
            ['__resume__', time],
            [path, time],
          ],
          'a',
          path,
        );
      }
      for (const length of [1, 2])
        await saver.putWrites(
          point,
          upTo(length).map(() => ['longer', length]),
          'b',
        );
      saver.file.expect([
        threadRow(thread),
        writeRow(point, 'b', 0, ['longer', 1]),
        writeRow(point, 'b', 1, ['longer', 2]),
        writeRow(point, 'a', -1, ['__error__', 'second'], '~second'),
        writeRow(point, 'a', -2, ['__scheduled__', 'second'], '~second'),
        writeRow(point, 'a', -3, ['__interrupt__', 'second'], '~second'),
        writeRow(point, 'a', -4, ['__resume__', 'second'], '~second'),
        writeRow(point, 'a', 0, ['tubs', FIRST], '~first'),
        writeRow(point, 'a', 2, ['~first', FIRST], '~first'),
      ]);
    },
  },
  {
    id: 'names-kept-apart',
    rules: ['K2', 'K3', 'K5'],
    claim: 'Names that differ only in a capital, or in a space, get rows of their own',
    points: 1,
    needs: 'writes-put',
    hint: 'Leave COLLATE out of the tables, and store each name as it is given.',
    read: READ.rows,
    async run(lab) {
      const thread = drawThread(lab);
      const names = ['fig', 'Fig', 'fig '];
      const channels = Object.fromEntries(
        names.map((name) => [name, [2, name] as [number, string]]),
      );
      const points = [
        ...names.map((ns) => pointAt(thread, 1, { ns, channels })),
        ...names.map((id) => pointAt(thread, 1, { id, channels: {} })),
      ];
      const saver = await Saver.open(lab, [], 'own');
      for (const point of points) {
        await saver.put(point);
        for (const task of names) await saver.putWrites(point, [['tubs', 3]], task);
      }
      saver.file.expect([
        threadRow(thread),
        ...points.flatMap((point) => pointRows(point)),
        ...points.flatMap((point) => names.map((task) => writeRow(point, task, 0, ['tubs', 3]))),
      ]);
    },
  },
];
