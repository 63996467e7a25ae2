import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answersIn, isCopyOf } from '../../tools/lessons/answers.ts';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { ANSWER_LABEL, ANSWER_PLACEHOLDER } from '../../tools/lessons/cells.ts';
import { cellsFor } from '../../tools/lessons/make.ts';

const SHIPPED = UNITS.map(({ source, notebook }) => cellsFor(source, notebook));
const [shipped] = SHIPPED;
const first = shipped.findIndex(({ id }) => id === 'answer-five-words');
const [asking, second, closing] = [first + 1, first + 2, first + 3];
const cell = (text, id = 'new', type = 'markdown') => ({ id, type, text });
const typed = (cells, at, text) => cells.with(at, { ...cells[at], text });
const both = typed(typed(shipped, first, `${ANSWER_LABEL} One.`), second, `${ANSWER_LABEL} Two.`);
const one = both.with(second, shipped[second]);
const withoutIds = (cells) => cells.map((each) => ({ ...each, id: '' }));
const merged = (cells, at, id) =>
  cells.toSpliced(at, 2, cell(`${cells[at].text}\n\n${cells[at + 1].text}`, id));
const PNG = 'iVBORw0KGgo=';

test.for([
  ['untouched', shipped, '', ''],
  ['typed in place', both, 'One.', 'Two.'],
  ['retyped in a new cell', both.with(first, cell('One.')), 'One.', 'Two.'],
  ['added below', one.toSpliced(closing, 0, cell('Two.')), 'One.', 'Two.'],
  ['typed in a code cell', one.toSpliced(closing, 0, cell('Two.', 'x', 'code')), 'One.', 'Two.'],
  ['copied', both.toSpliced(first, 0, cell('One.')), 'One.', 'Two.'],
  ['moved to the top', [both[first], ...both.toSpliced(first, 1)], 'One.', 'Two.'],
  ['stripped of ids', withoutIds(both), 'One.', 'Two.'],
  ['deleted', both.toSpliced(first, 1), '', 'Two.'],
  ['left when its question was deleted', both.toSpliced(asking, 1), 'One.', 'Two.'],
  ["typed in the question's cell", typed(one, asking, `${one[asking].text} Two.`), 'One.', 'Two.'],
  ['typed in the next cell', typed(one, closing, `Two.\n\n${one[closing].text}`), 'One.', 'Two.'],
  [
    'typed beside the placeholder',
    typed(one, second, ANSWER_PLACEHOLDER.replace('.*', '. Two.')),
    'One.',
    'Two.',
  ],
  [
    'in a copy of its question and cell',
    one.toSpliced(closing, 0, cell(one[asking].text), cell(`${ANSWER_LABEL} Two.`)),
    'One.',
    'Two.',
  ],
  [
    "in a copy of the other answer's cell",
    one.with(second, cell('Two.', 'answer-five-words')),
    'One.',
    'Two.',
  ],
  ['merged with the next question', merged(both, first, both[asking].id), 'One.', 'Two.'],
  ['followed by other wording of ours', typed(both, closing, 'Now save it.'), 'One.', 'Two.'],
])('an answer that is %s is found, with no doubt', ([, cells, ...answers]) => {
  expect(Object.values(answersIn(cells, shipped, 'a.ipynb'))).toEqual(
    answers.map((answer) => ({ answer })),
  );
});

test.for([
  ['typed over its question', typed(one, asking, 'Two.'), 'has been changed or deleted'],
  ['typed above its question', typed(one, asking, `Two.\n\n${one[asking].text}`), 'just above'],
  ['under no question or id', withoutIds(both.toSpliced(asking, 1)), 'changed or deleted'],
  ['typed at the very end', [...one, cell('Two.')], `cell ${one.length + 1} has writing`],
  ['a comment at the very end', [...one, cell('// Two.', 'x', 'code')], 'under no question'],
  ['labelled, and far away', [cell(`${ANSWER_LABEL} Three.`), ...both], 'cell 1 has writing'],
  ['swapped', both.with(first, both[second]).with(second, both[first]), 'under another question'],
  ['conflicted', typed(both, second, '<<<<<<< HEAD\nA\n=======\nB'), 'git conflict'],
  ['a linked picture', typed(both, second, '![](sketch.png)'), "can't be shown (sketch.png)"],
  [
    'a huge picture',
    typed(both, second, `![](data:image/png;base64,${'A'.repeat(2 ** 21)})`),
    'more than 2 MB',
  ],
])('an answer that is %s has a doubt, which names the file', ([, cells, cause]) => {
  const { doubt } = answersIn(cells, shipped, 'a.ipynb')['no-evidence'];
  expect(doubt).toMatch(/^In a\.ipynb, /);
  expect(doubt).toContain(cause);
});

