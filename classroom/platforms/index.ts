// Finds the platform that a download came from. A name that fits no platform is a plain name.
import { readBlackboard } from './blackboard.ts';
import { readBrightspace } from './brightspace.ts';
import { readCanvas } from './canvas.ts';
import { readGradescope } from './gradescope.ts';
import { readMoodle } from './moodle.ts';
import type { Download, Label, Labels, Platform, Reader } from './reader.ts';

/** Canvas is last, because its names are the easiest to match by chance. */
const READERS: [Platform, Reader][] = [
  ['Gradescope', readGradescope],
  ['Moodle', readMoodle],
  ['Blackboard', readBlackboard],
  ['Brightspace', readBrightspace],
  ['Canvas', readCanvas],
];
const EXTENSIONS =
  /(\.(zip|[cm]?[jt]sx?|json|ipynb|txt|md|pdf|docx?|rtf|html?|png|jpe?g|py|rar|7z|tar|t?gz))+$/i;

export const plainLabel = (top: string, isFolder: boolean): Label => ({
  student: (!isFolder && top.replace(EXTENSIONS, '')) || top,
  name: '',
  file: isFolder ? '' : top,
});

export async function recognise(
  download: Download,
): Promise<{ platform: Platform; labels: Labels }> {
  const found: { platform: Platform; labels: Labels }[] = [];
  let { tops } = download;
  for (const [platform, read] of READERS) {
    const labels = await read({ ...download, tops });
    if (labels.size > 0) found.push({ platform, labels });
    tops = tops.filter((top) => !labels.has(top));
  }
  if (found.length > 1)
    throw new Error(
      `The hand-ins are named as by ${found.map(({ platform }) => platform).join(' and by ')}, whose ids have nothing to do with each other. Grade each download by itself.`,
    );
  return found[0] ?? { platform: 'plain', labels: new Map() };
}
