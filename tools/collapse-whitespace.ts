/** The same for two texts that differ only in how they were saved. */
export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, ' ').trim();
