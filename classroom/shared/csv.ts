// CSV as spreadsheets really save it.
import Papa from 'papaparse';
import { decodeText } from '../../checker/index.ts';

export interface Sheet {
  rows: string[][];
  /** The index of the row of headings. A title may stand above it. */
  header: number;
  delimiter: string;
  hasBom: boolean;
}

const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
export const BOM = '\uFEFF';

/** Undefined unless some delimiter gives a row, near the top, that `isHeader` accepts. */
export function parseSheet(
  bytes: Buffer,
  name: string,
  isHeader: (headings: string[]) => boolean,
): Sheet | undefined {
  if (bytes.toString('latin1', 0, 2) === 'PK')
    throw new Error(`${name} is a workbook. Save it as CSV.`);
  const text = decodeText(bytes)
    .replace(/^sep=.\r?\n/i, '')
    .replace(/\r\n?/g, '\n');
  for (const delimiter of [',', ';', '\t']) {
    const { data: rows, errors } = Papa.parse<string[]>(text.replace(/\n$/, ''), {
      delimiter,
      newline: '\n',
    });
    const header = rows.slice(0, 10).findIndex((row) => isHeader(row.map(heading)));
    if (header < 0) continue;
    if (errors[0])
      throw new Error(`${name}, row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}.`);
    return { rows, header, delimiter, hasBom: bytes[0] === 0xef };
  }
  return undefined;
}

export const heading = (text: string): string =>
  text.normalize().replace(/\s+/g, ' ').trim().toLowerCase();

/** A number with a decimal point or a decimal comma. NaN for anything else. */
export function parseNumber(text: string): number {
  return /^\s*(\d+([.,]\d*)?|[.,]\d+)\s*$/.test(text) ? Number(text.replace(',', '.')) : NaN;
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function toCsv(rows: unknown[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
}

export function withoutApostrophe(text: string): string {
  return text.startsWith("'") && FORMULA.test(text.slice(1)) ? text.slice(1) : text;
}
