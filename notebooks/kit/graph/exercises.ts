export * from './retention-exercises.js';
export * from './saver-exercises.js';
