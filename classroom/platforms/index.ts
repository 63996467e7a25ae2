// Finds the platform that a download came from. A name that fits no platform is a plain name.
import { blackboard } from './blackboard.ts';
import { brightspace } from './brightspace.ts';
import { canvas } from './canvas.ts';
import { gradescope } from './gradescope.ts';
import { moodle } from './moodle.ts';
import type { Download, Label, Labels, Platform } from './platform.ts';

/** They are tried in this order. Keep Canvas last, because its names are the easiest to match by chance. */
const PLATFORMS: Platform[] = [gradescope, moodle, blackboard, brightspace, canvas];

/** Undefined for 'plain', which is what a hand-in that came from no platform has. */
export const platformNamed = (name: string): Platform | undefined =>
  PLATFORMS.find((platform) => platform.name === name);

const EXTENSIONS =
  /(\.(zip|[cm]?[jt]sx?|json|ipynb|txt|md|pdf|docx?|rtf|html?|png|jpe?g|py|rar|7z|tar|t?gz))+$/i;

export const plainLabel = (top: string, isFolder: boolean): Label => ({
  student: (!isFolder && top.replace(EXTENSIONS, '')) || top,
  name: '',
  file: isFolder ? '' : top,
});

export async function recognise(download: Download): Promise<{ platform: string; labels: Labels }> {
  const found: { platform: string; labels: Labels }[] = [];
  let { tops } = download;
  for (const { name, read } of PLATFORMS) {
    const labels = await read({ ...download, tops });
    if (labels.size > 0) found.push({ platform: name, labels });
    tops = tops.filter((top) => !labels.has(top));
  }
  if (found.length > 1)
    throw new Error(
      `The hand-ins are named as by ${found.map(({ platform }) => platform).join(' and by ')}, whose ids have nothing to do with each other. Grade each download by itself.`,
    );
  return found[0] ?? { platform: 'plain', labels: new Map() };
}
