export * from './unit-a.js';
export * from './unit-b.js';
export * from './sale.js';
export * from './late-count.js';
