/** One line of the benchmark's table. A missed target makes the command fail. */
export function printRow(name: string, figures: string, target: string, isMet: boolean): void {
  console.log(
    `${name.padEnd(30)}${figures.padStart(26)}   target ${target.padEnd(7)} ${isMet ? 'met' : 'MISSED'}`,
  );
  if (!isMet) process.exitCode = 1;
}