test('a pasted picture comes with its answer', () => {
  const attachments = { 'my sketch.png': { 'image/png': [`${PNG}\n`] } };
  const text = `See ![x](attachment:my%20sketch.png) <img src="data:image/gif;base64,AAAA">`;
  const cells = both.with(second, { ...both[second], text, attachments });
  expect(answersIn(cells, shipped, 'a.ipynb')['no-evidence']).toEqual({
    answer: 'See [picture] [picture]',
    pictures: [`data:image/png;base64,${PNG}`, 'data:image/gif;base64,AAAA'],
  });
});

test('each unit is taken for itself alone, and has no doubt while it is untouched', () => {
  for (const cells of [...SHIPPED, cellsFor(START.source, START.notebook)].map(withoutIds)) {
    const own = SHIPPED.filter((unit) => unit[0].text === cells[0].text);
    expect(SHIPPED.filter((unit) => isCopyOf(cells, unit))).toEqual(own);
    for (const found of own.flatMap((unit) => Object.values(answersIn(cells, unit, ''))))
      expect(found).toEqual({ answer: '' });
  }
});

const EDITS = {
  merge: (cells, at, share) =>
    cells[at + 1] ? merged(cells, at, [cells[at].id, cells[at + 1].id, 'new'][share % 3]) : cells,
  split(cells, at, share) {
    const { text, id } = cells[at];
    const line = text.indexOf('\n', share % (text.length + 1));
    if (line < 0) return cells;
    const ids = [
      [id, 'new'],
      ['new', id],
      ['new', 'new'],
    ][share % 3];
    return cells.toSpliced(
      at,
      1,
      cell(text.slice(0, line), ids[0]),
      cell(text.slice(line), ids[1]),
    );
  },
  copy: (cells, at, share) =>
    cells.toSpliced(at + 1, 0, { ...cells[at], ...(share % 2 && { id: 'new' }) }),
  remove: (cells, at) => (cells[at].text.includes('Mine') ? cells : cells.toSpliced(at, 1)),
  strip: withoutIds,
};

test('however the cells near an answer are edited, it is found exactly or there is a doubt', () => {
  const edit = fc.tuple(
    fc.constantFrom(...Object.values(EDITS)),
    fc.integer({ min: -2, max: 2 }),
    fc.nat(999),
  );
  const units = SHIPPED.filter((cells) => cells.some(({ id }) => id.startsWith('answer-')));
  let [asked, doubted] = [0, 0];
  fc.assert(
    fc.property(fc.nat(units.length - 1), fc.array(edit, { maxLength: 4 }), (index, edits) => {
      let cells = units[index].map((each) => ({
        ...each,
        text: each.text.replace(ANSWER_PLACEHOLDER, `Mine, for ${each.id}.`),
      }));
      for (const [change, offset, share] of edits) {
        const answers = [...cells.keys()].filter((at) => cells[at].text.includes('Mine, for'));
        const at = Math.min(answers[share % answers.length] + offset, cells.length - 1);
        cells = change(cells, at, share);
      }
      for (const [id, found] of Object.entries(answersIn(cells, units[index], 'a.ipynb'))) {
        asked += 1;
        if (found.doubt) doubted += 1;
        else expect(found.answer).toBe(`Mine, for answer-${id}.`);
      }
    }),
    { seed: 13, numRuns: 400 },
  );
  expect(doubted).toBeLessThan(asked / 8);
});
