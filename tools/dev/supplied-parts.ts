// Cells use some of the helpers that a starter supplies. A starter is one file and keeps its
// helpers private, so they are copied from it into the kit, along with whatever they refer to.
import ts from 'typescript';
import { STARTERS } from '../lessons/catalogue.ts';
import { read } from '../lessons/make.ts';

const PARTS = [
  {
    starter: 'run-store.ts',
    copy: 'run-parts.ts',
    names:
      'RUNS_TABLE TASKS_TABLE RunRow StepRow expectStatus writeRun addStep toStep countAttempt',
  },
  {
    starter: 'snapshot-store.ts',
    copy: 'snapshot-parts.ts',
    names: 'VERSION SnapshotRow SnapshotError fromBody filesIn pack unpack',
  },
  {
    starter: 'checkpointer.ts',
    copy: 'checkpoint-parts.ts',
    names:
      'TABLE_NAMES CHECKPOINTS WRITE_INTO CheckpointRow WriteRow Change Limits prepared checkpointAt oldestThreads emptyWal',
  },
];

function namesDeclaredBy(node: ts.Node): string[] {
  const { name } = node as ts.NamedDeclaration;
  return name ? [name.getText()] : node.getChildren().flatMap(namesDeclaredBy);
}

function namesUsedBy(node: ts.Node): string[] {
  return ts.isIdentifier(node) ? [node.text] : node.getChildren().flatMap(namesUsedBy);
}

/** The statements that declare `names`, and those that they need, in their original order. */
function statementsFor(names: string[], source: string): ts.Statement[] {
  const { statements } = ts.createSourceFile('starter.ts', source, ts.ScriptTarget.Latest, true);
  const wanted = new Set(names);
  const kept = new Set<ts.Statement | undefined>();
  // A Set's loop also visits what is added along the way.
  for (const name of wanted) {
    const statement = statements.find((each) => namesDeclaredBy(each).includes(name));
    kept.add(statement);
    if (statement) for (const used of namesUsedBy(statement)) wanted.add(used);
  }
  return statements.filter((statement) => kept.has(statement));
}

/** The statement with the comment above it. It is exported if it declares one of `names`. */
function textOf(statement: ts.Statement, names: string[]): string {
  const code = statement.getText();
  if (ts.isImportDeclaration(statement)) return `${code}\n`;
  const comment = statement.getFullText().slice(1, -code.length);
  const isWanted = namesDeclaredBy(statement).some((name) => names.includes(name));
  return `${comment}${isWanted ? code.replace(/^(export )?/, 'export ') : code}\n`;
}

/** The text of each copy, by its path. */
export function suppliedParts(): Record<string, string> {
  return Object.fromEntries(
    PARTS.map(({ starter, copy, names }) => {
      const source = `${STARTERS}/${starter}`;
      const wanted = names.split(' ');
      const code = statementsFor(wanted, read(source))
        .map((each) => textOf(each, wanted))
        .join('');
      const heading = `// Copied from ${source} by \`npm run generate\`. Edit that file.`;
      return [`notebooks/kit/supplied/${copy}`, `${heading}\n${code}`];
    }),
  );
}
