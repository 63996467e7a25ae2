function unicodeEncodingOf([first, second]: Uint8Array): string {
  // With no byte order mark, UTF-16 shows as a zero byte in the first character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

/**
 * Reads UTF-8, UTF-16 or Windows-1252. Every file that a person may have saved is read through this.
 * The libraries that tell these apart either misread short files or take too long to load.
 */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(unicodeEncodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Unless it is streaming, Node 20 decodes this as Latin-1, which has no € or curly quotes.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}

/** Text from a user or a model must not break the line, or send commands to the terminal. */
export function blankControlCharacters(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}
