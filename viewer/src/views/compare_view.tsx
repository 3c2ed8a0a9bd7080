// Two captures side by side, with the difference of their images and a list of what changed.
import { useEffect, useMemo, useState } from "preact/hooks";
import { askJson } from "../data/api";
import { useCapture, type Capture, type Copy, type ViewedFile } from "../data/capture";
import { useLoad } from "../data/load";
import { isImage, resourceName } from "../data/lookup";
import { countText, valueText } from "../data/text";
import { useCamera } from "../image/camera";
import { Filmstrip } from "../image/filmstrip";
import { ImageCanvas } from "../image/image_canvas";
import { Channels } from "../image/readout";
import { DepthMenu, partOfRoute, SampleMenu } from "../image/subresource_menus";
import { difference, loadTexels, texelText, type Point, type Texels } from "../image/texels";
import { defaultTone, differenceTone, toneOfRoute, type Tone } from "../image/tone";
import { ToneControls } from "../image/tone_controls";
import { Menu } from "../parts/controls";
import { copyLink } from "../parts/links";
import { Await, Empty, Table } from "../parts/panels";
import { adjust, go, linkTo, type Route } from "../route";

interface Change {
  kind: string;
  event_a: number | null;
  event_b: number | null;
  markers: string[];
  call: string;
  what: string;
  a: unknown;
  b: unknown;
}

interface Diff {
  total: number | null; // Null where there are too many to count.
  changes: Change[];
  checkpoints: { a: number; b: number; same: boolean }[];
}

interface Pair {
  a: Copy;
  b: Copy;
  same: boolean;
}

async function loadPair(files: number[], { a, b }: Pair, part: { z: number; sample: number }) {
  const [left, right] = await Promise.all([
    loadTexels(files[0] ?? 0, a, part),
    loadTexels(files[1] ?? 0, b, part),
  ]);
  const sameSize = left.width === right.width && left.height === right.height;
  return {
    left,
    right,
    usual: defaultTone(left),
    change: sameSize ? difference(left, right) : undefined,
  };
}

function Images({ route, other, pair }: { route: Route; other: Capture; pair: Pair }) {
  const capture = useCapture();
  const camera = useCamera(route, pair.a);
  const [hover, setHover] = useState<Point>();
  const { z, sample } = partOfRoute(route, pair.a);
  const images = useLoad(
    () => loadPair([capture.file, other.file], pair, { z, sample }),
    [capture, other, pair, z, sample],
  );
  const point = hover ?? camera.canvas.picked;
  const change = images.value?.change;
  const tone = images.value && toneOfRoute(route, images.value.left, images.value.usual);
  const channels = tone?.channels ?? "";
  const changeTone = useMemo(
    () => change && differenceTone(change.texels, channels),
    [change, channels],
  );
  const panel = (label: string, note: preact.ComponentChildren, texels: Texels, shownAs: Tone) => (
    <div class="pane">
      <header class="caption">
        <b>{label}</b> <span class="dim">{note}</span>
      </header>
      <ImageCanvas
        label={label}
        texels={texels}
        tone={shownAs}
        {...camera.canvas}
        onHover={setHover}
      />
      <footer class="status">{point && <Channels values={texelText(texels, point)} />}</footer>
    </div>
  );
  const summary = change?.first ? (
    <button class="link" title="Pick the first" onClick={() => adjust({ ...change.first })}>
      {countText(change.count, "texel differs", "texels differ")}
    </button>
  ) : (
    "identical"
  );
  return (
    <Await data={images}>
      {({ left, right }) =>
        tone && (
          <>
            <div class="toolbar">
              <ToneControls texels={left} tone={tone} />
              <DepthMenu route={route} copy={pair.a} />
              <SampleMenu route={route} copy={pair.a} />
              <span class="gap-filler" />
              <span class="mono dim">{point && `${point.x}, ${point.y}`}</span>
              {camera.buttons}
            </div>
            <div class="columns triptych">
              {panel("A", capture.name, left, tone)}
              {panel("B", other.name, right, tone)}
              {change && changeTone ? (
                panel("Difference", summary, change.texels, changeTone)
              ) : (
                <Empty>The two differ in size.</Empty>
              )}
            </div>
          </>
        )
      }
    </Await>
  );
}

