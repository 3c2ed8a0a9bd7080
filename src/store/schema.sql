-- The tables of a .frame file. docs/tables.md describes each column.
--
-- The text of these statements and of those in draw_schema.sql is the version of the tables. In a
-- file that has any other text they are derived again, but for `chunks`, `blobs` and `records`.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Bulk data. A blob is named by the hash of its bytes, and cut into chunks that are each stored once.
CREATE TABLE chunks (id INTEGER PRIMARY KEY, hash BLOB NOT NULL, size INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE blobs (hash TEXT PRIMARY KEY, size INTEGER NOT NULL, chunks BLOB NOT NULL) WITHOUT ROWID;

-- What replay runs, in order.
CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,
  data BLOB,
  blob TEXT REFERENCES blobs,
  checksum INTEGER
);

CREATE TABLE call_names (id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL);
CREATE TABLE argument_sets (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE event_rows (
  -- Revision 2. Raise it when sealing comes to fill any table otherwise, and no statement changes.
  id INTEGER PRIMARY KEY,
  call INTEGER NOT NULL REFERENCES call_names,
  arguments INTEGER NOT NULL REFERENCES argument_sets,
  submission INTEGER REFERENCES submissions,
  marker INTEGER REFERENCES markers
);
CREATE VIEW events AS
  SELECT e.id AS id, c.name AS call, a.json AS arguments, e.submission AS submission, e.marker AS marker
  FROM event_rows e JOIN call_names c ON c.id = e.call JOIN argument_sets a ON a.id = e.arguments;

CREATE TABLE frames (id INTEGER PRIMARY KEY, first_event INTEGER NOT NULL, last_event INTEGER NOT NULL);

CREATE TABLE submissions (
  id INTEGER PRIMARY KEY,
  queue INTEGER NOT NULL,
  queue_type TEXT NOT NULL,
  lists INTEGER NOT NULL,
  first_event INTEGER NOT NULL,
  last_event INTEGER NOT NULL
);

CREATE TABLE markers (
  id INTEGER PRIMARY KEY,
  parent INTEGER REFERENCES markers,
  name TEXT NOT NULL,
  first_event INTEGER NOT NULL,
  last_event INTEGER NOT NULL
);

CREATE TABLE passes (
  id INTEGER PRIMARY KEY,
  first_event INTEGER NOT NULL,
  last_event INTEGER NOT NULL,
  draws INTEGER NOT NULL,
  marker INTEGER REFERENCES markers
);

CREATE TABLE names (
  object INTEGER NOT NULL,
  event INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (object, event)
) WITHOUT ROWID;

CREATE TABLE resources (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  dimension TEXT NOT NULL,
  format TEXT NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  slices INTEGER NOT NULL,
  mips INTEGER NOT NULL,
  samples INTEGER NOT NULL,
  memory TEXT NOT NULL,
  byte_size INTEGER
);

-- The hash also names the blob that holds the bytecode, unless `blob` was changed to try another.
CREATE TABLE shaders (
  hash TEXT PRIMARY KEY,
  stage TEXT NOT NULL,
  size INTEGER NOT NULL,
  order_dependent INTEGER NOT NULL,
  blob TEXT NOT NULL REFERENCES blobs,
  reflection TEXT,
  disassembly_error TEXT,
  disassembly TEXT
);

CREATE TABLE checkpoints (
  id INTEGER PRIMARY KEY,
  event INTEGER NOT NULL,
  resource INTEGER NOT NULL REFERENCES resources,
  subresource INTEGER NOT NULL,
  kind TEXT NOT NULL,
  pass INTEGER REFERENCES passes,
  inferred INTEGER NOT NULL,
  order_dependent INTEGER NOT NULL,
  format TEXT,
  mip INTEGER NOT NULL,
  slice INTEGER NOT NULL,
  plane INTEGER NOT NULL,
  start INTEGER NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  samples INTEGER NOT NULL,
  size INTEGER NOT NULL,
  blob TEXT NOT NULL REFERENCES blobs,
  deferred INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX checkpoints_by_event ON checkpoints (event);
CREATE INDEX checkpoints_by_resource ON checkpoints (resource, subresource);

-- What a call can write, and was seen to leave as it was.
CREATE TABLE unchanged (
  event INTEGER NOT NULL,
  resource INTEGER NOT NULL REFERENCES resources,
  mip INTEGER NOT NULL,
  slice INTEGER NOT NULL,
  plane INTEGER NOT NULL,
  start INTEGER NOT NULL,
  count INTEGER NOT NULL
);
CREATE INDEX unchanged_by_resource ON unchanged (resource, event);

-- Bytes that replay puts into a resource instead of computing them.
CREATE TABLE contents (
  id INTEGER PRIMARY KEY,
  event INTEGER NOT NULL,
  resource INTEGER NOT NULL REFERENCES resources,
  subresource INTEGER NOT NULL,
  kind TEXT NOT NULL,
  format TEXT,
  mip INTEGER NOT NULL,
  slice INTEGER NOT NULL,
  plane INTEGER NOT NULL,
  start INTEGER NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  samples INTEGER NOT NULL,
  size INTEGER NOT NULL,
  blob TEXT NOT NULL REFERENCES blobs
);
CREATE INDEX contents_by_resource ON contents (resource, subresource);

CREATE TABLE gaps (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  event INTEGER,
  resource INTEGER,
  reason TEXT NOT NULL
);

CREATE TABLE snapshots (
  id INTEGER PRIMARY KEY,
  event INTEGER NOT NULL REFERENCES event_rows,
  shader TEXT NOT NULL REFERENCES shaders,
  frame INTEGER NOT NULL,
  submission INTEGER NOT NULL,
  nanoseconds INTEGER
);

CREATE TABLE stalls (
  queue INTEGER NOT NULL,
  cause TEXT NOT NULL,
  last_finished INTEGER REFERENCES event_rows,
  first_unfinished INTEGER REFERENCES event_rows,
  detail TEXT NOT NULL
);

CREATE TABLE placements (
  resource INTEGER PRIMARY KEY REFERENCES resources,
  heap INTEGER NOT NULL,
  start INTEGER NOT NULL,
  size INTEGER NOT NULL
);
CREATE INDEX placements_by_heap ON placements (heap, start);
CREATE INDEX placements_by_size ON placements (heap, size);

CREATE TABLE messages (
  event INTEGER NOT NULL REFERENCES event_rows,
  severity TEXT NOT NULL,
  number INTEGER NOT NULL,
  text TEXT NOT NULL
);
