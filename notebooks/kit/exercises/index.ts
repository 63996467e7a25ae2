export * from './unit-a.js';
export * from './unit-b.js';
