// Moodle. The number is a participant's or a group's, and only the worksheet says which.
//
//   Ada Sample_11_assignsubmission_file/store.ts      or, flat, …_file_store.ts
//   Default group_assignsubmission_file/store.ts      the students who are in no group
import { labelled } from './platform.ts';
import type { Platform } from './platform.ts';

const NAME = /^(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z\d]+(?:_(?<file>.*))?$/;

export const moodle: Platform = {
  name: 'Moodle',
  read: ({ tops }) =>
    labelled(tops, NAME, ({ name = '', id, file = '' }) => ({
      student: id ?? name,
      name,
      file,
      // Moodle takes whatever follows the first "_" for the number.
      returnAs: id && `${name.replaceAll('_', ' ')}_${id}_assignsubmission_file/feedback.html`,
    })),
  namesGroups: true,
};
