// The page: a bar of views, the event tree, and the view that the address names.
import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { askJson } from "./data/api";
import {
  CaptureContext,
  isLarge,
  loadCapture,
  useCapture,
  type Capture,
  type ViewedFile,
} from "./data/capture";
import { useLoad } from "./data/load";
import { copyOfRoute, imageAfter } from "./data/lookup";
import { loadChecks } from "./data/checks";
import { SessionContext, type RuntimeStatus } from "./data/runtime";
import { DebugView } from "./debug/debug_view";
import { WhyView } from "./debug/why_view";
import { EventView } from "./draw/event_view";
import { GraphView } from "./graph/graph_view";
import { imageOfRoute, ImageView, switchImage } from "./image/image_view";
import { Menu } from "./parts/controls";
import { KeyHelp } from "./parts/key_help";
import { useKeys } from "./parts/keys";
import { Await, Failure } from "./parts/panels";
import { RuntimeWork } from "./parts/runtime";
import { go, linkTo, linkWith, presentRoute, replace, useRoute, type Route } from "./route";
import { toggleTheme } from "./theme";
import { EventTree } from "./tree/event_tree";
import { BufferView } from "./views/buffer_view";
import { CompareView } from "./views/compare_view";
import { FindingsView } from "./views/findings_view";
import { HeapsView } from "./views/heaps_view";
import { ResourcesView } from "./views/resources_view";
import { ShadersView } from "./views/shaders_view";
import { SqlView } from "./views/sql_view";
import { TimesView } from "./views/times_view";

interface ViewProps {
  route: Route;
  files: ViewedFile[];
  open: (file: number) => Promise<Capture>;
}

const views = new Map<string, (props: ViewProps) => ComponentChildren>([
  ["image", ImageView],
  ["event", EventView],
  ["resources", ResourcesView],
  ["buffer", BufferView],
  ["shaders", ShadersView],
  ["graph", GraphView],
  ["findings", FindingsView],
  ["compare", CompareView],
  ["sql", SqlView],
  ["heaps", HeapsView],
  ["times", TimesView],
  ["debug", DebugView],
  ["why", WhyView],
]);

const allTabs = Object.entries({
  image: "Frame",
  event: "Event",
  resources: "Resources",
  shaders: "Shaders",
  graph: "Graph",
  findings: "Findings",
  compare: "Compare",
  sql: "SQL",
  heaps: "Heaps",
  times: "Times",
});

// It outlasts a visit to the other file of the pair.
let lastComparison: Route | undefined;

