-- The lockdb database, format 1. The build embeds this file; docs/format.md describes the bytes.
-- Tables whose names do not begin with lockdb_ are the user's, and are left alone.

PRAGMA application_id = 1280262987; -- "LOCK"
PRAGMA user_version = 1;            -- the format version

-- One row a set. Rows are appended and found through the index on id: a table ordered by the hash
-- itself would scatter every batch over the whole file. The key of a removed set may be given to
-- another, so refer to a set by its id.
CREATE TABLE lockdb_sets (
    key          INTEGER PRIMARY KEY,
    id           TEXT    NOT NULL UNIQUE, -- the first 8 bytes of the set's SHA-256, in hex
    digest_tail  BLOB    NOT NULL,        -- the other 24, to tell sets with one id apart
    wheels       INTEGER NOT NULL,
    slots        INTEGER NOT NULL,
    start        INTEGER NOT NULL,        -- its digits as a number in base slots
    deadends     INTEGER NOT NULL,        -- how many
    reachable    INTEGER NOT NULL,        -- how many, a live start included
    max_distance INTEGER NOT NULL,        -- -1 if nothing is reachable
    bytes        INTEGER NOT NULL,        -- the total length of its blocks
    checksum     INTEGER NOT NULL         -- CRC-32 of id to bytes
);

-- The distance tables, in compressed blocks of 10,000 entries. They hold the deadends too.
CREATE TABLE lockdb_blocks (
    key  INTEGER PRIMARY KEY, -- 10000 * the set's key + the block's number
    data BLOB NOT NULL        -- an encoding tag, the entries, a CRC-32
);

-- A third table, lockdb_names, is made when the first name is given.
