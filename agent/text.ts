/** Some Windows editors save as UTF-16, and say so in the first byte. */
export function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** Somebody's text must not start a line of its own, or give a terminal orders. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}
