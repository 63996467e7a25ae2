// Moodle. The number is a participant's or a group's, and only the worksheet says which.
//
//   Ada Sample_11_assignsubmission_file/store.ts      or, flat, …_file_store.ts
//   Default group_assignsubmission_file/store.ts      the students who are in no group
import { labelled } from './reader.ts';
import type { Download, Labels } from './reader.ts';

const NAME = /^(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z\d]+(?:_(?<file>.*))?$/;

export const readMoodle = ({ tops }: Download): Labels =>
  labelled(tops, NAME, ({ name = '', id = name, file = '' }) => ({ student: id, name, file }));
