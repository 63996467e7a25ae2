export { moveToArchive } from './archive.js';
export { loadBesideWriter, sameSnapshotBack, twoSavers } from './save-and-load.js';
export { sharedNotes } from './shared-notes.js';
export { snapshotsTable } from './table.js';
