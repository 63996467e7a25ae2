// Brightspace. Each upload has its own date, and an index.html lies beside them.
//
//   40311-9020 - Ada Sample - Mar 3, 2031 915 AM/store.ts      or, flat, … AM - store.ts
import { labelled } from './platform.ts';
import type { Download, Labels, Platform } from './platform.ts';

const NAME =
  /^(?<student>\d+)-\d+ - (?<name>.+?) ?- (?<date>(?:(?! - ).)*\b\d{4}\b.*?)(?: - (?<file>.+))?$/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DAYS = [
  /^(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?),? (?<year>\d{4})/,
  /^(?<day>\d\d?) (?<month>[a-z]{3})[a-z]*[.,]? (?<year>\d{4})/,
  /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)/,
];
const TIME = / (?<hour>\d\d?)[:_.]?(?<minute>\d\d)(?: ?(?<half>[ap])\.?m\.?)?$/;

/** As in "2031-03-03 0915". Undefined for a date in another form or language. */
function sortable(date: string): string | undefined {
  const text = date.toLowerCase().replace(/\s+/g, ' ');
  const { year, month = '', day } = DAYS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
  const { hour, minute, half } = TIME.exec(text)?.groups ?? {};
  const monthNumber = Number(month) || MONTHS.indexOf(month) + 1;
  if (!monthNumber || !hour) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : hour;
  const [mm, dd, hh] = [monthNumber, day, hours].map((part) => String(part).padStart(2, '0'));
  return `${year}-${mm}-${dd} ${hh}${minute}`;
}

/**
 * A student may upload the store and the notebook one after the other, so no upload is dropped.
 * Each becomes a dated folder, and the latest store among those is the one that is graded.
 */
function read({ tops }: Download): Labels {
  const labels: Labels = labelled(tops, NAME, ({ student = '', name = '', date = '', file }) => {
    const when = sortable(date);
    return {
      student,
      name,
      file: [when ?? `upload of ${date}`, file].filter(Boolean).join('/'),
      order: when ? Number(when.replace(/\D/g, '')) : undefined,
    };
  });
  return labels.size > 0 ? labels.set('index.html', null) : labels;
}

export const brightspace: Platform = { name: 'Brightspace', read, uploadsAddUp: true };
