// Turns code or prose into tokens that renaming and reformatting don't change.
import { SourceMap } from 'node:module';
import { transform } from 'esbuild';
import jsTokens from 'js-tokens';

export interface Token {
  text: string;
  /** Where it is, counted from 0: its line in code, and its place among the words in prose. */
  at: number;
}

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));
const KEYWORDS =
  setOf(`await break case catch class continue default do else extends false finally for
  function if in instanceof new null of return switch this throw true try typeof undefined while yield`);
const SQL_KEYWORDS = setOf(`abort after all alter and as before begin by case check coalesce commit
  conflict count create default delete desc do drop else end exists from group having in index insert
  integer into is join key left limit max not null on or order primary raise references rollback select
  set strict sum table text then trigger union unique update values view when where`);
/** A formatter, or a change of style, adds and removes these. */
const OPTIONAL = setOf('const let var export { } ; , ( )');
const LOOKS_LIKE_SQL =
  /^\W{0,40}(select|insert|update|delete|begin|commit|rollback|savepoint|release|pragma)\b|\b(create|alter|drop) (table|trigger|view|index|unique)\b|\b(from|where|values)\b.{0,200}[?=]/i;
const ERROR_CODE = /^.[A-Z_]{3,}.$/;

export const WORD = /[\p{L}\p{N}]+/gu;

export const proseTokens = (prose: string): Token[] =>
  [...prose.matchAll(WORD)].map(([word], at) => ({ text: word.toLowerCase(), at }));

/** Tables, columns and aliases can be renamed, so only SQL's own words are kept. */
export function sqlTokens(sql: string, firstLine = 0): Token[] {
  return sql.split('\n').flatMap((line, index) => {
    const bare = line.replace(/--.*/, '').replace(/'[^' ]{0,99} [^']{0,200}'/g, '');
    return (bare.toLowerCase().match(/\w+|[?=<>*+]/g) ?? []).map((word) => ({
      text: /\w/.test(word) && !SQL_KEYWORDS.has(word) ? 'column' : word,
      at: firstLine + index,
    }));
  });
}

interface Plain {
  /** The code without its types and comments. */
  js: string;
  lineOf(row: number, column: number): number;
}

/** A piece of a lesson may be a whole module, some of a class, or some of a function. */
const WRAPPERS = [
  ['', ''],
  ['class _ {', '\n}'],
  ['async function* _() {', '\n}'],
];

/** Code that doesn't parse is taken as it is. Without `needsLines`, every token is on line 0. */
export async function plainCode(code: string, needsLines: boolean): Promise<Plain> {
  for (const [before, after] of WRAPPERS) {
    // With indentation, deeply nested code could come out too long for a string.
    const options = {
      loader: 'ts',
      sourcemap: needsLines,
      legalComments: 'none',
      minifyWhitespace: true,
    } as const;
    const result = await transform(before + code + after, options).catch(() => undefined);
    if (!result) continue;
    const map = needsLines ? new SourceMap(JSON.parse(result.map)) : undefined;
    const lineOf = (row: number, column: number): number => {
      const entry = map?.findEntry(row, column);
      return entry && 'originalLine' in entry ? entry.originalLine : 0;
    };
    return { js: result.code, lineOf };
  }
  return { js: code, lineOf: (row) => row };
}

export const withoutComments = (js: string): string =>
  Array.from(jsTokens(js), ({ type, value }) => (type.includes('Comment') ? '' : value))
    .join('')
    .replace(/\s+/g, '');

export function codeTokens({ js, lineOf }: Plain): Token[] {
  const tokens: Token[][] = [];
  let [row, column] = [0, 0];
  let [twoBack, oneBack] = ['', ''];
  for (const { type, value } of jsTokens(js)) {
    const [startRow, startColumn] = [row, column];
    const lines = value.split('\n');
    row += lines.length - 1;
    column = (lines.length > 1 ? 0 : column) + (lines.at(-1) as string).length;
    if (/Comment|WhiteSpace|LineTerminator/.test(type)) continue;

    // A name after a dot is usually a library's, which a student can't change. After `this.` it is theirs.
    const isFixedName = oneBack.endsWith('.') && oneBack !== '...' && twoBack !== 'this';
    [twoBack, oneBack] = [oneBack, value];
    if (OPTIONAL.has(value) && !isFixedName) continue;
    const at = lineOf(startRow, startColumn);
    const isString = /String|Template/.test(type);
    if (isString && LOOKS_LIKE_SQL.test(value)) tokens.push(sqlTokens(value, at));
    else if (isString)
      tokens.push([{ text: ERROR_CODE.test(value) ? value.slice(1, -1) : 'text', at }]);
    else {
      const isOwnName = /Identifier/.test(type) && !isFixedName && !KEYWORDS.has(value);
      tokens.push([{ text: isOwnName ? 'name' : value, at }]);
    }
  }
  return tokens.flat();
}
