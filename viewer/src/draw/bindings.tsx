// What a draw reads and writes.
import { isVulkan, useCapture } from "../data/capture";
import { sizeText, valueText } from "../data/text";
import { ResourceLink } from "../parts/links";
import { Empty, Section, Table } from "../parts/panels";
import { linkWith } from "../route";
import { BindingContents } from "./binding_contents";
import { bindingPlace, registerText, statusText, type Binding, type Draw } from "./draw";

/** What a binding and a slot of a heap have in common. */
export type Viewed = Pick<
  Binding,
  | "kind"
  | "resource"
  | "format"
  | "start"
  | "size"
  | "stride"
  | "detail"
  | "status"
  | "view"
  | "first_mip"
  | "mips"
  | "first_slice"
  | "slices"
> &
  Partial<Pick<Binding, "first_plane" | "planes">>;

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

const vulkanKindNames: Record<string, string> = {
  constant_buffer: "Uniform buffer",
  constants: "Constants",
  read_only: "Read only",
  read_write: "Storage",
  stream_output: "Transform feedback",
};

export function KindName({ kind }: Pick<Binding, "kind">) {
  return <>{(isVulkan(useCapture()) && vulkanKindNames[kind]) || (kindNames[kind] ?? kind)}</>;
}

export function viewText(binding: Viewed): string {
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
    span("plane", binding.first_plane ?? null, binding.planes ?? null),
  ]
    .filter(Boolean)
    .join(", ");
}

/** Every field of its description, without the part of a constant's name that repeats its type. */
export const fieldsText = ({ view }: Viewed) =>
  view &&
  valueText(view)
    .slice(1, -1)
    .replace(/\b(DXGI_FORMAT|VK_IMAGE_VIEW_TYPE|D3D12_\w*?_(DIMENSION|FLAG))_/g, "");

export function Bindings({ draw }: { draw: Draw }) {
  const resource = (binding: Binding) => {
    if (binding.descriptor_heap !== null)
      return <a href={linkWith({ array: bindingPlace(binding), first: null })}>List its slots</a>;
    if (binding.resource !== null) return <ResourceLink id={binding.resource} at={draw.event} />;
    return binding.status !== "bound" && <span class="dim">{statusText(binding)}</span>;
  };
  if (draw.bindings.length === 0) return <Empty>It uses no resource.</Empty>;
  return (
    <Section title="Bindings">
      <Table
        rows={draw.bindings}
        columns={[
          { title: "Stage", style: "dim", cell: (row) => row.stage },
          { title: "Kind", cell: (row) => <KindName kind={row.kind} /> },
          { title: "Slot", style: "mono", cell: registerText },
          { title: "Name", style: "mono", cell: (row) => row.name },
          { title: "Resource", cell: resource },
          { title: "Contents", cell: (row) => <BindingContents draw={draw} binding={row} /> },
          {
            title: "View",
            style: "dim wrap",
            cell: (row) => [viewText(row), <small class="fields">{fieldsText(row)}</small>],
          },
        ]}
      />
    </Section>
  );
}
