import { Bank as TornBank } from './torn.ts';

export class Bank extends TornBank {
  transfer(from, to, pence) {
    this.db.transaction(() => super.transfer(from, to, pence)).immediate();
  }
}
