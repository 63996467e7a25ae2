/** One line of the benchmark's table. A missed target makes the command fail. */
export function printRow(
  name: string,
  figures: string,
  target: string | undefined,
  isMet: boolean,
): void {
  const verdict = target ? `   target ${target.padEnd(7)} ${isMet ? 'met' : 'MISSED'}` : '';
  console.log(`${name.padEnd(30)}${figures.padStart(26)}${verdict}`);
  if (!isMet) process.exitCode = 1;
}
