-- The tables about draws: pipelines, bindings and uses. docs/tables.md describes each column.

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
  program TEXT,
  root_signature INTEGER
);
CREATE INDEX draws_by_pass ON draw_rows (pass);
CREATE INDEX draws_by_pipeline ON draw_rows (pipeline);
CREATE VIEW draws AS
  SELECT d.event AS event, c.name AS call, d.kind AS kind, indirect, pass, e.marker AS marker, pipeline,
         indexed_draw, vertices, instances, first_vertex, first_index, first_instance,
         groups_x, groups_y, groups_z, commands, program, s.topology AS topology, s.json AS state,
         root_signature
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
  detail TEXT,
  first_plane INTEGER,
  planes INTEGER,
  status TEXT,
  view TEXT,
  parameter INTEGER,
  descriptor_heap INTEGER,
  descriptor INTEGER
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
         first_mip, mips, first_slice, slices, detail, first_plane, planes, status, view,
         parameter, descriptor_heap, descriptor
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
  slices INTEGER,
  first_plane INTEGER,
  planes INTEGER,
  format TEXT
);
CREATE INDEX call_uses_by_event ON call_uses (event);
CREATE INDEX call_uses_by_resource ON call_uses (resource, event);
CREATE VIEW uses AS
  SELECT event, resource, kind, writes, start, size, first_mip, mips, first_slice, slices,
         first_plane, planes
  FROM call_uses
  UNION ALL
  SELECT event, resource, kind, writes, start, size, first_mip, mips, first_slice, slices,
         first_plane, planes
  FROM draw_sets d JOIN binding_sets s ON s.id = d.binding_set JOIN binding_rows b ON b.id = s.binding
  WHERE possible = 0 AND resource IS NOT NULL;
CREATE VIEW possible_uses AS
  SELECT event, resource, kind, writes, start, size, first_mip, mips, first_slice, slices,
         first_plane, planes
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

-- The texels that a clear, a copy or a resolve writes. One that has no row may write all of them.
CREATE TABLE written_rects (
  event INTEGER NOT NULL REFERENCES event_rows,
  x INTEGER NOT NULL,
  y INTEGER NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL
);
CREATE INDEX written_rects_by_event ON written_rects (event);

CREATE TABLE root_signatures (id INTEGER PRIMARY KEY, layout TEXT NOT NULL);

CREATE TABLE descriptor_heaps (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, slots INTEGER NOT NULL);

CREATE TABLE descriptor_views (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  resource INTEGER REFERENCES resources,
  format TEXT,
  start INTEGER,
  size INTEGER,
  stride INTEGER,
  first_mip INTEGER,
  mips INTEGER,
  first_slice INTEGER,
  slices INTEGER,
  detail TEXT,
  status TEXT NOT NULL,
  view TEXT
);

CREATE TABLE descriptor_rows (
  heap INTEGER NOT NULL REFERENCES descriptor_heaps,
  slot INTEGER NOT NULL,
  event INTEGER NOT NULL,
  content INTEGER NOT NULL REFERENCES descriptor_views,
  PRIMARY KEY (heap, slot, event)
) WITHOUT ROWID;

CREATE VIEW descriptors AS
  SELECT heap, slot, event, kind, resource, format, start, size, stride, first_mip, mips,
         first_slice, slices, detail, status, view
  FROM descriptor_rows JOIN descriptor_views v ON v.id = content;

-- What an address or a handle among the arguments stands for, from that event on.
CREATE TABLE run_values (
  value INTEGER NOT NULL,
  event INTEGER NOT NULL,
  object INTEGER,
  place INTEGER,
  PRIMARY KEY (value, event)
) WITHOUT ROWID;
