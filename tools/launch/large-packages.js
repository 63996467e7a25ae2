// Two esbuild plugins that keep chapter 4's packages quick to load. Every process that runs a saver loads them.
import { ROOT } from './places.js';

/** @import { Plugin } from 'esbuild' */

/**
 * Replaces some imports with a module of our own.
 * @param {string} namespace @param {RegExp} filter
 * @param {RegExp} importers The files whose imports are replaced.
 * @param {(name: string) => string} sourceFor
 * @returns {Plugin}
 */
const standIn = (namespace, filter, importers, sourceFor) => ({
  name: namespace,
  setup({ onResolve, onLoad }) {
    onResolve({ filter, namespace: 'file' }, ({ path, importer }) =>
      importers.test(importer) ? { path, namespace } : undefined,
    );
    onLoad({ filter, namespace }, ({ path }) => ({ contents: sourceFor(path), resolveDir: ROOT }));
  },
});

/** LangGraph's serializer imports all of LangChain for one function, which it calls only to revive a LangChain object. */
export const loadLangChainLate = standIn(
  'late',
  /^@langchain\/core\/load$/,
  /jsonplus/,
  (name) => `exports.load = (...args) => require('${name}').load(...args);`,
);

/** The checks take the conformance suite from packages.cjs, and not from its hundreds of files. */
export const useJoinedPackages = standIn(
  'joined',
  /^@(langchain|vitest)\//,
  /checker.chapters.checkpointer/,
  (name) => `module.exports = require('./packages.cjs')['${name}']();`,
);
