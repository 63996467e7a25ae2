// Reads queries.sql once and hands out its sections by name.
import { readFileSync } from 'node:fs';

const sections = new Map<string, string>();
const source = readFileSync(new URL('./queries.sql', import.meta.url), 'utf8');

for (const section of source.split(/^-- name: /m).slice(1)) {
  const endOfName = section.indexOf('\n');
  sections.set(section.slice(0, endOfName).trim(), section.slice(endOfName).trim());
}

export function query(name: string): string {
  const sql = sections.get(name);
  if (sql === undefined) throw new Error(`queries.sql has no section named ${name}`);
  return sql;
}
