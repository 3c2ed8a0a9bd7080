// The tree of markers and events. Only the rows in sight exist in the page.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { select, sqlText } from "../data/api";
import { useCapture, type Capture, type Marker } from "../data/capture";
import { useLoad } from "../data/load";
import { markerPath } from "../data/lookup";
import { ranOnText, worst, type Verdict } from "../data/report";
import { countText } from "../data/text";
import { timeText } from "../data/times";
import { Toggle } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { Empty, Failure } from "../parts/panels";
import { useSize } from "../parts/size";
import { RowTime } from "./row_time";
import { briefArguments, treeRows, type Row, type TreeEvent } from "./rows";

const rowHeight = 22;
/** Browsers cap an element's height. Past this, the scroll bar stands for more than it measures. */
const tallest = 8_000_000;
const argumentsAtOnce = 128;
const searchDelayMs = 120;

interface Props {
  selected?: number;
  onSelect: (event: number) => void;
  onOpen: (event: number) => void;
}

/** Events whose arguments hold the words, or that use a resource or a shader of that name. */
async function searchServer(file: number, words: string): Promise<Set<number>> {
  const holds = (column: string) => `instr(lower(${column}), ${sqlText(words)})`;
  const rows = await select<{ id: number }>(
    file,
    `SELECT id FROM events WHERE ${holds("arguments")} UNION
     SELECT event FROM uses WHERE resource IN (SELECT id FROM resources WHERE ${holds("name")})
     UNION SELECT event FROM draw_rows JOIN pipeline_shaders USING (pipeline)
     WHERE length(${sqlText(words)}) >= 6 AND instr(shader, ${sqlText(words)}) = 1`,
  );
  return new Set(rows.map((row) => row.id));
}

function useArguments(capture: Capture, rows: Row[], first: number) {
  const block = Math.floor(first / argumentsAtOnce);
  return useLoad(async () => {
    const near = rows.slice(
      Math.max(block - 0.25, 0) * argumentsAtOnce,
      (block + 2) * argumentsAtOnce,
    );
    const ids = near.flatMap((row) => row.event?.id ?? []).join();
    const found = await select<{ id: number; arguments: string; names: string }>(
      capture.file,
      `SELECT id, arguments,
        (SELECT json_group_object(a.key, (SELECT name FROM names WHERE object = a.atom
                                          ORDER BY event DESC))
         FROM json_each(arguments) a WHERE a.type = 'integer') AS names
       FROM events WHERE id IN (${ids})`,
    );
    return new Map(found.map((row) => [row.id, briefArguments(capture, row)]));
  }, [capture, rows, block]).latest;
}

/** Where the gaps and the report's findings fall. */
function troubleOf(capture: Capture): { event: number; kind: Verdict | "gap" }[] {
  return [
    ...[...capture.findings.values()]
      .filter((finding) => finding.verdict !== "identical" && finding.verdict !== "allowed")
      .map((finding) => ({ event: finding.event, kind: finding.verdict })),
    ...[...capture.gapsOfEvent.keys()].flatMap((event) =>
      event === null ? [] : [{ event, kind: "gap" as const }],
    ),
  ];
}

