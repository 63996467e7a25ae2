import { posix } from 'node:path';

/** A heading's anchor, as GitHub makes it. */
export function slug(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

export const isExternal = (link: string): boolean => /^[a-z]+:/.test(link);

/** Where a link on the page at `from` leads: a path from the project's folder, and an anchor. */
export function follow(from: string, link: string): { path: string; anchor: string } {
  const [target = '', anchor = ''] = link.split('#');
  return { path: target ? posix.join(posix.dirname(from), target) : from, anchor };
}

/** Keeps the links of some Markdown working when it moves from one file to another. */
export function moveLinks(text: string, from: string, to: string): string {
  return text.replace(/(?<=\]\()[\w./-]+\.\w+(#[\w-]+)?(?=\))/g, (link) => {
    const { path, anchor } = follow(from, link);
    return posix.relative(`/${posix.dirname(to)}`, `/${path}`) + (anchor && `#${anchor}`);
  });
}
