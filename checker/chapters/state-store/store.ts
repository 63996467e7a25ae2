// The learner's StateStore, as the checks see it: the same methods, called through the puppet.
import { basename } from 'node:path';
import { Callback, ensure, Remote, show, Thrown } from '../../index.ts';
import type { Lab, Puppet } from '../../index.ts';
import type { Migration } from './schema.ts';
import type { ShopFile } from './shop-file.ts';
import { ignored, tidied } from '../shared/answers.ts';
import type { Json } from '../shared/json.ts';

export interface StoreOptions {
  busyTimeoutMs?: number;
}

/** The connection that `work` is handed. A query gives the first value of its first row. */
export type Sql = (sql: string, ...params: unknown[]) => Promise<unknown>;
export type Work = (sql: Sql) => Promise<Remote | void>;

export class Store {
  private readonly file: ShopFile;
  private readonly puppet: Puppet;
  private readonly remote: Remote;
  private readonly prefix: string;

  private constructor(file: ShopFile, remote: Remote, name: string) {
    this.file = file;
    this.puppet = file.lab.puppet;
    this.remote = remote;
    this.prefix = `${name}.`;
  }

  /** Calls the constructor, and no more. `name` is what the story calls this store. */
  static async construct(file: ShopFile, options?: StoreOptions, name = 'store'): Promise<Store> {
    file.closeConnection();
    const rest = options ? [options] : [];
    const shown = [basename(file.path).replace(/^\d+-/, ''), ...rest].map(show).join(', ');
    const remote = await file.lab.puppet.construct(
      'StateStore',
      [file.path, ...rest],
      `${name} = new StateStore(${shown})`,
    );
    return new Store(file, remote, name);
  }

  static async open(file: ShopFile, options?: StoreOptions, name?: string): Promise<Store> {
    const store = await Store.construct(file, options, name);
    await store.initialize();
    return store;
  }

  initialize(): Promise<Remote> {
    return this.callAlone('initialize');
  }

  migrate(owner: string, migrations: readonly Migration[] | Remote): Promise<Remote> {
    return this.callAlone('migrate', owner, migrations);
  }

  /** Checks that live inside `work` would pass unseen if it never ran, so this insists that it does. */
  async immediate(work: Work, { isAsync = false } = {}): Promise<Remote> {
    let runs = 0;
    const callback = new Callback(async (db = new Remote({})) => {
      ensure(
        ++runs === 1,
        'immediate() ran work a second time.',
        'Work may have ordered tubs already. Never retry it: let the error out.',
      );
      return work(async (sql, ...params) => (await this.puppet.sql(db, sql, params)).data);
    }, isAsync);
    const returned = await this.call('immediate', callback);
    ensure(
      runs === 1,
      'immediate() returned without having run work.',
      'Call work(this.db), or throw if you cannot.',
    );
    return returned;
  }

  appendEvent(eventId: string, payload: Json | Remote): Promise<Remote> {
    return this.call('appendEvent', eventId, payload);
  }

  recordStock(eventId: string, sku: string, tubs: number): Promise<Remote> {
    this.file.bystanders?.allowRewriting(sku);
    return this.call('recordStock', eventId, sku, tubs);
  }

  readStock(): Promise<Remote> {
    return this.call('readStock');
  }

  close(): Promise<Remote> {
    return this.callAlone('close');
  }

  /** For the calls in which a store may choose its journal mode, or tidy its files. */
  private async callAlone(method: string, ...args: unknown[]): Promise<Remote> {
    this.file.closeConnection();
    return tidied(await this.call(method, ...args), ignored);
  }

  private call(method: string, ...args: unknown[]): Promise<Remote> {
    return this.puppet.call(this.remote, method, args, this.prefix);
  }
}

/** An error for work to throw: `throw await accident(lab)`. */
export async function accident(lab: Lab): Promise<Thrown> {
  return new Thrown(await lab.puppet.makeError('the freezer door fell off'));
}

/** Work that must not be run. */
export function forbidden(when: string): Work {
  return async () => ensure(false, `immediate() ran work ${when}.`);
}
