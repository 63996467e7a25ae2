// A class from its download to its marks, with the same score for all code, so that none has to be run.
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readDownload } from '../../classroom/intake/download.ts';
import { placesOf } from '../../classroom/intake/places.ts';
import { parseRoster } from '../../classroom/intake/roster.ts';
import { unmarked } from '../../classroom/marking/findings.ts';
import { reviewPolicy } from '../../classroom/marking/lateness.ts';
import { addUp } from '../../classroom/marking/marks.ts';
import { schemeOf } from '../../classroom/marking/scheme.ts';
import { parseGradebook } from '../../classroom/platforms/gradebooks/index.ts';
import { parseConfig } from '../../classroom/shared/config.ts';
import { COURSEWORK } from './classes.ts';
import { scratch } from './scratch.ts';

const bytesOf = (lines) => Buffer.from(lines.join('\n'));

export async function markedClass(
  names,
  { settings = {}, sheet, roster, files = {}, codeScore = 80 } = {},
) {
  const config = parseConfig(CHAPTERS, JSON.stringify(settings));
  const gradebook = sheet && parseGradebook(bytesOf(sheet), 'g.csv', undefined);
  const links = roster && parseRoster(bytesOf(roster), 'r.csv');
  const input = scratch({ ...Object.fromEntries(names.map((name) => [name, ''])), ...files });
  const { submissions } = await readDownload(CHAPTERS, input, [], gradebook?.members);
  const handIns = submissions.map((each) => ({ ...each, received: 1 }));
  const places = placesOf(handIns, config, gradebook, [], links);
  const remarks = reviewPolicy(config.late, places);
  const findings = places.map((place) =>
    place.handIn
      ? { ...unmarked(place, 'graded', undefined), codeScore }
      : unmarked(place, 'missing', ''),
  );
  const scheme = schemeOf(COURSEWORK, config);
  const results = { config, ...addUp(findings, new Map(), scheme, '') };
  const scores = Object.fromEntries(results.students.map(({ student, score }) => [student, score]));
  const marked = { results, scheme, coursework: COURSEWORK, gradebook, reports: new Map() };
  return { ...results, scores, remarks, marked, gradebook, links };
}
