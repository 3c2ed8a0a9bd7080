// The small tables of a capture, read once and shared by every view.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Settings } from "../route";
import { select } from "./api";
import type { Finding, Report } from "./report";
import type { Times } from "./times";

export interface ViewedFile {
  name: string;
  path: string;
  report: Report | null;
  times: Times | null;
}

export interface Marker {
  id: number;
  parent: number | null;
  name: string;
  first_event: number;
  last_event: number;
}

export interface Pass {
  id: number;
  first_event: number;
  last_event: number;
  draws: number;
  marker: number | null;
}

export interface Resource {
  id: number;
  name: string;
  dimension: string;
  format: string;
  width: number;
  height: number;
  depth: number;
  slices: number;
  mips: number;
  samples: number;
  memory: string;
}

/** A checkpoint, which is the state after its event, or contents, which go in before theirs. */
export interface Copy {
  table: "checkpoint" | "contents";
  id: number;
  event: number;
  pass: number | null;
  resource: number;
  subresource: number;
  kind: string;
  /** 1 if it was taken later than the call that wrote it. */
  deferred: number;
  /** Of a transfer: the last clear, copy or resolve that it holds, and that call's name. */
  writer: number | null;
  call: string | null;
  /** Empty or null for a run of bytes. */
  format: string | null;
  mip: number;
  slice: number;
  plane: number;
  start: number;
  width: number;
  height: number;
  depth: number;
  samples: number;
  size: number;
  blob: string;
  /** Set if it is no stored copy, but asks the server for a resource at a moment. */
  moment?: Settings;
}

/** The first part of a resource that a clear, copy or resolve writes. */
export interface Transfer {
  event: number;
  resource: number;
  start: number | null;
  mip: number;
  slice: number;
  plane: number;
}

/** It holds from `event` on. */
export interface Name {
  resource: number;
  event: number;
  name: string;
}

export interface Gap {
  id: number;
  kind: string;
  event: number | null;
  resource: number | null;
  reason: string;
}

export interface Capture extends ViewedFile {
  file: number;
  /** It has no contents, and only the resources that have checkpoints. */
  outline: boolean;
  meta: Map<string, string>;
  markers: Map<number, Marker>;
  passes: Pass[];
  resources: Map<number, Resource>;
  /** Of those that were renamed, in order. */
  namesOfResource: Map<number, Name[]>;
  /** In the order in which the GPU saw them, as are the lists in the three maps below. */
  copies: Copy[];
  copiesOfResource: Map<number | null, Copy[]>;
  checkpointsOfPass: Map<number | null, Copy[]>;
  checkpointsOfEvent: Map<number | null, Copy[]>;
  transfers: Map<number, Transfer>;
  gaps: Gap[];
  gapsOfEvent: Map<number | null, Gap[]>;
  findings: Map<number, Finding>;
}

export function groupBy<T, Key>(items: T[], key: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

const byId = <T extends { id: number }>(rows: T[]) => new Map(rows.map((row) => [row.id, row]));

const copyColumns = `id, event, resource, subresource, kind, format, mip, slice, plane, start,
  width, height, depth, samples, size, blob`;

const transferWriter = `iif(deferred, (
  SELECT u.event FROM call_uses u
  WHERE u.resource = c.resource AND u.event <= c.event AND writes AND iif(c.format IS NULL,
    u.start < c.start + c.size AND c.start < u.start + u.size,
    mip - first_mip BETWEEN 0 AND mips - 1 AND plane - first_plane BETWEEN 0 AND planes - 1
      AND first_slice < slice + c.start + depth AND slice + c.start < first_slice + slices)
  ORDER BY u.event DESC LIMIT 1), event)`;

/** Whether the whole capture takes long enough to load that its outline should be shown first. */
export async function isLarge(file: number): Promise<boolean> {
  const sql = `SELECT 1 WHERE EXISTS (SELECT 1 FROM event_rows WHERE id > 10000)
    OR EXISTS (SELECT 1 FROM contents LIMIT 1 OFFSET 2000)`;
  return (await select(file, sql)).length > 0;
}

export async function loadCapture(
  file: number,
  viewed: ViewedFile,
  outline = false,
): Promise<Capture> {
  const shown = outline ? "WHERE id IN (SELECT resource FROM checkpoints)" : "";
  const [meta, markers, passes, resources, copies, gaps, names, transfers] = await Promise.all([
    select<{ key: string; value: string }>(file, "SELECT key, value FROM meta"),
    select<Marker>(file, "SELECT * FROM markers ORDER BY id"),
    select<Pass>(file, "SELECT * FROM passes ORDER BY id"),
    select<Resource>(file, `SELECT * FROM resources ${shown} ORDER BY id`),
    select<Copy>(
      file,
      `SELECT 'checkpoint' AS "table", pass, deferred, writer,
         (SELECT call FROM events e WHERE e.id = writer) AS call, ${copyColumns}
       FROM (SELECT *, iif(kind = 'transfer', ${transferWriter}, NULL) AS writer FROM checkpoints c)
       UNION ALL
       SELECT 'contents', NULL, 0, NULL, NULL, ${copyColumns} FROM contents WHERE NOT ${Number(outline)}
       ORDER BY event, "table" DESC, id`,
    ),
    select<Gap>(file, "SELECT * FROM gaps ORDER BY id"),
    select<Name>(
      file,
      `SELECT object AS resource, event, name FROM names
       WHERE object IN (SELECT object FROM names GROUP BY object HAVING count(*) > 1)
       ORDER BY object, event`,
    ),
    select<Transfer>(
      file,
      `SELECT event, resource, start, coalesce(first_mip, 0) AS mip, coalesce(first_slice, 0) AS slice,
              coalesce(first_plane, 0) AS plane, min(rowid)
       FROM call_uses WHERE writes AND kind IN ('clear', 'copy', 'resolve') AND NOT ${Number(outline)}
       GROUP BY event`,
    ),
  ]);
  const checkpoints = copies.filter((copy) => copy.table === "checkpoint");
  return {
    ...viewed,
    file,
    outline,
    meta: new Map(meta.map(({ key, value }) => [key, value])),
    markers: byId(markers),
    passes,
    resources: byId(resources),
    namesOfResource: groupBy(names, (name) => name.resource),
    copies,
    copiesOfResource: groupBy(copies, (copy) => copy.resource),
    checkpointsOfPass: groupBy(checkpoints, (copy) => copy.pass),
    checkpointsOfEvent: groupBy(checkpoints, (copy) => copy.event),
    transfers: new Map(transfers.map((each) => [each.event, each])),
    gaps,
    gapsOfEvent: groupBy(gaps, (gap) => gap.event),
    findings: new Map(viewed.report?.checkpoints.map((each) => [each.checkpoint, each])),
  };
}

export const CaptureContext = createContext<Capture | null>(null);

export function useCapture(): Capture {
  const capture = useContext(CaptureContext);
  if (!capture) throw new Error("no capture is open");
  return capture;
}

export const isVulkan = (capture: Capture) => capture.meta.get("api") === "vulkan";
