// Blackboard. Each attempt has its files and a receipt.
//
//   Lab 1_asample_attempt_2030-03-01-09-15-00_store.ts
//   Lab 1_asample_attempt_2030-03-01-09-15-00.txt
import { decodeText } from '../../checker/index.ts';
import { readEntry } from '../shared/entries.ts';
import type { Person } from '../shared/names.ts';
import { parseTime } from '../shared/times.ts';
import { labelled } from './platform.ts';
import type { Download, Labels, Platform } from './platform.ts';

const NAME = /^(?<stem>.+?)_attempt_(?<attempt>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)$/;
const MOST_RECEIPT_BYTES = 100_000;

/** A stem is "Lab 1_asample". Without a receipt, the user is what follows the part that all stems share. */
function userIn(stem: string, stems: string[]): string {
  const parts = stem.split('_');
  if (stems.length === 1) return parts.length === 2 ? (parts[1] as string) : stem;
  const shared = parts.findIndex((_, index) =>
    stems.some((other) => !other.startsWith(`${parts.slice(0, index + 1).join('_')}_`)),
  );
  return parts.slice(shared).join('_');
}

async function read({ tops, entries, roster }: Download): Promise<Labels> {
  const labels = labelled(tops, NAME, ({ stem = '', attempt = '', file }) => ({
    student: stem,
    name: '',
    file,
    attempt,
    order: Number(attempt.replaceAll('-', '')),
    handedInAt: parseTime(attempt.replace(/-(\d\d)-(\d\d)-\d\d$/, ' $1:$2')),
  }));
  // A stem joins the assignment and the user with "_", which either may hold. The receipt says which is which.
  const stems = [...new Set([...labels.values()].map(({ student }) => student))];
  const people = new Map<string, Person>();
  for (const entry of entries) {
    const label = labels.get(entry.path);
    if (!label || label.file || entry.size > MOST_RECEIPT_BYTES) continue;
    const text = await readEntry(entry).then(decodeText, () => '');
    const [, name = '', user] = /^[^:\n]+: *(.*?) *\(([^()]+)\)\s*$/m.exec(text) ?? [];
    if (user && label.student.endsWith(`_${user}`))
      people.set(label.student, { student: user, name });
  }
  // The stem is kept as an alias, so that a later download with one student in it finds the same person.
  function personOf(stem: string): Person {
    const known = roster.find(({ aliases }) => aliases?.includes(stem));
    const student = known?.student ?? people.get(stem)?.student ?? userIn(stem, stems);
    return { student, name: people.get(stem)?.name ?? '', aliases: [stem] };
  }
  const stemOf = new Map(stems.toReversed().map((stem) => [personOf(stem).student, stem]));
  for (const label of labels.values()) {
    const person = personOf(label.student);
    // Two stems that give one user stay apart, as they may be two people.
    if (stemOf.get(person.student) === label.student) Object.assign(label, person);
  }
  return labels;
}

export const blackboard: Platform = { name: 'Blackboard', read };
