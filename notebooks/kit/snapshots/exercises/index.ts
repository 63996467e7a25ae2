export { moveToArchive } from './archive.js';
export { loadBesideWriter, twoSavers } from './boundaries.js';
export { studyOnce } from './study-once.js';
