// Gradescope's export: a folder for each submission, and a file that says whose each one is.
import * as v from 'valibot';
import { parse } from 'yaml';
import { decodeText } from '../../checker/index.ts';
import { readEntry } from '../shared/entries.ts';
import type { Person } from '../shared/names.ts';
import { parseTime } from '../shared/times.ts';
import { labelled } from './platform.ts';
import type { Download, Labels, Platform } from './platform.ts';

const METADATA = 'submission_metadata.yml';
const FOLDER = /^(?<folder>submission_(?<number>\d+))$/;

const text = v.optional(v.pipe(v.string(), v.trim()), '');
const Submitter = v.object({ ':name': text, ':sid': text, ':email': text });
const Metadata = v.record(
  v.string(),
  v.fallback(v.object({ ':submitters': v.array(Submitter), ':created_at': text }), {
    ':submitters': [],
    ':created_at': '',
  }),
);

function parseMetadata(yaml: string): v.InferOutput<typeof Metadata> {
  try {
    // With this schema every value is text, so an id keeps its leading zeros.
    const options = { schema: 'failsafe', logLevel: 'error', maxAliasCount: -1 } as const;
    return v.parse(Metadata, parse(yaml, options));
  } catch (error) {
    const [why] = (error as Error).message.split('\n');
    throw new Error(`${METADATA} could not be read, so nobody can be named. ${why}`, {
      cause: error,
    });
  }
}

async function read({ tops, entries }: Download): Promise<Labels> {
  const file = entries.find(({ path }) => path === METADATA);
  if (!file) return new Map();
  const metadata = parseMetadata(decodeText(await readEntry(file)));
  const submitters = Object.values(metadata).flatMap((each) => each[':submitters']);

  /** Students type their own ids, so two may have the same one. No two have one email address. */
  function personOf({
    ':name': name,
    ':sid': sid,
    ':email': email,
  }: (typeof submitters)[0]): Person {
    const isShared = submitters.some((each) => each[':sid'] === sid && each[':email'] !== email);
    const [student = '', ...aliases] = [isShared ? '' : sid, email].filter(Boolean);
    return { student, name, aliases };
  }

  const labels: Labels = labelled(tops, FOLDER, ({ folder = '', number }) => {
    const people = (metadata[folder]?.[':submitters'] ?? [])
      .map(personOf)
      .map((person, index) => ({ ...person, student: person.student || `${folder}.${index + 1}` }))
      .toSorted((left, right) => (left.student < right.student ? -1 : 1));
    if (people.length === 0)
      return {
        student: folder,
        name: '',
        file: '',
        flags: [`${METADATA} doesn't say whose it is.`],
      };
    return {
      student: people.map(({ student }) => student).join('+'),
      name: people.map(({ name }) => name).join(', '),
      file: '',
      people,
      attempt: number,
      order: Number(number),
      handedInAt: parseTime(metadata[folder]?.[':created_at'] ?? ''),
    };
  });
  return labels.set(METADATA, null);
}

export const gradescope: Platform = { name: 'Gradescope', read };
