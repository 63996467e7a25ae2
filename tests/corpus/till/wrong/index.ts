// Every wrong till. Each is the base till with one defect.
import type { WrongStore } from '../../edits.ts';
import { BASICS } from './basics.ts';
import { IDS } from './ids.ts';
import { TUBS_AND_MONEY } from './tubs-and-money.ts';
import { FIGURES } from './figures.ts';
import { SUBTLE } from './subtle.ts';
import { UPGRADE } from './upgrade.ts';
import { INTERRUPTION } from './interruption.ts';

export const WRONG_TILLS: WrongStore[] = [
  ...BASICS,
  ...IDS,
  ...TUBS_AND_MONEY,
  ...FIGURES,
  ...UPGRADE,
  ...INTERRUPTION,
  ...SUBTLE,
];
