export { carryClaims } from './claims.js';
export { quickLookUp } from './look-up.js';
export { leaving } from './leaving.js';
export { ownTables } from './parties.js';
export { sharedTips } from './tips.js';
export { saturdayView, wagesView } from './views.js';
