-- Every statement the store runs. A line that starts with "-- name:" opens a section.

-- name: configure
PRAGMA foreign_keys = ON;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = 3;

-- name: begin
BEGIN IMMEDIATE TRANSACTION;

-- name: commit
END TRANSACTION;

-- name: rollback
ROLLBACK TRANSACTION;

-- name: create-versions
CREATE TABLE IF NOT EXISTS main.schema_version (
    version INT  NOT NULL,
    owner   TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- name: get-version
SELECT version FROM main.schema_version WHERE owner = :owner;

-- name: set-version
INSERT INTO main.schema_version (owner, version) VALUES (:owner, :version)
    ON CONFLICT (owner) DO UPDATE SET version = excluded.version;

-- name: shop-from-0
CREATE TABLE main.stock (
    stock_tubs INT  NOT NULL CHECK (stock_tubs BETWEEN 0 AND 9223372036854775807),
    sku        TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE main.events (
    event_id TEXT PRIMARY KEY,
    payload  TEXT NOT NULL
) STRICT;

CREATE TRIGGER main.append_only_1 BEFORE INSERT ON events
BEGIN
    SELECT RAISE(ABORT, 'E_APPEND_ONLY') WHERE EXISTS (SELECT 1 FROM events WHERE event_id = NEW.event_id);
END;

CREATE TRIGGER main.append_only_2 BEFORE UPDATE ON events
BEGIN
    SELECT RAISE(IGNORE);
END;

CREATE TRIGGER main.append_only_3 BEFORE DELETE ON events
BEGIN
    SELECT RAISE(FAIL, 'E_APPEND_ONLY');
END;

-- name: shop-from-1
ALTER TABLE main.stock ADD COLUMN reorder_level INT NOT NULL DEFAULT 0;
CREATE INDEX main.stock_by_reorder_level ON stock (reorder_level, stock_tubs);

-- name: get-event
SELECT payload FROM main.events WHERE event_id = :eventId;

-- name: add-event
INSERT INTO main.events (event_id, payload) VALUES (:eventId, :payload);

-- name: set-count
INSERT INTO main.stock (sku, stock_tubs) VALUES (:sku, :tubs)
    ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs
    WHERE stock_tubs IS NOT excluded.stock_tubs;

-- name: list-stock
SELECT sku, stock_tubs AS tubs FROM main.stock ORDER BY sku;
