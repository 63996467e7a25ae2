import { expectReturn, inEdgeCase } from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { upTo } from '../../shared/edges.ts';
import { costsOf, LONG, SHORT, LONG_FILE } from '../cost.ts';
import type { Read, Write } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples } from '../samples.ts';
import { newFile, Tills } from '../tills.ts';
import { awkwardFiguresCheck } from './awkward-text.ts';

export const COST_HINT =
  'Every table that a look-up touches has to be searched by something that leads straight to that sale. The query plan shows which are not.';

/** Makes the reads after each write of a busy day, some of which other tills take. */
async function readAllDay(lab: Lab, reads: Read[]): Promise<void> {
  const { deliveries, sale, first, second, lines } = drawSamples(lab);
  const [one, , three] = lines;
  const day: Write[] = [
    sale,
    ['sell', 's2', 'van', [{ ...one, tubs: 2, pence: 2 ** 31 }]],
    ['sell', 's3', 'shop', [one, { ...three, pence: 0 }]],
    ['refund', 'r1', 's1', first, 1],
    ['refund', 'r2', 's1', first, 1],
    ['move', 'm1', 'shop', 'van', second, 2],
    ['refund', 'r3', 's2', first, 1],
    ['refund', 'r4', 's1', second, 3],
    ['refund', 'r5', 's1', first, 2],
    ['refund', 'r6', 's3', three.sku, 1],
  ];
  const tills = await Tills.open(lab, ...reads, ...deliveries, ...reads);
  await tills.construct('onTheSameStore', tills.latestStore);
  for (const [index, write] of day.entries()) {
    await tills.use(['till', 'other', 'onTheSameStore'][index % 3] as string);
    await tills.play(write);
    await tills.use('till');
    await tills.play(...reads);
  }
  const [read] = reads as [Read];
  await lab.puppet.set(await tills.make(read), read[0] === 'sale' ? ['place'] : ['0'], 'scribble');
  lab.note('The caller changes the answer that it was given.');
  await inEdgeCase(() => expectReturn(tills.make(read), tills.answerTo(read)));
}

const idOf = (number: number): string => `sale-${String(number).padStart(4, '0')}`;

async function expectCheapLookUp(lab: Lab): Promise<void> {
  const tills = new Tills(await newFile(lab, LONG_FILE));
  const { first, lines } = drawSamples(lab);
  const delivery: Write = ['receive', 'd1', 'shop', first, 9999];
  const trade = (number: number): Write[] => [
    ['sell', idOf(number), 'shop', [lines[0]]],
    ['refund', `refund-${number}`, idOf(number), first, 1],
  ];
  await tills.use('till');
  await tills.play(delivery, ...trade(1), ['sale', idOf(1)]);
  // On a real disk, so many commits would each have to wait.
  await lab.puppet.pragma(lab.puppet.latest?.connection ?? 0, 'synchronous = OFF');

  let costs: number[] | undefined;
  for (const [from, to] of [
    [1, SHORT],
    [SHORT, LONG],
  ] as const) {
    const writes = upTo(to).slice(from).flatMap(trade);
    const { length } = lab.story;
    await tills.take(writes);
    lab.story.cut(length);
    lab.note(`The till goes on, until it has ${to} sales with a refund each.`);
    costs = await costsOf(tills, [idOf(1), idOf(to), 'sale-0050-unknown'], costs);
  }
  await tills.play(['sale', idOf(1)], ['sale', idOf(LONG)], delivery, ...trade(1));
}

export const figureChecks: Check[] = [
  {
    id: 'takings-agree',
    rules: ['F1'],
    claim: 'After each write of a busy day, the takings are the sales less the refunds',
    points: 4,
    needs: 'refund-stored',
    promise: PROMISES.figures,
    hint: 'A line may have no refunds, one or several, and two lines may be alike. Work out by hand what each flavour should come to.',
    read: READ.figures,
    run: (lab) => readAllDay(lab, [['takings']]),
  },
  {
    id: 'sale-looked-up',
    rules: ['F2'],
    claim: 'sale() gives each line with its refunds so far, and undefined for any other id',
    points: 3,
    needs: 'refund-stored',
    promise: PROMISES.figures,
    hint: 'A line may have no refunds, one or several. Only those of that flavour in that sale count.',
    read: READ.figures,
    run: (lab) =>
      readAllDay(
        lab,
        ['s1', 's2', 's3', 'd1', 'm1', 'r1'].map((id) => ['sale', id]),
      ),
  },
  awkwardFiguresCheck,
  {
    id: 'look-up-stays-cheap',
    rules: ['F3', 'H1'],
    claim:
      'In a history eight times as long, sale() reads hardly more of the file, and an old id is still known',
    points: 4,
    needs: 'sale-looked-up',
    waits: true,
    hint: COST_HINT,
    read: READ.figures,
    run: expectCheapLookUp,
  },
];
