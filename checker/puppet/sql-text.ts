/** A piece of quoted text, or else a run of white space and comments. */
const TEXT_OR_FILLER = /('[^']*'|"[^"]*")|(?:\s|--.*|\/\*(?!\+)[^]*?\*\/)+/g;

/** The statement without its comments and layout. Quoted text stays as it is. */
export function oneLine(sql: string): string {
  return sql.replace(TEXT_OR_FILLER, (_filler, quoted?: string) => quoted ?? ' ').trim();
}

export function firstKeyword(sql: string): string | undefined {
  return /\w+/.exec(oneLine(sql))?.[0].toUpperCase();
}

/** better-sqlite3 binds every number as a float, so SQLite reports the count 9 as 9.0. */
export function asWritten(sql: string): string {
  return oneLine(sql).replace(/('[^']*')|(?<=\d)\.0\b/g, '$1');
}

/** For display: roughly the statement of `script` that follows `previous`. */
export function statementAfter(script: string, previous: string): string | undefined {
  const rest = oneLine(script.slice(script.indexOf(previous) + previous.length));
  return /^CREATE TRIGGER.*?\bEND\b|[^;]+/i.exec(rest)?.[0];
}
