const BAR_WIDTH = 30;

/** On a terminal the bar is redrawn. In a log, it is printed about four times. */
export function showProgress(done: number, total: number): void {
  const filled = Math.round((BAR_WIDTH * done) / total);
  const line = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? '\n' : ''}`);
  else if (done % Math.ceil(total / 4) === 0 || done === total) console.error(line);
}
