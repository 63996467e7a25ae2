// Plain text. The notebooks' kit imports this file too, so it has no imports of its own.

/** Writes control characters as `\x1b`, so that a terminal shows them and doesn't obey them. */
export function escapeControlCharacters(text: string): string {
  return text.replaceAll('\t', '  ').replace(/(?!\n)\p{Cc}/gu, (control) => {
    return `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
  });
}

/** Makes a line of each row, with the cells padded so that the columns line up. */
export function alignColumns(rows: string[][], gap = '  '): string[] {
  const widthOf = (index: number): number =>
    Math.max(...rows.map((cells) => cells[index]?.length ?? 0));
  return rows.map((cells) =>
    cells
      .map((text, index) => text.padEnd(widthOf(index)))
      .join(gap)
      .trimEnd(),
  );
}
