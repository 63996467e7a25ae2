// One student's row of the results, as far as their code decides it.
import { sha256 } from '../../tools/sha256.ts';
import { filesRun } from '../intake/gather-code.ts';
import type { Code } from '../intake/gather-code.ts';
import type { Place } from '../intake/places.ts';
import { notHandedIn } from '../intake/work.ts';
import { slugOf } from '../record/folder.ts';
import type { ChapterMark, Finding } from '../record/results.ts';
import { about } from '../shared/chapters.ts';
import { pointsOf } from './scheme.ts';
import type { Scheme } from './scheme.ts';
import type { Score, ScoredPart } from './score.ts';

export function unmarked(
  place: Place,
  status: Finding['status'],
  reason: string | undefined,
): Finding {
  const { student, name, handIn, member, doubt, flags, handedInAt, late } = place;
  return {
    student,
    name: name || student,
    slug: slugOf(student),
    ...(handIn &&
      handIn.student !== student && {
        handIn: { student: handIn.student, slug: slugOf(handIn.student) },
      }),
    gradebookId: doubt ? undefined : member?.student,
    returnAs: handIn?.returnAs,
    isShared: place.isShared || doubt ? true : undefined,
    isInDoubt: doubt ? true : undefined,
    handedInAt,
    late,
    status,
    reason,
    flags: [handIn?.flags ?? [], handIn?.remark ?? [], flags].flat(),
    responses: {},
    codeScore: null,
  };
}

/** For a store in one file, it is that file's own hash. */
function hashOf(code: Code): string {
  const hashes = [...filesRun(code).values()].map(sha256);
  return hashes.length === 1 ? (hashes[0] as string) : sha256(hashes.join('\n'));
}

export function chapterMark({ chapter, store, report }: ScoredPart, scheme: Scheme): ChapterMark {
  const mark = { chapter: chapter.number, score: 0, maxScore: pointsOf(scheme, chapter.number) };
  if (!store) return mark;
  const { score = null, points, ceiling, brokenPromise, held } = report ?? {};
  const file = { file: store.path, sha256: hashOf(store.code) };
  return { ...mark, ...file, score, points, ceiling, brokenPromise, held };
}

export function withScore(
  finding: Finding,
  { parts, total }: Score,
  marks: ChapterMark[],
): Finding {
  const flags = parts.flatMap(({ chapter, store, report }) => {
    if (!store) return notHandedIn(chapter);
    const problem = report?.problem?.message.slice(0, 200);
    return problem ? about(parts, chapter, `It does not load. ${problem}`) : [];
  });
  const { file, sha256: hash, copy, reportKey } = marks.find((mark) => mark.file) ?? {};
  const row = {
    ...finding,
    flags: [...finding.flags, ...flags],
    file,
    sha256: hash,
    copy,
    reportKey,
    chapters: marks,
  };
  if (total === null) {
    const [reason] = parts.flatMap(({ chapter, fault }) =>
      fault ? about(parts, chapter, fault) : [],
    );
    return { ...row, status: 'error', reason };
  }
  const results = parts.flatMap(({ report }) => report?.checks ?? []);
  const checks = Object.fromEntries(results.map(({ id, status }) => [id, status]));
  return { ...row, status: 'graded', codeScore: total, checks };
}
