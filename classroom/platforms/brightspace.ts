// Brightspace. Each upload has its own date, and an index.html lies beside them.
//
//   40311-9020 - Ada Sample - Mar 3, 2031 915 AM/store.ts      or, flat, … AM - store.ts
import { parseSpelledTime } from '../shared/times.ts';
import { labelled } from './platform.ts';
import type { Download, Labels, Platform } from './platform.ts';

const NAME =
  /^(?<student>\d+)-(?<folder>\d+) - (?<name>.+?) ?- (?<date>(?:(?! - ).)*\b\d{4}\b.*?)(?: - (?<file>.+))?$/;

/**
 * A student may upload the store and the notebook one after the other, so no upload is dropped.
 * Each becomes a dated folder, and the latest store among those is the one that is graded.
 */
function read({ tops }: Download): Labels {
  const labels: Labels = labelled(tops, NAME, (parts) => {
    const { student = '', folder, name = '', date = '', file } = parts;
    const when = parseSpelledTime(date);
    return {
      student,
      name,
      file: [when?.replace(':', '') ?? `upload of ${date}`, file].filter(Boolean).join('/'),
      order: when ? Number(when.replace(/\D/g, '')) : undefined,
      handedInAt: when,
      returnAs: `${student}-${folder} - ${name} - ${date}/feedback.html`,
    };
  });
  return labels.size > 0 ? labels.set('index.html', null) : labels;
}

export const brightspace: Platform = { name: 'Brightspace', read, uploadsAddUp: true };
