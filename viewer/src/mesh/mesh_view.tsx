// A draw's vertices before or after a stage, as a table and a wireframe.
import { useMemo, useState } from "preact/hooks";
import { askJson } from "../data/api";
import { isVulkan, useCapture, type Capture } from "../data/capture";
import { useLoad } from "../data/load";
import { useRedo } from "../data/runtime";
import { countText } from "../data/text";
import { drawQuery, shadersInOrder, stageName, type Draw } from "../draw/draw";
import { IndexField, Menu, Pager, Segments } from "../parts/controls";
import { Await, Empty, Failure, Unknown } from "../parts/panels";
import { AllowRuntime, Doubts, SourceBadge } from "../parts/runtime";
import { adjust, linkWith, type Route, type Settings } from "../route";
import { hasOddCut, loadGeometry, saveMesh, type MeshPage } from "./mesh";
import type { Screen, Space } from "./points";
import { VertexTable } from "./vertex_table";
import { Wireframe } from "./wireframe";

const pageRows = 200;
const noPick = { primitive: null, x: null, y: null };

interface Props {
  route: Route;
  draw: Draw;
}

/** The primitive that the address names, or those over its pixel. Later stages number theirs anew. */
function pickOfRoute(route: Route, stage: string): Settings | undefined {
  const [primitive, x, y] = ["primitive", "x", "y"].map((name) => route.number(name));
  const hasPixel = stage !== "in" && x !== undefined && y !== undefined;
  if (primitive !== undefined && (stage === "in" || stage === "vs" || !hasPixel))
    return { primitive };
  return hasPixel ? { x, y } : undefined;
}

function pickText({ primitives }: MeshPage, { x, y }: Settings): string {
  const names = primitives
    .slice(0, 8)
    .map(({ primitive, instance }) => `${primitive}${instance ? ` of instance ${instance}` : ""}`);
  const list = `${primitives.length === 1 ? "Primitive" : "Primitives"} ${names.join(", ")}${primitives.length > names.length ? ", …" : ""}`;
  if (x === undefined) return list;
  return `${primitives.length === 0 ? "No primitive" : list} at pixel ${x}, ${y}`;
}

function screenOf(capture: Capture, { state }: Draw): Screen {
  const [{ width, height } = { width: 1, height: 1 }] = (state?.viewports ?? []) as {
    width: number;
    height: number;
  }[];
  return { aspect: Math.abs(width / height) || 1, up: isVulkan(capture) && height > 0 ? -1 : 1 };
}

