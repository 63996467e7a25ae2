/** What is meant when no chapter is named. */
export const FIRST_CHAPTER = 1;

/** "chapter 2", or "chapters 1, 2 and 3". */
export const inWords = (chapters: number[]): string =>
  `chapter${chapters.length > 1 ? 's' : ''} ${new Intl.ListFormat('en-GB').format(chapters.map(String))}`;
