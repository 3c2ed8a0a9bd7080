// What a draw reads and writes.
import { useCapture, type Capture, type Copy } from "../data/capture";
import { imageBefore, isImage } from "../data/lookup";
import { sizeText, valueText } from "../data/text";
import { Thumbnail } from "../image/thumbnail";
import { copyLink, ResourceLink } from "../parts/links";
import { Empty, Section, Table } from "../parts/panels";
import { linkTo } from "../route";
import { isIndirect, registerText, type Binding, type Draw } from "./draw";

const kindNames: Record<string, string> = {
  target: "Target",
  depth_target: "Depth",
  vertex_buffer: "Vertices",
  index_buffer: "Indices",
  stream_output: "Stream output",
  constant_buffer: "CBV",
  constants: "Root constants",
  read_only: "SRV",
  acceleration_structure: "Acceleration structure",
  read_write: "UAV",
  counter: "UAV counter",
  sampler: "Sampler",
};

function viewText(binding: Binding): string {
  if (binding.kind === "sampler")
    return binding.detail ? valueText(binding.detail).slice(1, -1) : "";
  if (binding.kind === "acceleration_structure")
    return binding.start === null ? "" : `at ${binding.start}`;
  const span = (noun: string, first: number | null, count: number | null) =>
    first !== null &&
    count !== null &&
    (first > 0 || count > 1) &&
    (count > 1 ? `${noun}s ${first}–${first + count - 1}` : `${noun} ${first}`);
  return [
    binding.format,
    binding.size !== null &&
      `${sizeText(binding.size)}${binding.start ? ` at ${binding.start}` : ""}`,
    binding.stride && `stride ${binding.stride}`,
    span("mip", binding.first_mip, binding.mips),
    span("slice", binding.first_slice, binding.slices),
  ]
    .filter(Boolean)
    .join(", ");
}

/** What the draw left in a resource that it writes, or else the image that it found. */
function copyOf(capture: Capture, draw: Draw, binding: Binding): Copy | undefined {
  if (binding.resource === null) return undefined;
  const left = [
    ...(capture.checkpointsOfEvent.get(draw.event) ?? []),
    ...(capture.checkpointsOfPass.get(draw.pass ?? 0) ?? []),
  ].find(
    (copy) =>
      copy.resource === binding.resource && copy.event >= draw.event && copy.kind !== "input",
  );
  if (binding.writes) {
    const next = capture.copiesOfResource
      .get(binding.resource)
      ?.find(
        (copy) => copy.table === "checkpoint" && copy.kind !== "input" && copy.event >= draw.event,
      );
    return left ?? (next?.deferred ? next : undefined);
  }
  const mips = capture.resources.get(binding.resource)?.mips ?? 1;
  const subresource = (binding.first_mip ?? 0) + (binding.first_slice ?? 0) * mips;
  return imageBefore(capture, binding.resource, draw.event, subresource);
}

export function Bindings({ draw }: { draw: Draw }) {
  const capture = useCapture();
  const contents = (binding: Binding) => {
    const copy = copyOf(capture, draw, binding);
    const deferred = binding.writes && copy?.deferred ? " (deferred)" : null;
    if (copy && isImage(copy)) {
      return (
        <a href={copyLink(copy)} aria-label="Show the image">
          <Thumbnail copy={copy} />
          {deferred}
        </a>
      );
    }
    const { resource, start: offset } = binding;
    if (capture.resources.get(resource ?? 0)?.dimension !== "buffer") return null;
    if (binding.kind === "acceleration_structure") return null;
    const layout = { R16_UINT: "uint16_t index", R32_UINT: "uint index" }[
      binding.kind === "index_buffer" ? String(binding.format) : ""
    ];
    const found = linkTo("buffer", { resource, event: draw.event, offset, layout });
    if (!copy) return <a href={found}>Rows</a>;
    return (
      <>
        <a href={found}>Before</a> · <a href={copyLink(copy)}>After{deferred}</a>
      </>
    );
  };
  const resource = (binding: Binding) => {
    if (binding.resource !== null) return <ResourceLink id={binding.resource} />;
    if (binding.kind === "sampler" || binding.kind === "constants") return null;
    if (isIndirect(binding)) return <span class="dim">set by each command</span>;
    return (
      <span class="dim">{binding.slots === 1 ? "nothing bound" : "chosen by the shader"}</span>
    );
  };
  if (draw.bindings.length === 0) return <Empty>It uses no resource.</Empty>;
  return (
    <Section title="Bindings">
      <Table
        rows={draw.bindings}
        columns={[
          { title: "Stage", style: "dim", cell: (row) => row.stage },
          { title: "Kind", cell: (row) => kindNames[row.kind] ?? row.kind },
          { title: "Slot", style: "mono", cell: registerText },
          { title: "Name", style: "mono", cell: (row) => row.name },
          { title: "Resource", cell: resource },
          { title: "Contents", cell: contents },
          { title: "View", style: "dim wrap", cell: viewText },
        ]}
      />
    </Section>
  );
}
