// How each platform names the things at the top of its download.

export type Platform = 'Canvas' | 'Moodle' | 'Blackboard' | 'plain';

/** What a top-level name says. `file` is what the student called it, or '' for their folder. */
export interface Label {
  student: string;
  name: string;
  file: string;
  isLate?: boolean;
  /** Only the files of a student's greatest attempt are graded. */
  attempt?: string;
  order?: number;
  isReceipt?: boolean;
}

const CANVAS_FILE = String.raw`_(?:(?<order>\d+)_(?<file>.+)|(?<page>(?:text|link)\.html))$`;
const CANVAS = [
  new RegExp(String.raw`^(?<late>LATE_)?(?<name>anon)_(?<student>[A-Za-z\d]+)${CANVAS_FILE}`),
  new RegExp(String.raw`^(?<name>.+?)(?<late>_LATE|_late)?_(?<student>\d+)${CANVAS_FILE}`),
];
const MOODLE = /^(?<name>.*?)_(?<student>\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$/;
const BLACKBOARD = /^(?<student>.+?)_attempt_(?<attempt>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)$/;
const EXTENSIONS =
  /(\.(zip|[cm]?[jt]sx?|json|ipynb|txt|md|pdf|docx?|rtf|html?|png|jpe?g|py|rar|7z|tar|t?gz))+$/i;

export const READERS: Record<Platform, (top: string, isFolder: boolean) => Label | undefined> = {
  Moodle(top) {
    const found = MOODLE.exec(top)?.groups;
    return (
      found && { student: found.student ?? '', name: found.name ?? '', file: found.file ?? '' }
    );
  },
  Blackboard(top) {
    const found = BLACKBOARD.exec(top)?.groups;
    const { student = '', attempt, file } = found ?? {};
    return found && { student, name: '', attempt, file: file ?? 'receipt.txt', isReceipt: !file };
  },
  Canvas(top) {
    const found = CANVAS.map((pattern) => pattern.exec(top)?.groups).find(Boolean);
    const { student = '', name = '', file, page = '', late, order } = found ?? {};
    return (
      found && {
        student,
        name,
        file: file ?? page,
        isLate: Boolean(late),
        order: Number(order ?? 0),
      }
    );
  },
  plain(top, isFolder) {
    return {
      student: (!isFolder && top.replace(EXTENSIONS, '')) || top,
      name: '',
      file: isFolder ? '' : top,
    };
  },
};

/** The platform that most of these names come from. */
export function recognise(tops: string[]): Platform {
  const platforms: Platform[] = ['Moodle', 'Blackboard', 'Canvas'];
  return (
    platforms.find(
      (platform) => 2 * tops.filter((top) => READERS[platform](top, false)).length > tops.length,
    ) ?? 'plain'
  );
}