/** Keeps the rest of the page alive when a damaged capture breaks a view. */
function Guard({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary() as [Error | undefined, unknown];
  return error ? <Failure message={`this cannot be shown: ${error.message}`} /> : <>{children}</>;
}

function Workspace(props: ViewProps) {
  const { route, files } = props;
  const capture = useCapture();
  const copy = copyOfRoute(capture, route);
  const selected = route.number("event") ?? route.number("after") ?? copy?.writer ?? copy?.event;
  const tab = route.view === "buffer" ? "resources" : route.view;

  // A view comes back as it was left, unless another event has been chosen since.
  const left = useRef(new Map<string, { route: Route; selected?: number }>());
  left.current.set(route.view, { route, selected });
  if (route.view === "compare") lastComparison = route;
  const tabs = allTabs.filter(([view]) => view !== "times" || capture.times);
  const tabLink = (view: string) => {
    const pair = [lastComparison?.number("file") ?? 0, lastComparison?.number("other")];
    if (view === "compare" && lastComparison && pair.includes(capture.file))
      return linkTo(view, { file: null, ...lastComparison.settings });
    const old = left.current.get(view);
    const stale =
      (view === "image" || view === "event") &&
      selected !== undefined &&
      selected !== old?.selected;
    return linkTo(
      view,
      stale
        ? {
            event: selected,
            command: route.text("command"),
            tab: old?.route.text("tab"),
            overlay: old?.route.text("overlay"),
          }
        : old?.route.settings,
    );
  };
  useKeys({
    t: toggleTheme,
    ...Object.fromEntries(tabs.map(([view], index) => [index + 1, () => go(tabLink(view))])),
  });
  useEffect(() => void (document.title = `${capture.name} · Frameproof`), [capture]);

  // A link that is followed may take the focus away with it.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [route]);
  const checks = useLoad(
    () => (capture.outline ? undefined : loadChecks(capture.file)),
    [capture],
  ).value;
  const eventLink = (event: number) =>
    linkTo("event", { event, tab: left.current.get("event")?.route.text("tab") });
  const onSelect = (event: number) => {
    if (route.view !== "image") return (route.view === "event" ? replace : go)(eventLink(event));
    const shown = imageOfRoute(capture, route);
    const next = imageAfter(capture, event, route.number("resource") ?? shown?.resource);
    if (next) replace(switchImage(shown, next, event));
    else
      replace(
        capture.transfers.has(event)
          ? linkTo("image", { event })
          : linkWith({ event, after: null, command: null }),
      );
  };

  const View = views.get(route.view);
  const { gaps, report } = capture;
  const { differs = 0, unexplained = 0, missing = 0, uncompared = [] } = report ?? {};
  const findings =
    gaps.length +
    differs +
    unexplained +
    missing +
    uncompared.length +
    (checks?.certain ?? 0) +
    (checks?.possible ?? 0);
  return (
    <>
      <header class="bar">
        <div class="brand">
          <b>Frameproof</b>
          {files.length > 1 ? (
            <Menu
              label="Capture"
              value={capture.file}
              options={files.map(({ name }, index) => [index, name])}
              onChange={(file) => go(linkTo(tab, { file }))}
            />
          ) : (
            <span class="dim" title={capture.path}>
              {capture.name}
            </span>
          )}
        </div>
        <nav class="tabs" aria-label="Views">
          {tabs.map(([view, title]) => (
            <a href={tabLink(view)} aria-current={view === tab}>
              {title}
              {view === "findings" && findings > 0 && <span class="badge gap">{findings}</span>}
            </a>
          ))}
        </nav>
        <span class="gap-filler" /> <RuntimeWork />
        <KeyHelp />
        <button class="quiet" onClick={toggleTheme}>
          Theme
        </button>
      </header>
      <div class="columns">
        <Guard>
          <EventTree
            selected={selected}
            onSelect={onSelect}
            onOpen={(event) => go(eventLink(event))}
          />
        </Guard>
        <main class="pane" ref={main} tabIndex={-1}>
          <Guard key={route.view}>
            {View ? (
              <View {...props} />
            ) : (
              <Failure message={`there is no view named ${route.view}; choose one above`} />
            )}
          </Guard>
        </main>
      </div>
    </>
  );
}

/** The outline's image is asked for before the large tables are. */
const headStartMs = 200;

const isFirstPage = (route: Route) =>
  route.view === "image" && Object.keys(route.settings).every((name) => name === "file");

function Files({ files }: { files: ViewedFile[] }) {
  const route = useRoute();
  const captures = useRef(new Map<number, Promise<Capture>>());
  const open = useCallback(
    (file: number) => {
      const viewed = files[file];
      if (!viewed)
        return Promise.reject(
          new Error(`there is no capture ${file}; they count from 0 to ${files.length - 1}`),
        );
      const capture = captures.current.get(file) ?? loadCapture(file, viewed);
      captures.current.set(file, capture);
      return capture;
    },
    [files],
  );
  const file = route.number("file") ?? 0;
  const [outline, setOutline] = useState<Capture>();
  const whole = useLoad(async () => {
    const viewed = files[file];
    if (viewed && isFirstPage(presentRoute()) && (await isLarge(file))) {
      setOutline(await loadCapture(file, viewed, true));
      await new Promise((done) => setTimeout(done, headStartMs));
    }
    return open(file);
  }, [files, open, file]);
  if (!files[file])
    return (
      <main class="page">
        <Failure message={whole.error ?? "there is no such capture"} />
        {files.map(({ name }, index) => (
          <p class="empty">
            <a href={linkTo("image", { file: index })}>Open {name}</a>
          </p>
        ))}
      </main>
    );
  const early = whole.busy && outline?.file === file && isFirstPage(route);
  return (
    <Await data={early ? { value: outline, busy: false } : whole}>
      {(value) =>
        value.file === file && (
          <CaptureContext.Provider value={value}>
            <Workspace key={file} route={route} files={files} open={open} />
          </CaptureContext.Provider>
        )
      }
    </Await>
  );
}

const loadSession = () =>
  Promise.all([askJson<ViewedFile[]>("files", {}), askJson<RuntimeStatus>("runtime", {})]);

export function App() {
  const first = useLoad(loadSession, []);
  const [later, setLater] = useState<typeof first.value>();
  const refresh = async () => {
    const [files, status] = await loadSession();
    // The same list keeps the page from loading its capture again.
    const old = (later ?? first.value)?.[0];
    setLater([old?.length === files.length ? old : files, status]);
  };
  return (
    <Await data={later ? { value: later, busy: false } : first}>
      {([files, status]) => (
        <SessionContext.Provider value={{ ...status, refresh }}>
          <Files files={files} />
        </SessionContext.Provider>
      )}
    </Await>
  );
}
