// Tells a name that is missing because its cell hasn't run from one that is misspelt. A kernel is
// sent one cell at a time, so this reads the saved notebooks to see what the others declare.
const { existsSync, readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { WORKSPACE } = require('../launch/places.js');

/** @typedef {{ code: string, id?: string }} Cell */

const NOTEBOOKS = join(WORKSPACE, 'notebooks');
const MISSING = /(?<=(?:Cannot find name|Cannot find namespace|shorthand property) ')[\w$]+/g;

/** @param {Cell} a @param {Cell} b */
const isSameCell = (a, b) => (a.id !== undefined && a.id === b.id) || a.code === b.code;

/** @param {string} notebook @returns {Cell[]} */
function cellsIn(notebook) {
  try {
    /** @type {{ cells: { cell_type: string, id?: string, source: string | string[] }[] }} */
    const { cells } = JSON.parse(readFileSync(join(NOTEBOOKS, notebook), 'utf8'));
    return cells
      .filter((cell) => cell.cell_type === 'code')
      .map(({ id, source }) => ({ id, code: [source].flat().join('') }));
  } catch {
    return []; // A mangled notebook must not stop the others.
  }
}

/** @param {Cell} cell @param {Cell[]} ran */
function cellsAbove(cell, ran) {
  const notebooks = readdirSync(NOTEBOOKS)
    .filter((name) => name.endsWith('.ipynb'))
    .map(cellsIn);
  /** @param {Cell} wanted */
  const holding = (wanted) => notebooks.filter((cells) => cells.some((c) => isSameCell(c, wanted)));
  // Notebooks have cells in common, so the cells that have run help to say which one this is.
  const likely = ran.map(holding).reduce(
    (left, found) => {
      const both = left.filter((cells) => found.includes(cells));
      return both.length > 0 ? both : left;
    },
    holding(cell).length > 0 ? holding(cell) : notebooks,
  );
  return likely.flatMap((cells) => {
    const place = cells.findIndex((other) => isSameCell(other, cell));
    // A cell that isn't saved yet could be anywhere.
    return place < 0 ? cells : cells.slice(0, place);
  });
}

/** @param {typeof import('typescript')} ts @param {string} code */
function namesDeclaredBy(ts, code) {
  const source = ts.createSourceFile('cell.ts', code, ts.ScriptTarget.Latest);
  /** @param {import('typescript').Node} node @returns {string[]} */
  function namesIn(node) {
    const { name } = /** @type {import('typescript').NamedDeclaration} */ (node);
    const own = name ? (ts.isIdentifier(name) ? [name.text] : namesIn(name)) : [];
    if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(namesIn);
    if (ts.isImportDeclaration(node)) return node.importClause ? namesIn(node.importClause) : [];
    if (ts.isImportClause(node) && node.namedBindings)
      return [...own, ...namesIn(node.namedBindings)];
    if (
      ts.isNamedImports(node) ||
      ts.isObjectBindingPattern(node) ||
      ts.isArrayBindingPattern(node)
    )
      return [...node.elements].flatMap(namesIn);
    return own;
  }
  return source.statements.flatMap(namesIn);
}

/**
 * @param {typeof import('typescript')} ts @param {Cell} cell @param {string} errors
 * @param {Cell[]} ran The cells that have run to their end on this kernel.
 */
function adviceOnMissingNames(ts, cell, errors, ran) {
  const missing = errors.match(MISSING);
  if (!missing || !existsSync(NOTEBOOKS)) return [];
  const declared = cellsAbove(cell, ran)
    .filter((above) => !ran.some((other) => isSameCell(other, above)))
    .flatMap(({ code }) => namesDeclaredBy(ts, code));
  const name = missing.find((wanted) => declared.includes(wanted));
  if (!name) return [];
  const reason =
    ran.length === 0
      ? 'and no cell has run since the kernel started'
      : "which failed or hasn't run since the kernel started";
  return [
    `${name} comes from another cell, ${reason}. Choose Run ▸ Run All Above Selected Cell, and then run this one again.`,
  ];
}

module.exports = { adviceOnMissingNames };
