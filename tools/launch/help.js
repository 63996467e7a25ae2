// Draws the help from the table of commands.

/** @import { Command } from '../commands/types.ts' */

/** @param {[string, string][]} rows */
function columns(rows) {
  const width = Math.max(...rows.map(([term]) => term.length)) + 4;
  return rows
    .map(
      ([term, text]) => `  ${term}`.padEnd(width) + text.replaceAll('\n', '\n'.padEnd(width + 1)),
    )
    .join('\n');
}

/** @param {string} script @param {Command} command */
export function helpFor(script, { summary, usage, arguments: words = {}, options, notes }) {
  const calls = (usage ?? [options ? '[options]' : '']).map(
    (rest) => `npm run ${script}${rest && ` -- ${rest}`}`,
  );
  const rows = Object.entries(words);
  for (const [flag, { value, help, default: usual }] of Object.entries(options ?? {})) {
    if (!help) continue;
    rows.push([
      value ? `--${flag} ${value}` : `--${flag}`,
      usual === undefined ? help : `${help}. Default: ${usual}`,
    ]);
  }
  rows.push(['--help', 'Print this text']);
  return [`${summary}.`, `Usage: ${calls.join('\n       ')}`, columns(rows), notes]
    .filter(Boolean)
    .join('\n\n');
}

/** @param {[string, Command][]} commands */
export function listOf(commands) {
  const audiences = new Set(commands.flatMap(([, { audience }]) => audience ?? []));
  const sections = [...audiences].map((heading) => {
    const own = commands.filter(([, { audience }]) => audience === heading);
    return `For ${heading}:\n${columns(own.map(([name, { summary }]) => [name, summary]))}`;
  });
  return [
    'Usage: durable-state COMMAND [options]',
    ...sections,
    'Every command has --help. Where a message says "npm run check -- X", you may type "durable-state check X".',
  ].join('\n\n');
}
