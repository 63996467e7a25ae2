export { saverFromSettings } from './choosing.js';
export { noLostFavourite } from './favourites.js';
export { trimmedThread } from './trimming.js';
export { whoIsWaiting } from './waiting.js';
