// Your Bank. The rules are in the contract.

export class Bank {
  constructor(_path: string) {
    throw new Error('Not built yet: the constructor');
  }

  transfer(_from: string, _to: string, _pence: number): number {
    throw new Error('Not built yet: transfer()');
  }
}