function Comparison({ route, other, diff }: { route: Route; other: Capture; diff: Diff }) {
  const capture = useCapture();
  const pairs = useMemo(() => {
    const [left, right] = [capture, other].map(
      ({ copies }) =>
        new Map(
          copies
            .filter((copy) => copy.table === "checkpoint" && isImage(copy))
            .map((copy) => [copy.id, copy]),
        ),
    );
    return diff.checkpoints.flatMap(({ a: idA, b: idB, same }) => {
      const [a, b] = [left?.get(idA), right?.get(idB)];
      return a && b ? [{ a, b, same }] : [];
    });
  }, [capture, other, diff]);
  const pair =
    pairs.find(({ a }) => a.id === route.number("checkpoint")) ??
    pairs[route.text("last") ? "findLast" : "find"](({ same }) => !same) ??
    pairs.at(-1);
  const differing = new Set(diff.checkpoints.filter(({ same }) => !same).map(({ a }) => a));
  const pairLink = (copy: Copy) => linkTo("compare", { other: other.file, checkpoint: copy.id });
  /** Of an image, their difference. Of a buffer, its rows. */
  const resultLink = ({ kind, event_a: event, what }: Change) => {
    const copies =
      kind === "results"
        ? capture.checkpointsOfEvent.get(event)?.filter(({ id }) => differing.has(id))
        : [];
    const copy =
      copies?.find((each) =>
        what.toLowerCase().includes(resourceName(capture, each.resource, event).toLowerCase()),
      ) ?? copies?.[0];
    return copy && (isImage(copy) ? pairLink(copy) : copyLink(copy));
  };
  const eventLink = (file: number, event: number | null, kind: string) =>
    event !== null && (
      <a
        href={linkTo("event", {
          file,
          event,
          tab: kind === "constants" || kind === "shaders" ? kind : null,
        })}
      >
        {event}
      </a>
    );
  return (
    <>
      {pair ? (
        <>
          <Filmstrip
            copies={pairs.map(({ a }) => a)}
            current={pair.a}
            link={pairLink}
            badges={(copy) =>
              pairs.some(({ a, same }) => a === copy && !same) && (
                <span class="badge differs">differs</span>
              )
            }
          />
          <Images route={route} other={other} pair={pair} />
        </>
      ) : (
        <Empty>No image of the one capture lines up with an image of the other.</Empty>
      )}
      <div class="scroller third">
        {diff.total === 0 ? (
          <Empty>The two captures agree in calls, state, constants, shaders and results.</Empty>
        ) : (
          <Table
            rows={diff.changes}
            columns={[
              {
                title: "In A",
                style: "number",
                cell: (row) => eventLink(capture.file, row.event_a, row.kind),
              },
              {
                title: "In B",
                style: "number",
                cell: (row) => eventLink(other.file, row.event_b, row.kind),
              },
              {
                title: "Kind",
                cell: (row) => (
                  <span class={row.kind === "results" ? "badge" : "badge changed"}>{row.kind}</span>
                ),
              },
              { title: "Where", style: "dim", cell: (row) => row.markers.at(-1) ?? row.call },
              {
                title: "What",
                cell: (row) => {
                  const link = resultLink(row);
                  return link ? <a href={link}>{row.what}</a> : row.what;
                },
              },
              { title: "A", style: "mono wrap short", cell: (row) => valueText(row.a) },
              { title: "B", style: "mono wrap short", cell: (row) => valueText(row.b) },
            ]}
          />
        )}
      </div>
    </>
  );
}

export function CompareView({
  route,
  files,
  open,
}: {
  route: Route;
  files: ViewedFile[];
  open: (file: number) => Promise<Capture>;
}) {
  const { file } = useCapture();
  const other = route.number("other") ?? (file + 1) % files.length;
  useEffect(() => {
    if (files.length > 1) adjust({ other });
  }, [files, other]);
  const loaded = useLoad(
    (signal) =>
      files.length > 1
        ? Promise.all([open(other), askJson<Diff>("diff", { file, other }, { signal })])
        : undefined,
    [files, open, file, other],
  );
  if (files.length < 2) {
    return (
      <Empty>
        To compare two captures, open both: <code>frameproof view good.frame bad.frame</code>
      </Empty>
    );
  }
  const options = files.map(({ name }, index): [number, string] => [index, name]);
  const diff = loaded.value?.[1];
  return (
    <>
      <div class="toolbar">
        <Menu
          label="A"
          value={file}
          options={options}
          onChange={(a) => go(linkTo("compare", { file: a, other: a === other ? file : other }))}
        />
        <Menu
          label="B"
          value={other}
          options={options}
          onChange={(other) => go(linkTo("compare", { other }))}
        />
        <span class="dim">
          {diff && (diff.total === null ? "Many changes" : countText(diff.total, "change"))}
          {diff &&
            diff.changes.length !== diff.total &&
            `; the first ${diff.changes.length} are listed`}{" "}
        </span>{" "}
        <code class="dim">{loaded.value?.[0].meta.get("rules")?.replace(/ file=\S+/g, "")}</code>
      </div>
      <Await data={loaded}>
        {([capture, found]) => <Comparison route={route} other={capture} diff={found} />}
      </Await>
    </>
  );
}
