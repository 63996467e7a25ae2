// Gathers a learner's code and notebook work from their workspace.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { readSourceText } from '../../checker/index.ts';
import { readJournal } from '../../notebooks/kit/journal.ts';
import { readText } from '../../notebooks/kit/workspace.ts';
import { STORE_FILE, TEST_FILE } from '../faults/run.ts';
import { whyDamaged } from '../hand-in-format.ts';
import type { HandInFile, Item as StoredItem } from '../hand-in-format.ts';
import { WORKSPACE } from '../launch/places.js';
import type { Answer } from '../lessons/answers.ts';
import { START, UNITS } from '../lessons/catalogue.ts';
import { asksOf } from '../lessons/cells.ts';
import type { Ask, Cell } from '../lessons/cells.ts';
import { answersTo, unitsCopiedIn } from '../lessons/editions.ts';
import { fromNotebook } from '../lessons/formats.ts';
import { blocksOf, cellsFor } from '../lessons/make.ts';

/** An item that is being packed has every field that says what was asked. */
export type Item = StoredItem & Ask & { chapter: number; notebook: string };

const CODE = /\.([cm]?[jt]s|json|sql)$/;
const NOT_CODE = /(^|\/)(\.|node_modules\/)|^journal\.json$|\.test\.\w+$/;
/** Of Unit H's two files, the tests are the learner's work, and the store is ours. */
const isPacked = (name: string): boolean =>
  name === TEST_FILE || (name !== STORE_FILE && CODE.test(name) && !NOT_CODE.test(name));

/** Whatever can't be read is reported through `warn`, and the rest is still packed. */
type Warn = (message: string) => void;

function orWarn<T>(read: () => T, fallback: T, warn: Warn): T {
  try {
    return read();
  } catch (error) {
    warn((error as Error).message);
    return fallback;
  }
}

export function gatherFiles(warn: Warn): HandInFile['files'] {
  const folder = join(WORKSPACE, 'learner');
  const names = orWarn(() => readdirSync(folder, { recursive: true, encoding: 'utf8' }), [], warn)
    .map((name) => name.replaceAll(sep, '/'))
    .filter(
      (name) =>
        isPacked(name) && !statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
    );
  return Object.fromEntries(
    names
      .toSorted()
      .flatMap((name) =>
        orWarn<string[][]>(
          () => [[name, readSourceText(join(folder, name), `learner/${name}`)]],
          [],
          warn,
        ),
      ),
  );
}

function readNotebook(name: string): Cell[] {
  const path = join(WORKSPACE, name);
  if (!existsSync(path)) throw new Error(`${name} is missing.`);
  const text = readText(path);
  try {
    return fromNotebook(text);
  } catch {
    throw new Error(`${name} ${whyDamaged(text)}.`);
  }
}

/** The work under each id. If it can't be read, each id gets the reason, for the marker to see. */
function workIn(
  read: () => Record<string, Partial<Item>>,
): (id: string) => Partial<Item> | undefined {
  try {
    const work = read();
    return (id) => work[id];
  } catch (error) {
    return () => ({ doubt: (error as Error).message });
  }
}

/**
 * The answers in each notebook of the workspace. One may be a copy, such as Jupyter's
 * unit-a-Copy1.ipynb, or come from an edition that asked a question in another unit.
 */
function everyNotebook(warn: Warn): { name: string; found: Record<string, Answer> }[] {
  return orWarn(() => readdirSync(join(WORKSPACE, 'notebooks')), [], warn)
    .map((name) => `notebooks/${name}`)
    .filter((name) => name.endsWith('.ipynb'))
    .toSorted()
    .map((name) => {
      // A unit's own notebook that can't be read is reported beside its questions.
      const isOurs = [START, ...UNITS].some(({ notebook }) => notebook === name);
      const cells = orWarn(() => readNotebook(name), [], isOurs ? () => {} : warn);
      return { name, found: answersTo(unitsCopiedIn(cells), cells, name) };
    });
}

/** An answer in a copy of the notebook is used only if the original has none. Either way, the marker is told. */
function withCopy(item: Partial<Item>, id: string, name: string, copy?: Answer): Partial<Item> {
  if (!copy?.answer || copy.answer === item.answer) return item;
  const [kept, remark] = item.answer
    ? [item, `${name} has another answer to "${id}", which was not packed.`]
    : [copy, `The answer to "${id}" was taken from ${name}.`];
  return { ...kept, doubt: [kept.doubt, remark].filter(Boolean).join(' ') };
}

export function gatherItems(warn: Warn): Item[] {
  const journal = workIn(() => readJournal(WORKSPACE));
  const notebooks = everyNotebook(warn);
  return UNITS.flatMap(({ chapter, source, notebook }) => {
    const answers = workIn(() => {
      const cells = readNotebook(notebook);
      const units = unitsCopiedIn(cells);
      return answersTo(units.length > 0 ? units : [cellsFor(source, notebook)], cells, notebook);
    });
    const copies = notebooks.filter(({ name }) => name !== notebook);
    const answerTo = (id: string): Partial<Item> =>
      copies.reduce<Partial<Item>>((item, { name, found }) => withCopy(item, id, name, found[id]), {
        answer: '',
        ...answers(id),
      });
    return asksOf(blocksOf(source)).map((ask) => ({
      ...(ask.kind === 'answer' ? answerTo(ask.id) : journal(ask.id)),
      chapter,
      notebook,
      ...ask,
    }));
  });
}
