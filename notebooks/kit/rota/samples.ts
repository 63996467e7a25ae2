// Lucy's staff, and the week that they worked.
import { newFile } from '../scratch.js';

const ROTA = `
  CREATE TABLE staff (
    name TEXT PRIMARY KEY,
    phone TEXT NOT NULL UNIQUE,
    pence_per_hour INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE duties (
    day TEXT,
    name TEXT REFERENCES staff,
    hours INTEGER NOT NULL CHECK (hours > 0),
    PRIMARY KEY (day, name)
  ) STRICT;
  INSERT INTO staff VALUES ('Ann', '0101', 1200), ('Bo', '0102', 1100), ('Zoe', '0103', 1000);
  INSERT INTO duties VALUES ('Fri', 'Ann', 6), ('Sat', 'Ann', 4), ('Sat', 'Zoe', 5), ('Sun', 'Ann', 3);
`;

const MONEY = `
  CREATE TABLE tips (day TEXT NOT NULL, pence INTEGER NOT NULL CHECK (pence > 0)) STRICT;
  CREATE TABLE advances (name TEXT NOT NULL REFERENCES staff, pence INTEGER NOT NULL) STRICT;
  INSERT INTO tips VALUES ('Fri', 300), ('Sat', 200), ('Sat', 200), ('Sat', 150);
  INSERT INTO advances VALUES ('Zoe', 500);
`;

/** The path of a new file with the staff and their duties, in which `sql` has then been run. */
export const lucysRota = (sql = ''): string => newFile(ROTA + sql);

/** The same, with tips and advances too. */
export const lucysPayroll = (sql = ''): string => lucysRota(MONEY + sql);
