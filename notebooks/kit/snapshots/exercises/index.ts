export { moveToArchive } from './archive.js';
export { noCopies } from './no-copies.js';
export { loadBesideWriter, sameSnapshotBack, twoSavers } from './save-and-load.js';
export { sharedNotes } from './shared-notes.js';
export { snapshotsTable } from './table.js';
