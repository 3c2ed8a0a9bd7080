// A draw's input mesh, as a table and a wireframe.
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { countText } from "../data/text";
import { Field, Menu, Pager } from "../parts/controls";
import { Await, Empty, Table, Unknown } from "../parts/panels";
import { adjust, type Route } from "../route";
import type { Draw } from "./draw";
import { loadMesh, mostVertices, type Mesh } from "./mesh";
import { ValueCell } from "./value_cell";
import { Wireframe } from "./wireframe";

const pageRows = 200;

function MeshPanes({ route, draw, mesh }: { route: Route; draw: Draw; mesh: Mesh }) {
  const { attributes, vertices } = mesh;
  const position =
    attributes.find((each) => each.name === route.text("position")) ??
    attributes.find((each) => /^(SV_)?POS/i.test(each.name)) ??
    attributes[0];
  const asked = route.number("first") ?? 0;
  const first = asked >= 0 && asked < vertices.length ? asked : 0;
  const instance = Math.floor(route.number("instance") ?? 0);
  const marked = route.number("vertex");
  const rows = vertices
    .slice(first, first + pageRows)
    .map((vertex, index) => ({ place: first + index, vertex }));
  return (
    <>
      <div class="toolbar">
        <Menu
          label="Position"
          value={position?.name}
          options={attributes.map((each) => [each.name, each.name])}
          onChange={(position) => adjust({ position })}
        />
        {attributes.some((each) => each.perInstance) && (
          <Field
            label="Instance"
            value={String(instance)}
            onChange={(instance) => adjust({ instance })}
          />
        )}
        <span class="dim">{mesh.topology}. Drag to turn, scroll to zoom.</span>
        <span class="gap-filler" />
        <Pager
          first={first}
          size={pageRows}
          total={vertices.length}
          onChange={(first) => adjust({ first })}
        />
      </div>
      {mesh.lacks.map((reason) => (
        <Unknown what="Some of it" reason={reason} />
      ))}
      {mesh.oddCut && (
        <p class="notice">
          The strip's cut value is that of indices of the other width. Only an index that equals it
          is shown as a cut, but runtimes differ in this.
        </p>
      )}
      {(draw.vertices ?? 0) > mostVertices && (
        <p class="notice">
          Only the first {countText(mostVertices, "vertex", "vertices")} are shown.
        </p>
      )}
      {position && <Wireframe mesh={mesh} position={position} marked={marked} />}
      <div class="scroller half">
        <Table
          rows={rows}
          isSelected={(row) => row.place === marked}
          columns={[
            {
              title: "Vertex",
              style: "number",
              cell: (row) => (
                <button
                  class="link"
                  title="Mark it in the wireframe"
                  onClick={() => adjust({ vertex: row.place })}
                >
                  {row.place}
                </button>
              ),
            },
            {
              title: "Index",
              style: "number dim",
              cell: (row) => row.vertex ?? "cut",
            },
            ...attributes.map(({ name, integer, read }) => ({
              title: name,
              style: "mono",
              cell: (row: { vertex: number | null }) => {
                const value = row.vertex === null ? undefined : read(row.vertex, instance);
                return value !== undefined ? (
                  <ValueCell value={value} type={integer ? "int" : "float"} />
                ) : (
                  <span class="dim">none</span>
                );
              },
            })),
          ]}
        />
      </div>
    </>
  );
}

export function MeshView({ route, draw }: { route: Route; draw: Draw }) {
  const { file } = useCapture();
  const mesh = useLoad(() => loadMesh(file, draw), [file, draw]);
  if (draw.indirect) return <Empty>Its counts are in a buffer, so its mesh is not shown.</Empty>;
  if (!draw.input_layout?.length) {
    return (
      <Empty>
        It has no input mesh: its pipeline has no input layout. Bindings lists what its shaders
        read.
      </Empty>
    );
  }
  return (
    <Await data={mesh}>{(value) => <MeshPanes route={route} draw={draw} mesh={value} />}</Await>
  );
}
