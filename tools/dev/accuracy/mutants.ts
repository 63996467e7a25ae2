// Small mechanical changes to a source file: to its TypeScript, and to the SQL in its strings.
import ts from 'typescript';

export interface Mutant {
  /** The changed line, before and after. It stays the same when other lines move. */
  name: string;
  source: string;
}

type Change = [start: number, end: number, replacement: string];

const OPERATORS: Record<string, string[]> = {
  '>': ['>=', '<', '!=='],
  '===': ['!==', '>=', '<='],
  '!==': ['==='],
  '&&': ['||'],
  '??': ['||', '&&'],
  instanceof: ['==='],
};

const SQL_CHANGES: [RegExp, ...string[]][] = [
  [/ (STRICT|NOT NULL|PRIMARY KEY|IF NOT EXISTS|ORDER BY sku|AS tubs)|excluded\./g, ''],
  [/ CHECK \(.*\)|CREATE TRIGGER[^]*?END;|WHEN NEW.*|\s+ON CONFLICT.*(?=`)/g, ''],
  [/ = \?/g, ' LIKE ?', ' >= ?', ' <> ?'],
  [/>= 0/g, '> 0', '>= -1'],
  [/\bINTEGER\b/g, 'REAL', 'ANY'],
  [/\bTEXT\b/g, 'ANY', 'TEXT COLLATE NOCASE', 'TEXT COLLATE RTRIM'],
  [/DEFAULT 0/g, 'DEFAULT 1'],
  [/BEFORE/g, 'AFTER'],
  [/ABORT/g, 'FAIL', 'ROLLBACK'],
  [/INSERT INTO/g, 'INSERT OR IGNORE INTO', 'INSERT OR REPLACE INTO'],
  [/DO UPDATE.*(?=`)/g, 'DO NOTHING'],
  [/ORDER BY sku/g, 'ORDER BY sku DESC', 'ORDER BY stock_tubs'],
  [/ DESC| LIMIT \?| REFERENCES runs|run_id = \? AND /g, ''],
  [/IMMEDIATE/g, 'DEFERRED', 'EXCLUSIVE'],
  [/COMMIT/g, 'ROLLBACK'],
  [/ROLLBACK/g, 'COMMIT'],
  [/= WAL/g, '= DELETE', '= MEMORY', '= OFF'],
  [/= FULL/g, '= NORMAL', '= OFF'],
  [/= ON/g, '= OFF'],
  [/(?<=^')(\w+)(?='$)/g, 'other'],
];

function replacementsFor(node: ts.Node): string[] {
  const { parent } = node;
  if (ts.isExpressionStatement(node)) return [';', `try { ${node.getText()} } catch {}`];
  if (ts.isThrowStatement(node)) return [';', 'return undefined;'];
  if (ts.isReturnStatement(node))
    return [`${node.expression?.getText() ?? ''};`.replace(/^\{/, 'void {')];
  if (ts.isIfStatement(parent) && parent.expression === node) return ['true', 'false'];
  if (ts.isNumericLiteral(node))
    return [String(Number(node.text) * 2 + 1), ts.isPrefixUnaryExpression(parent) ? '0' : '-1'];
  if (ts.isBinaryExpression(parent) && parent.operatorToken === node) {
    return OPERATORS[node.getText()] ?? [];
  }
  const isArgument = ts.isCallExpression(parent) && parent.expression !== node;
  return isArgument && ts.isIdentifier(node) ? ['0', `String(${node.text})`] : [];
}

function sqlChanges(node: ts.Node): Change[] {
  if (!ts.isStringLiteralLike(node)) return [];
  return SQL_CHANGES.flatMap(([pattern, ...replacements]) =>
    [...node.getText().matchAll(pattern)].flatMap(({ 0: found, index }) => {
      const start = node.getStart() + index;
      return replacements.map((text): Change => [start, start + found.length, text]);
    }),
  );
}

function changesIn(node: ts.Node): Change[] {
  if (
    ts.isTypeAliasDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isImportDeclaration(node)
  )
    return [];
  const own = replacementsFor(node).map((text): Change => [node.getStart(), node.end, text]);
  const changes = [...own, ...sqlChanges(node)];
  node.forEachChild((child) => void changes.push(...changesIn(child)));
  return changes;
}

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').slice(0, 60);

export function mutantsOf(source: string): Mutant[] {
  const file = ts.createSourceFile('store.ts', source, ts.ScriptTarget.Latest, true);
  return file.statements.flatMap(changesIn).map(([start, end, replacement]) => {
    const [before, after] = [source.slice(0, start), source.slice(end)];
    const lead = before.slice(before.lastIndexOf('\n') + 1).trimStart();
    const change = `[${squeezed(source.slice(start, end))} → ${squeezed(replacement)}]`;
    return {
      name: lead + change + after.slice(0, after.indexOf('\n')),
      source: before + replacement + after,
    };
  });
}
