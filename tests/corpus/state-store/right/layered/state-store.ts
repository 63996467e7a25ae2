// Style: a chain of subclasses, one file each, with an error class for each refusal.
// A duplicate count and an up-to-date migrate end in ROLLBACK, since they have nothing to keep.
import { EventLog, type Outcome } from './event-log.js';
import type { Migration } from './versioned.js';

interface StockRow {
  sku: string;
  tubs: number;
}

const SHOP: readonly Migration[] = [
  {
    from: 0,
    sql: `
      CREATE TABLE events (event_id TEXT PRIMARY KEY NOT NULL, payload TEXT NOT NULL) STRICT;
      CREATE TRIGGER log_guard_update BEFORE UPDATE ON events
        WHEN NEW.event_id IS NOT OLD.event_id OR NEW.payload IS NOT OLD.payload
        BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
      CREATE TRIGGER log_guard_delete BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
      CREATE TRIGGER log_guard_insert BEFORE INSERT ON events
        WHEN (SELECT payload FROM events WHERE event_id = NEW.event_id) IS NOT NULL
        BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
      CREATE TABLE stock (sku TEXT PRIMARY KEY NOT NULL, stock_tubs INTEGER NOT NULL CHECK (sign(stock_tubs) <> -1)) STRICT;`,
  },
  { from: 1, sql: 'ALTER TABLE stock ADD COLUMN reorder_level INTEGER NOT NULL DEFAULT 0' },
];

export class StateStore extends EventLog {
  initialize(): void {
    this.migrate('shop', SHOP);
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.transact(
      () => {
        const outcome = this.appendEvent(eventId, { sku, tubs });
        if (outcome === 'appended') this.setCount(sku, tubs);
        return outcome;
      },
      (outcome) => outcome === 'appended',
    );
  }

  readStock(): StockRow[] {
    return this.db
      .prepare<[], StockRow>('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku')
      .all();
  }

  private setCount(sku: string, tubs: number): void {
    this.db
      .prepare('INSERT INTO stock (sku, stock_tubs) VALUES (?, 0) ON CONFLICT (sku) DO NOTHING')
      .run(sku);
    this.db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku = ?').run(tubs, sku);
  }
}
