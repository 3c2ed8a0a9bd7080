// Rows of a mesh.
import type { Draw } from "../draw/draw";
import { ValueCell } from "../draw/value_cell";
import { Table } from "../parts/panels";
import { adjust, linkTo } from "../route";
import type { MeshPage, Vertex } from "./mesh";

export function VertexTable({
  page,
  draw,
  marked,
}: {
  page: MeshPage;
  draw: Draw;
  marked?: number;
}) {
  const hasIndices = page.stage === "in" || page.stage === "vs";
  const isKnown = page.source !== "unknown";
  const index = {
    title: "Index",
    style: "number dim",
    cell: (row: Vertex) => row.index ?? (isKnown ? "cut" : "cut or unknown"),
  };
  const instance = { title: "Instance", style: "number dim", cell: (row: Vertex) => row.instance };
  const { event, command } = draw;
  // SV_VertexID does not count the draw's first vertex.
  const debug = {
    title: "Shader",
    cell: (row: Vertex) =>
      row.index !== null && (
        <a
          href={linkTo("debug", {
            event,
            command,
            stage: "vs",
            x: row.index - (draw.first_vertex ?? 0),
            instance: row.instance,
          })}
          title="Step through its vertex shader"
        >
          debug
        </a>
      ),
  };
  return (
    <Table
      rows={page.vertices}
      isSelected={({ row }) => row === marked}
      columns={[
        {
          title: "Row",
          style: "number",
          cell: ({ row }) => (
            <button
              class="link"
              title="Mark it in the wireframe"
              onClick={() => adjust({ vertex: row })}
            >
              {row}
            </button>
          ),
        },
        ...(hasIndices ? [index] : []),
        ...(hasIndices && page.instances > 1 ? [instance] : []),
        ...page.columns
          .toSorted((a, b) => +(b.name === page.position) - +(a.name === page.position))
          .map(({ name, type }) => ({
            title: name,
            style: "mono",
            cell: ({ values }: Vertex) => {
              const value = values[name];
              if (!value) return <span class="dim">{isKnown ? "none" : "unknown"}</span>;
              return <ValueCell value={value} type={/int/i.test(type) ? "int" : "float"} />;
            },
          })),
        ...(hasIndices ? [debug] : []),
      ]}
    />
  );
}
