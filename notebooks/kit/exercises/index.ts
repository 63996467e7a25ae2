export * from './unit-a.js';
export * from './unit-b.js';
export * from './open-and-read.js';
export * from './sale.js';
export * from './ways-out.js';
export * from './safe-settings.js';
export * from './migrations.js';
export * from './late-count.js';
