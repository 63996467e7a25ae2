// Reads a command's arguments, as its entry in the table describes them.
import { parseArgs } from 'node:util';

/** @import { Command, Option } from '../commands/types.ts' */

/** A wrong call. The launcher knows it by its name, as each bundle has its own copy of the class. */
export class UsageError extends Error {
  /** @override */
  name = 'UsageError';
}

/** @param {string} script @param {string} example */
export function swallowedByNpm(script, example) {
  return new UsageError(
    `npm keeps flags for itself unless they follow "--". Try: npm run ${script} -- ${example}\nPowerShell drops the "--". There, write npm.cmd in place of npm.`,
  );
}

/** @param {string} flag @param {string} text @param {number} least @param {number} most */
export function wholeNumber(flag, text, least, most) {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new UsageError(`--${flag} takes a whole number from ${least} to ${most}, not "${text}".`);
}

/**
 * Puts back the flags that npm has swallowed, as it does when PowerShell drops the "--". npm leaves
 * each in the environment. Of "--step 3" it keeps only "step", and passes the 3 on as a word.
 * @param {string} script @param {Record<string, Option>} options @param {string[]} args
 */
function withSwallowed(script, options, args) {
  // A command that another has started inherits an environment that was not meant for it.
  if (process.env.npm_lifecycle_event !== script) return args;
  const swallowed = Object.entries(options).flatMap(([flag, { value }]) => {
    const setting = process.env[`npm_config_${flag.replace(/^no-/, '').replaceAll('-', '_')}`];
    // npm writes "--no-browser" as a browser that is off, and a switch that is on as "true".
    const isGiven = value ? setting : flag.startsWith('no-') ? setting === '' : setting === 'true';
    return isGiven ? [{ flag, value, setting }] : [];
  });
  const parted = swallowed.filter(({ value, setting }) => value && setting === 'true');
  // Nothing says which of several words was whose.
  if (parted.length > 1 || (parted.length === 1 && args.length !== 1))
    throw swallowedByNpm(script, parted.map(({ flag, value }) => `--${flag} ${value}`).join(' '));
  const whole = swallowed
    .filter((each) => !parted.includes(each))
    .flatMap(({ flag, value, setting = '' }) =>
      value ? setting.split('\n\n').map((each) => `--${flag}=${each}`) : `--${flag}`,
    );
  return [...parted.map(({ flag }) => `--${flag}`), ...args, ...whole];
}

/** @param {string} flag @param {Option} option @param {string | undefined} text */
function valueOf(flag, { value, range, choices }, text) {
  if (!value) {
    if (text === undefined) return true;
    throw new UsageError(`--${flag} takes no value.`);
  }
  if (text === undefined)
    throw new UsageError(
      `--${flag} needs ${value === 'N' ? 'a number' : `a value: --${flag} ${value}`}.`,
    );
  if (choices && !choices.includes(text))
    throw new UsageError(`--${flag} takes one of ${choices.join(', ')}, not "${text}".`);
  return range ? wholeNumber(flag, text, ...range) : text;
}

/** @param {string} script @param {Command} command @param {string[]} typed */
export function parseCall(script, command, typed) {
  const known = command.options ?? {};
  const args = withSwallowed(script, known, typed);
  if (command.passesArgumentsOn) return { options: {}, args };

  const entries = Object.entries(known);
  // In strict mode parseArgs would word the errors, and its advice about "--" is wrong under npm.
  const { positionals, tokens } = parseArgs({
    args,
    options: Object.fromEntries(
      entries.map(([flag, { value }]) => [flag, { type: value ? 'string' : 'boolean' }]),
    ),
    strict: false,
    tokens: true,
  });
  /** @type {Record<string, unknown>} */
  const options = Object.fromEntries(entries.map(([flag, option]) => [flag, option.default]));
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const option = Object.hasOwn(known, name) && known[name];
    if (!option) throw new UsageError(`There is no option ${rawName}.`);
    const isNextFlag = !inlineValue && value?.startsWith('--');
    const given = valueOf(name, option, isNextFlag ? undefined : value);
    options[name] = option.multiple ? [options[name] ?? [], given].flat() : given;
  }
  if (!command.arguments && positionals.length > 0)
    throw new UsageError(`"${positionals[0]}" is not an option, and nothing else is expected.`);
  return { options, args: positionals };
}
