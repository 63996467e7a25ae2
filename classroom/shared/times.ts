// When work was due, and when it came. A time is text, such as "2031-03-03 09:15", with an offset
// such as " -05:00" where that is known. Seconds are dropped, so 23:59:30 is in time for 23:59.

export const DAY = 24 * 60;
export const TIME_EXAMPLE = '"2031-03-03 23:59"';

const TYPED =
  /^(?<day>\d{4}-\d\d-\d\d)(?:[ T](?<clock>\d\d:\d\d)(?::\d\d(?:\.\d+)?)?)? ?(?<zone>Z|UTC|[+-]\d\d:?\d\d)?$/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DAYS = [
  /^(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?),? (?<year>\d{4})/,
  /^(?<day>\d\d?) (?<month>[a-z]{3})[a-z]*[.,]? (?<year>\d{4})/,
  /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)/,
];
const CLOCK = / (?<hour>\d\d?)[:_.]?(?<minute>\d\d)(?: ?(?<half>[ap])\.?m\.?)?$/;

/** Reads a time that starts with its year. A day alone means the end of that day. */
export function parseTime(text: string): string | undefined {
  const { day, clock = '23:59', zone } = TYPED.exec(text.trim())?.groups ?? {};
  const date = new Date(`${day}T${clock}Z`);
  // A Date takes 30 February for a day in March.
  if (!day || !date.toJSON()?.startsWith(day)) return undefined;
  const offset = zone?.replace(/Z|UTC/, '+00:00').replace(/(\d\d)(\d\d)/, '$1:$2');
  return [day, clock, offset ?? []].flat().join(' ');
}

/** Reads "Mar 3, 2031 915 AM" or "Monday, 3 March 2031, 9:15". Undefined for another form or language. */
export function parseSpelledTime(spelled: string): string | undefined {
  const text = spelled
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^[a-z]+day, /, '');
  const { year, month = '', day } = DAYS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
  const { hour, minute, half } = CLOCK.exec(text)?.groups ?? {};
  const monthNumber = Number(month) || MONTHS.indexOf(month) + 1;
  if (!monthNumber || !hour) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : hour;
  const [mm, dd, hh] = [monthNumber, day, hours].map((part) => String(part).padStart(2, '0'));
  return parseTime(`${year}-${mm}-${dd} ${hh}:${minute}`);
}

export const offsetOf = (time: string | undefined): string | undefined => time?.split(' ')[2];

/** A time with no offset is taken to be at `offset`. */
export function minutesBetween(from: string, to: string, offset = '+00:00'): number {
  const instantOf = (time: string): number => {
    const [day, clock, own = offset] = time.split(' ');
    return Date.parse(`${day}T${clock}${own}`);
  };
  return (instantOf(to) - instantOf(from)) / 60_000;
}
