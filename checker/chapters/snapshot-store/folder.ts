// A real folder of real files, and the learner's two functions that look at one.
import { lstatSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { Callback, ensure, expectReturn, Remote, show, withAdvice } from '../../index.ts';
import type { Facts, Lab } from '../../index.ts';
import { fields, inAnyOrder, tidied } from '../shared/answers.ts';
import { upTo } from '../shared/edges.ts';
import { hashOf } from './samples.ts';
import type { FileNote } from './samples.ts';
import { NOTES } from './snapshots.ts';

export type Contents = string | Buffer;
type Drift = { changed?: string[]; added?: string[]; removed?: string[] };

const DRIFT = fields({ changed: inAnyOrder(), added: inAnyOrder(), removed: inAnyOrder() });
/** Every file gets this time unless a check says otherwise, so a time gives no edit away. */
const LONG_AGO = new Date(2020, 0, 1);

const inBrief = (names: string[]): string =>
  names.length > 12 ? `${names.length} files` : names.join(', ');

export class Folder {
  private readonly lab: Lab;
  private readonly path: string;
  private readonly files = new Map<string, Contents>();

  constructor(lab: Lab, files: [name: string, Contents][]) {
    this.lab = lab;
    this.path = lab.newPath("Lucy's files");
    mkdirSync(this.path);
    for (const [name, contents] of files) this.place(name, contents, LONG_AGO);
    lab.note(`The folder holds ${inBrief(files.map(([name]) => name)) || 'nothing'}.`);
  }

  /** The path, which the story calls "folder": the real one differs from run to run. */
  get argument(): Remote {
    return new Remote({ data: this.path, description: 'folder' });
  }

  /** A note for each file as it is now. */
  notes(): FileNote[] {
    return [...this.files].map(([name, contents]) => {
      return { name, hash: hashOf(contents), notes: name === 'empty.txt' ? '' : `about ${name}` };
    });
  }

  write(name: string, contents: Contents, how = 'writes', time = LONG_AGO): void {
    this.lab.note(`A colleague ${how} ${name}.`);
    this.place(name, contents, time);
  }

  remove(name: string): void {
    this.lab.note(`A colleague removes ${name}.`);
    rmSync(join(this.path, name), { recursive: true, force: true });
    this.files.delete(name);
    // The contract asks nothing about an empty folder.
    const parent = posix.dirname(name);
    if (parent !== '.' && ![...this.files.keys()].some((other) => other.startsWith(`${parent}/`)))
      rmSync(join(this.path, parent), { recursive: true, force: true });
  }

  /** Any write moves a file's ctime, which no program can set back. */
  facts(): Facts {
    const names = readdirSync(this.path, { recursive: true, encoding: 'utf8' });
    return new Map(
      names.map((name) => {
        const { size, mtimeMs, ctimeMs } = lstatSync(join(this.path, name));
        return [name, `${size} bytes, times ${hashOf(`${mtimeMs} ${ctimeMs}`).slice(0, 6)}`];
      }),
    );
  }

  async drift(notes: FileNote[]): Promise<Remote> {
    return tidied(await this.call('drift', notes), DRIFT);
  }

  async expectDrift(notes: FileNote[], drift: Drift): Promise<void> {
    const expected = DRIFT({ changed: [], added: [], removed: [], ...drift });
    await withAdvice(expectReturn(this.drift(notes), expected), ({ values }) =>
      this.falseAlarmIn((values?.returned as Drift | undefined)?.changed, notes),
    );
  }

  async refresh(
    notes: FileNote[],
    study: (name: string, text: string) => string,
    tidy = NOTES,
  ): Promise<Remote> {
    const body = async (name?: Remote, text?: Remote): Promise<Remote> => {
      ensure(
        typeof name?.data === 'string' && typeof text?.data === 'string',
        `study was given ${name} and ${text}, and not a name and a text.`,
        "Turn the file's bytes into text first, with toString().",
      );
      this.lab.note(`study is given ${show(name.data)}`);
      return new Remote({ data: study(name.data, text.data) });
    };
    return tidied(await this.call('refresh', notes, new Callback(body, false, 'study')), tidy);
  }

  /** Advice for a file that drift() lists as changed, and that isn't. */
  private falseAlarmIn(changed: unknown, notes: FileNote[]): string | undefined {
    if (!Array.isArray(changed)) return undefined;
    for (const { name, hash } of this.notes().filter((file) => changed.includes(file.name))) {
      const note = notes.find((each) => each?.name === name);
      if (!note) return `${name} is listed as changed. It has no note, so it can't have changed.`;
      if (note.hash === hash)
        return `${name} is listed as changed, yet its bytes still have the hash in its note. What did drift() compare with that hash?`;
    }
    return undefined;
  }

  private async call(name: string, notes: FileNote[], ...rest: unknown[]): Promise<Remote> {
    const { puppet } = this.lab;
    const names = inBrief(notes.map((note) => note?.name));
    const given = new Remote({ data: notes, description: `notes on [${names}]` });
    return puppet.call(await puppet.exportsOf('hand-in'), name, [given, this.argument, ...rest]);
  }

  private place(name: string, contents: Contents, time: Date): void {
    const path = join(this.path, name);
    // The hand-in has been in this folder, so what stands at the path may no longer be a file.
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile())
      rmSync(path, { recursive: true, force: true });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    utimesSync(path, time, time);
    this.files.set(name, contents);
  }
}

export function folderOfSize(lab: Lab, count: number): Folder {
  return new Folder(
    lab,
    upTo(count).map((number) => [`day-${1000 + number}.txt`, `${number}`]),
  );
}

export function shopFolder(lab: Lab, ...more: [string, Contents][]): Folder {
  return new Folder(lab, [
    ['menu.txt', `fig ${3 + lab.draw(6)}.50\n`],
    ['sales.txt', `fig ${10 + lab.draw(80)}\n`],
    ['rota.txt', 'Monday: Lucy\n'],
    ...more,
  ]);
}
