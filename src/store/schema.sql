-- The tables of a .frame file. docs/tables.md describes each column.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Bulk data. A blob is named by the hash of its bytes, and cut into chunks that are each stored once.
CREATE TABLE chunks (id INTEGER PRIMARY KEY, hash BLOB NOT NULL, size INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE blobs (hash TEXT PRIMARY KEY, size INTEGER NOT NULL, chunks BLOB NOT NULL) WITHOUT ROWID;

-- What replay runs, in order.
CREATE TABLE records (id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, data BLOB, blob TEXT REFERENCES blobs);

CREATE TABLE call_names (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE argument_sets (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE event_rows (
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
  memory TEXT NOT NULL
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
  submission INTEGER NOT NULL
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
  start INTEGER NOT NULL
);
CREATE INDEX placements_by_heap ON placements (heap);

CREATE TABLE pipelines (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  state TEXT NOT NULL,
  input_layout TEXT NOT NULL
);
CREATE TABLE pipeline_shaders (
  pipeline INTEGER NOT NULL REFERENCES pipelines,
  stage TEXT NOT NULL,
  shader TEXT NOT NULL REFERENCES shaders,
  PRIMARY KEY (pipeline, stage, shader)
) WITHOUT ROWID;
CREATE INDEX pipeline_shaders_by_shader ON pipeline_shaders (shader);
CREATE TABLE pipeline_exports (
  pipeline INTEGER NOT NULL REFERENCES pipelines,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  imports TEXT NOT NULL,
  PRIMARY KEY (pipeline, name, kind)
) WITHOUT ROWID;

CREATE TABLE draw_states (id INTEGER PRIMARY KEY, topology TEXT, json TEXT NOT NULL);
CREATE TABLE draw_rows (
  event INTEGER PRIMARY KEY REFERENCES event_rows,
  kind TEXT NOT NULL,
  indirect INTEGER NOT NULL,
  pass INTEGER REFERENCES passes,
  pipeline INTEGER REFERENCES pipelines,
  state INTEGER REFERENCES draw_states,
  indexed_draw INTEGER NOT NULL,
  vertices INTEGER,
  instances INTEGER,
  first_vertex INTEGER,
  first_index INTEGER,
  first_instance INTEGER,
  groups_x INTEGER,
  groups_y INTEGER,
  groups_z INTEGER,
  commands INTEGER,
  program TEXT
);
CREATE INDEX draws_by_pass ON draw_rows (pass);
CREATE INDEX draws_by_pipeline ON draw_rows (pipeline);
CREATE VIEW draws AS
  SELECT d.event AS event, c.name AS call, d.kind AS kind, indirect, pass, e.marker AS marker, pipeline,
         indexed_draw, vertices, instances, first_vertex, first_index, first_instance,
         groups_x, groups_y, groups_z, commands, program, s.topology AS topology, s.json AS state
  FROM draw_rows d JOIN event_rows e ON e.id = d.event JOIN call_names c ON c.id = e.call
  LEFT JOIN draw_states s ON s.id = d.state;

CREATE TABLE indirect_commands (
  event INTEGER NOT NULL REFERENCES draw_rows,
  number INTEGER NOT NULL,
  call TEXT NOT NULL,
  vertices INTEGER,
  instances INTEGER,
  first_vertex INTEGER,
  first_index INTEGER,
  first_instance INTEGER,
  groups_x INTEGER,
  groups_y INTEGER,
  groups_z INTEGER,
  sets TEXT NOT NULL,
  PRIMARY KEY (event, number)
) WITHOUT ROWID;

CREATE TABLE shader_records (
  event INTEGER NOT NULL REFERENCES draw_rows,
  command INTEGER,
  kind TEXT NOT NULL,
  number INTEGER NOT NULL,
  export TEXT,
  resource INTEGER REFERENCES resources,
  start INTEGER,
  sets TEXT NOT NULL
);
CREATE INDEX shader_records_by_event ON shader_records (event);

-- A binding is stored once, and so is a set of them. A draw has a few sets.
CREATE TABLE binding_rows (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  stage TEXT,
  slot INTEGER,
  space INTEGER,
  slots INTEGER,
  name TEXT,
  resource INTEGER REFERENCES resources,
  writes INTEGER NOT NULL,
  format TEXT,
  start INTEGER,
  size INTEGER,
  stride INTEGER,
  first_mip INTEGER,
  mips INTEGER,
  first_slice INTEGER,
  slices INTEGER,
  detail TEXT
);
CREATE INDEX bindings_by_resource ON binding_rows (resource);
-- One buffer often holds the constants of every draw, and a search for its writers skips those.
CREATE INDEX writing_bindings_by_resource ON binding_rows (resource) WHERE writes;
CREATE TABLE binding_sets (
  id INTEGER NOT NULL,
  binding INTEGER NOT NULL REFERENCES binding_rows,
  PRIMARY KEY (id, binding)
) WITHOUT ROWID;
CREATE INDEX binding_sets_by_binding ON binding_sets (binding);
CREATE TABLE draw_sets (
  event INTEGER NOT NULL REFERENCES draw_rows,
  possible INTEGER NOT NULL,
  binding_set INTEGER NOT NULL,
  PRIMARY KEY (event, possible, binding_set)
) WITHOUT ROWID;
CREATE INDEX draw_sets_by_set ON draw_sets (binding_set);
CREATE VIEW bindings AS
  SELECT event, kind, stage, slot, space, slots, name, resource, writes, format, start, size, stride,
         first_mip, mips, first_slice, slices, detail
  FROM draw_sets d JOIN binding_sets s ON s.id = d.binding_set JOIN binding_rows b ON b.id = s.binding
  WHERE possible = 0;

CREATE TABLE call_uses (
  event INTEGER NOT NULL REFERENCES event_rows,
  resource INTEGER NOT NULL REFERENCES resources,
  kind TEXT NOT NULL,
  writes INTEGER NOT NULL,
  start INTEGER,
  size INTEGER,
  first_mip INTEGER,
  mips INTEGER,
  first_slice INTEGER,
  slices INTEGER
);
CREATE INDEX call_uses_by_event ON call_uses (event);
CREATE INDEX call_uses_by_resource ON call_uses (resource, event);
CREATE VIEW uses AS
  SELECT event, resource, kind, writes, start, size, first_mip, mips, first_slice, slices FROM call_uses
  UNION ALL
  SELECT event, resource, kind, writes, start, size, first_mip, mips, first_slice, slices
  FROM draw_sets d JOIN binding_sets s ON s.id = d.binding_set JOIN binding_rows b ON b.id = s.binding
  WHERE possible = 0 AND resource IS NOT NULL;
CREATE VIEW possible_uses AS
  SELECT event, resource, kind, writes, start, size, first_mip, mips, first_slice, slices
  FROM draw_sets d JOIN binding_sets s ON s.id = d.binding_set JOIN binding_rows b ON b.id = s.binding
  WHERE possible = 1;

CREATE TABLE buffer_copies (
  event INTEGER PRIMARY KEY REFERENCES event_rows,
  source INTEGER NOT NULL REFERENCES resources,
  source_start INTEGER NOT NULL,
  destination INTEGER NOT NULL REFERENCES resources,
  destination_start INTEGER NOT NULL,
  size INTEGER NOT NULL
);

CREATE TABLE barriers (
  event INTEGER NOT NULL REFERENCES event_rows,
  resource INTEGER NOT NULL REFERENCES resources,
  kind TEXT NOT NULL,
  subresource INTEGER,
  state_before TEXT,
  state_after TEXT
);
CREATE INDEX barriers_by_resource ON barriers (resource, event);