export function EventTree({ selected, onSelect, onOpen }: Props) {
  const capture = useCapture();
  const events = useLoad(() => {
    const shown = capture.outline ? "WHERE e.id IN (SELECT first_event FROM passes)" : "";
    return select<TreeEvent>(
      capture.file,
      `SELECT e.id, name AS call, marker,
         kind IN ('shaders', 'transfer', 'pass', 'present', 'work') AS work
       FROM event_rows e JOIN call_names c ON c.id = e.call ${shown} ORDER BY e.id`,
    );
  }, [capture]);
  const whole = !capture.outline && !events.busy ? events.value : undefined;
  const [typed, setTyped] = useState("");
  const [words, setWords] = useState("");
  const [allCalls, setAllCalls] = useState(false);
  const [opened, setOpened] = useState(new Map<number, boolean>());
  const [cursorMarker, setCursorMarker] = useState<Marker>();
  const [scroll, setScroll] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const { height } = useSize(list);
  useKeys({ "/": () => search.current?.select(), e: () => list.current?.focus() });

  useEffect(() => {
    const timer = setTimeout(() => setWords(typed.trim().toLowerCase()), searchDelayMs);
    return () => clearTimeout(timer);
  }, [typed]);
  const found = useLoad(
    () => (words ? searchServer(capture.file, words) : undefined),
    [capture, words],
  );
  const trouble = useMemo(() => troubleOf(capture), [capture]);

  const selectedEvent = useMemo(
    () => events.latest?.find((each) => each.id === selected),
    [events.latest, selected],
  );
  // A call that the tree would hide is listed while it is selected.
  const pinned = selectedEvent && !allCalls && selectedEvent.work === 0 ? selected : undefined;
  const rows = useMemo(() => {
    const holds = (name: string) => name.toLowerCase().includes(words);
    const usual = (event: TreeEvent) =>
      allCalls || event.work === 1 || event.id === pinned || capture.gapsOfEvent.has(event.id);
    const matches = (event: TreeEvent, path: Marker[]) =>
      holds(event.call) ||
      String(event.id) === words ||
      found.value?.has(event.id) ||
      (usual(event) && path.some((marker) => holds(marker.name)));
    const isOpen = (marker: Marker) => opened.get(marker.id) ?? Boolean(words);
    return treeRows(capture, events.latest ?? [], words ? matches : usual, isOpen);
  }, [capture, events.latest, words, found.value, allCalls, opened, pinned]);

  const setOpen = (markers: Marker[], open: boolean) =>
    setOpened((old) =>
      markers.every((marker) => old.get(marker.id) === open)
        ? old
        : new Map([...old, ...markers.map((marker) => [marker.id, open] as const)]),
    );
  useLayoutEffect(() => setOpened(new Map()), [words]);
  useLayoutEffect(() => {
    setCursorMarker(undefined);
    if (selectedEvent) setOpen(markerPath(capture, selectedEvent.marker), true);
  }, [capture, selectedEvent, words]);

  const cursor = useMemo(
    () =>
      rows.findIndex((row) =>
        cursorMarker ? row.marker === cursorMarker : row.event && row.event.id === selected,
      ),
    [rows, cursorMarker, selected],
  );
  const fullHeight = rows.length * rowHeight;
  const stretch = fullHeight > tallest ? (fullHeight - height) / (tallest - height) : 1;
  const cursorRow = rows[cursor]?.event ?? rows[cursor]?.marker;
  const followed = useRef<unknown>();
  useLayoutEffect(() => {
    if (!list.current || height === 0 || followed.current === cursorRow) return;
    followed.current = cursorRow;
    if (!cursorRow) return;
    const top = cursor * rowHeight;
    const shown = list.current.scrollTop * stretch;
    const far = top < shown - 2 * rowHeight || top > shown + height + rowHeight;
    const nearest = Math.min(Math.max(shown, top + rowHeight - height), top);
    list.current.scrollTop = (far ? top - height / 2 : nearest) / stretch;
  }, [cursor, cursorRow, height, stretch]);

  const moveTo = (row?: Row) => {
    setCursorMarker(row?.marker);
    if (row?.event) onSelect(row.event.id);
  };
  const onKeyDown = (key: KeyboardEvent) => {
    const row = rows[cursor];
    const page = Math.floor(height / rowHeight);
    const step = (by: number) => moveTo(rows[Math.min(Math.max(cursor + by, 0), rows.length - 1)]);
    const parent = () =>
      rows.findLast((each, index) => index < cursor && each.depth < (row?.depth ?? 0));
    const actions: Record<string, () => void> = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(page),
      PageUp: () => step(-page),
      Home: () => step(-rows.length),
      End: () => step(rows.length),
      ArrowRight: () => (row?.marker && !row.open ? setOpen([row.marker], true) : step(1)),
      ArrowLeft: () =>
        row?.marker && row.open ? setOpen([row.marker], false) : moveTo(parent() ?? row),
      Enter: () => row && (row.marker ? setOpen([row.marker], !row.open) : onOpen(row.event.id)),
    };
    if (key.altKey || !actions[key.key]) return;
    key.preventDefault();
    actions[key.key]?.();
  };

  const first = Math.min(Math.floor((scroll * stretch) / rowHeight), rows.length);
  const inSight = rows.slice(first, first + Math.ceil(height / rowHeight) + 1);
  const briefs = useArguments(capture, rows, first);
  const marks = (from: number, to: number) => {
    const kinds = trouble
      .filter(({ event }) => from <= event && event <= to)
      .map(({ kind }) => kind);
    const verdict = worst(kinds.filter((kind) => kind !== "gap"));
    return [
      kinds.includes("gap") && <span class="badge gap">gap</span>,
      verdict && <span class={`dot ${verdict}`} title={`Replay: ${verdict}`} />,
    ];
  };

  return (
    <aside class="tree" aria-label="Events">
      <div class="toolbar">
        <input
          ref={search}
          type="search"
          aria-label="Search events"
          placeholder="Search events  ( / )"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => /^(Enter|ArrowDown)$/.test(event.key) && list.current?.focus()}
        />
        <Toggle
          label="All calls"
          title="List calls that only set state, too"
          on={allCalls}
          onChange={setAllCalls}
        />
      </div>
      {(events.error ?? found.error) && <Failure message={events.error ?? found.error ?? ""} />}
      <div
        ref={list}
        class="tree-rows"
        role="tree"
        tabIndex={0}
        aria-activedescendant={`row-${cursor}`}
        onKeyDown={onKeyDown}
        onScroll={(event) => setScroll(event.currentTarget.scrollTop)}
      >
        {rows.length === 0 && whole && !found.busy && <Empty>No event matches.</Empty>}
        <div class="tree-space" style={{ height: Math.min(fullHeight, tallest) }}>
          <div style={{ transform: `translateY(${first * rowHeight - scroll * (stretch - 1)}px)` }}>
            {inSight.map((row, index) => (
              <div
                id={`row-${first + index}`}
                class="tree-row"
                role="treeitem"
                aria-level={row.depth + 1}
                aria-expanded={row.marker && row.open}
                aria-selected={first + index === cursor}
                onClick={() => {
                  moveTo(row);
                  if (row.marker) setOpen([row.marker], !row.open);
                }}
                onDblClick={() => row.event && onOpen(row.event.id)}
              >
                <span class="tree-id">{row.event?.id ?? row.marker?.first_event}</span>
                <span class="tree-twist" style={{ marginLeft: Math.min(row.depth, 12) * 12 }} />
                {row.marker ? (
                  <span class="tree-name marker">{row.marker.name}</span>
                ) : (
                  <span class={row.event.work === 1 ? "tree-name" : "tree-name dim"}>
                    {row.event.call} <span class="dim">{briefs?.get(row.event.id)}</span>
                  </span>
                )}
                {row.marker
                  ? !row.open && marks(row.marker.first_event, row.marker.last_event)
                  : marks(row.event.id, row.event.id)}
                {capture.times && <RowTime times={capture.times} row={row} />}
              </div>
            ))}
          </div>
        </div>
      </div>
      <footer class="status">
        {whole ? countText(whole.length, "event") : "Loading…"} ·{" "}
        {countText(capture.passes.length, "pass", "passes")}
        {capture.times && (
          <span
            title={`Captured on ${ranOnText(capture.times.captured_on)}\nTimed on ${ranOnText(capture.times.replayed_on)}`}
          >
            {` · ${timeText(capture.times.frame.median_us)} on the GPU`}
          </span>
        )}
      </footer>
    </aside>
  );
}