function MeshPanes({ route, draw, stage }: Props & { stage: string }) {
  const capture = useCapture();
  const { file } = capture;
  const screen = useMemo(() => screenOf(capture, draw), [capture, draw]);
  const redo = useRedo();
  const [error, setError] = useState<string>();
  const instance = route.number("instance");
  const query = useMemo(
    () => ({
      file,
      ...drawQuery(draw),
      stage,
      redo,
      instance: stage === "in" || stage === "vs" ? instance : undefined,
    }),
    [file, draw, stage, redo, instance],
  );
  const pick = pickOfRoute(route, stage);
  const [primitive, x, y] = [pick?.primitive, pick?.x, pick?.y];
  const first = route.number("first") ?? 0;
  const page = useLoad(
    (signal) =>
      askJson<MeshPage>("mesh", { ...query, primitive, x, y, first, count: pageRows }, { signal }),
    [query, primitive, x, y, first],
  );
  // Its columns and counts are the same on every page.
  const mesh = page.value ?? page.latest;
  const names = mesh?.columns.map(({ name }) => name) ?? [];
  const position =
    [route.text("position"), mesh?.position, names[0]].find(
      (name) => name && names.includes(name),
    ) ?? "";
  const column = names.indexOf(position);
  const geometry = useLoad(
    (signal) => (column < 0 ? undefined : loadGeometry({ ...query, column }, signal)),
    [query, column],
  );
  const filled = useMemo(() => page.value?.primitives.map(({ rows }) => rows) ?? [], [page.value]);
  const isClip = stage !== "in" && position === mesh?.position;
  const space: Space = !isClip ? "model" : route.text("space") === "screen" ? "screen" : "camera";
  const marked = route.number("vertex");
  const showRow = (row: number | null) => adjust({ ...noPick, first: row, vertex: row });
  const save = (as: "csv" | "glb") => () =>
    saveMesh(query, as, `event-${draw.event}-${stage}`).catch((error: Error) =>
      setError(error.message),
    );
  const drawn = (geometry.value?.positions.length ?? Infinity) / 4;
  if (!mesh) return <Await data={page}>{() => null}</Await>;
  if (mesh.columns.length === 0) {
    if (!mesh.reason)
      return <Empty>Its pipeline has no input layout. Bindings lists what its shaders read.</Empty>;
    return (
      <>
        <Unknown what="The mesh" reason={mesh.reason} />
        <AllowRuntime purpose="see it" />
      </>
    );
  }
  return (
    <>
      <div class="toolbar">
        <Menu
          label="Position"
          value={position}
          options={names.map((name) => [name, name])}
          onChange={(position) => adjust({ position })}
        />
        {isClip && (
          <Segments<Space>
            label="Space"
            value={space}
            options={[
              ["camera", "3D"],
              ["screen", "On the screen"],
            ]}
            onChange={(space) => adjust({ space })}
          />
        )}
        {mesh.instances > 1 && (stage === "in" || stage === "vs") && (
          <IndexField
            label="Instance"
            placeholder={stage === "in" ? "0" : "all"}
            value={String(instance ?? "")}
            count={mesh.instances}
            onChange={(instance) => adjust({ instance, first: null, vertex: null })}
          />
        )}
        <span class="dim">
          {mesh.topology}, {countText(mesh.total_primitives, "primitive")}
        </span>
        {mesh.source !== "unknown" && <SourceBadge replay={mesh.replay} />}
        <span class="gap-filler" />
        <span class="segments" role="group" aria-label="Export">
          <button onClick={save("glb")}>glTF</button>
          <button onClick={save("csv")}>CSV</button>
        </span>
      </div>
      {mesh.reason && <Unknown what="Some of it" reason={mesh.reason} />}
      <Doubts replay={mesh.replay} />
      {stage === "in" && hasOddCut(draw) && (
        <p class="notice">
          The strip's cut value is that of indices of the other width. Only an index that equals it
          is shown as a cut, but runtimes differ in this.
        </p>
      )}
      {mesh.truncated && (
        <p class="notice">
          It has more vertices than the {mesh.total_rows.toLocaleString("en")} that were kept.
        </p>
      )}
      {drawn < mesh.total_rows && (
        <p class="notice">Only the first {countText(drawn, "vertex", "vertices")} are drawn.</p>
      )}
      {[error, geometry.error].map((message) => message && <Failure message={message} />)}
      {geometry.value ? (
        <Wireframe
          geometry={geometry.value}
          space={space}
          screen={screen}
          filled={filled}
          marked={marked}
          onPick={showRow}
        />
      ) : (
        <div class="stage plain" />
      )}
      <div class="toolbar">
        <IndexField
          label="Row"
          placeholder="0"
          value={route.text("first") ?? ""}
          count={mesh.total_rows}
          onChange={showRow}
        />
        <IndexField
          label="Primitive"
          value={String(primitive ?? "")}
          onChange={(primitive) => adjust({ ...noPick, primitive })}
        />
        {stage !== "in" &&
          (["x", "y"] as const).map((axis) => (
            <IndexField
              label={axis === "x" ? "Pixel" : "y"}
              value={route.text(axis) ?? ""}
              onChange={(value) => adjust({ [axis]: value, primitive: null })}
            />
          ))}
        <span class="gap-filler" />
        {pick ? (
          page.value && (
            <span role="status">
              <b>{pickText(page.value, pick)}</b> <a href={linkWith(noPick)}>All rows</a>
            </span>
          )
        ) : (
          <Pager
            first={first}
            size={pageRows}
            total={mesh.total_rows}
            onChange={(first) => adjust({ first })}
          />
        )}
      </div>
      <div class="scroller third">
        <Await data={page}>
          {(value) => <VertexTable page={value} draw={draw} marked={marked} />}
        </Await>
      </div>
    </>
  );
}

export function MeshView({ route, draw }: Props) {
  if (draw.indirect && typeof draw.command !== "number")
    return (
      <Empty>
        Each of its commands has a mesh. Choose one above, or under{" "}
        <a href={linkWith({ tab: "commands" })}>Commands</a>.
      </Empty>
    );
  const shaded = shadersInOrder(draw)
    .map(({ stage }) => stage)
    .filter((stage) => /^[vdgm]s$/.test(stage));
  const stages = shaded.includes("ms") ? shaded : ["in", ...shaded];
  const asked = route.text("vertices");
  const stage =
    (asked === "out" ? stages.at(-1) : stages.find((each) => each === asked)) ?? stages[0] ?? "in";
  return (
    <>
      <div class="toolbar">
        <Segments
          label="Vertices"
          value={stage}
          options={stages.map((each) => [
            each,
            each === "in" ? "Input" : `After the ${stageName(each).toLowerCase()} shader`,
          ])}
          onChange={(vertices) => adjust({ vertices, position: null, first: null, vertex: null })}
        />
      </div>
      <MeshPanes key={stage} route={route} draw={draw} stage={stage} />
    </>
  );
}
