// Takes the pictures out of an answer, so that they can be packed and shown.
import type { Cell } from './cells.ts';

/** Only these are shown. An SVG could hold a script. */
export const PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,[\w+/=]+$/;

const MOST_MB = 2;
const IMAGE =
  /!\[[^\]\n]{0,300}\]\(([^)\n]+)\)|<img\s[^>]{0,300}?src=["']([^"']+)["'][^>]{0,300}>/g;

/** Each picture leaves "[picture]" in the text. `problem` says why one can't be shown. */
export function picturesIn(
  answer: string,
  attachments: Cell['attachments'] = {},
): { text: string; pictures: string[]; problem?: string } {
  const pictures: string[] = [];
  let room = MOST_MB * 2 ** 20;
  let problem: string | undefined;
  const text = answer.replace(IMAGE, (_, inMarkdown?: string, inHtml?: string) => {
    const address = inMarkdown ?? inHtml ?? '';
    const [, attached] =
      Object.entries(attachments).find(([name]) =>
        [name, name.replaceAll(' ', '%20')].some((each) => address === `attachment:${each}`),
      ) ?? [];
    const [type, data] = Object.entries(attached ?? {})[0] ?? [];
    const url = type ? `data:${type};base64,${[data].flat().join('').replace(/\s/g, '')}` : address;
    if (url.length > room) problem = `more than ${MOST_MB} MB of pictures, and some were left out`;
    else if (PICTURE.test(url)) {
      room -= url.length;
      pictures.push(url);
    } else problem = `a picture that can't be shown (${address.slice(0, 60)})`;
    return '[picture]';
  });
  return { text, pictures, problem };
}
