#include "d3d12/soft/machine.h"

#include "base/error.h"
#include "d3d12/interpret/views.h"

namespace fp::soft {
namespace {

const SoftPipeline& pipeline_for(Machine& machine, const Action& action, bool listed) {
  const BoundPipeline& bound = action.state.pipeline.value;
  if (bound.program) unknowable("the CPU lacks work graphs and generic programs");
  if (bound.state_object != ObjectId::None || (action.has_records() && !action.indirect) ||
      (action.indirect && action.indirect->traces))
    unknowable("the CPU lacks rays");
  if (action.indirect) unknowable("its commands are not known");
  return machine.pipelines.find(bound.plain, listed);
}

std::optional<cpu::Topology> topology_of(D3D12_PRIMITIVE_TOPOLOGY topology) {
  using enum cpu::Topology;
  switch (topology) {
    case D3D_PRIMITIVE_TOPOLOGY_POINTLIST: return Points;
    case D3D_PRIMITIVE_TOPOLOGY_LINELIST: return Lines;
    case D3D_PRIMITIVE_TOPOLOGY_LINESTRIP: return LineStrip;
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST: return Triangles;
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP: return TriangleStrip;
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLEFAN: return TriangleFan;
    case D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ: return LinesWithNeighbours;
    case D3D_PRIMITIVE_TOPOLOGY_LINESTRIP_ADJ: return LineStripWithNeighbours;
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST_ADJ: return TrianglesWithNeighbours;
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP_ADJ: return TriangleStripWithNeighbours;
    default:
      return topology >= D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST &&
                     topology <= D3D_PRIMITIVE_TOPOLOGY_32_CONTROL_POINT_PATCHLIST
                 ? std::optional(Patches)
                 : std::nullopt;
  }
}

}  // namespace

Work::Work(Machine& machine, const Action& action, std::span<const Descriptor> targets,
           redo::Wishes wishes)
    : redo::Work(pipeline_for(machine, action, wishes.listed), action.kind, action.counts,
                 machine.settings, machine.workers, wishes),
      views_(action.objects(), machine.memory),
      bindings_(action, views_, machine.views) {
  call.bindings = &bindings_;
  bindings_.lazy_stage = lazy_stage;
  if (!is_draw) return;
  if (action.has_vertices) add_geometry(action);
  add_state(action.state);
  add_targets(targets, wishes.in_part);
}

void Work::add_geometry(const Action& action) {
  const ListState& state = action.state;
  const std::optional<cpu::Topology> topology = topology_of(state.topology);
  if (!topology && draw.vertices > 0) unknowable("it draws with no topology");
  draw.topology = topology.value_or(cpu::Topology::Points);
  if (draw.topology == cpu::Topology::Patches)
    draw.control_points = state.topology - D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + 1;
  for (const cpu::Attribute& each : pipeline.attributes) {
    if (each.slot >= state.vertices.size()) continue;
    if (draw.vertex_buffers.size() <= each.slot) draw.vertex_buffers.resize(each.slot + 1);
    const D3D12_VERTEX_BUFFER_VIEW& view = state.vertices[each.slot].value;
    (draw.vertex_buffers[each.slot] = views_.buffer_at(view.BufferLocation, view.SizeInBytes))
        .stride = view.StrideInBytes;
  }
  if (const D3D12_INDEX_BUFFER_VIEW& view = state.indices.value; action.indexed) {
    draw.indices.emplace(views_.buffer_at(view.BufferLocation, view.SizeInBytes)).stride =
        index_bytes(view);
    const D3D12_INDEX_BUFFER_STRIP_CUT_VALUE cut =
        state.strip_cut.value_or(whole_pipeline().strip_cut);
    if (cut != D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_DISABLED)
      draw.cut_index = cut == D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFF ? UINT16_MAX : UINT32_MAX;
  }
  for (size_t slot = 0; slot < draw.streams.size() && !pipeline.stream_entries.empty(); ++slot) {
    const D3D12_STREAM_OUTPUT_BUFFER_VIEW& view = state.streams[slot].value;
    const std::span filled = views_.buffer_at(view.BufferFilledSizeLocation, kWord).bytes;
    if (view.SizeInBytes > 0 && filled.size() == kWord)
      draw.streams[slot] = {.buffer = views_.buffer_at(view.BufferLocation, view.SizeInBytes),
                            .filled = filled};
  }
}

void Work::add_state(const ListState& state) {
  if (state.has_coarse_shading) unknowable("the CPU lacks shading rates");
  if (state.sample_pattern.pixels > 1)
    unknowable("the CPU lacks sample positions that differ from pixel to pixel");
  draw.sample_positions.assign(
      state.sample_pattern.positions.begin(),
      state.sample_pattern.positions.begin() + state.sample_pattern.samples);
  for (const auto& [x, y, width, height, front, back] : state.viewports)
    draw.viewports.push_back({x, y, width, height, front, back});
  for (const auto& [left, top, right, bottom] : state.scissors)
    draw.scissors.push_back({left, top, right, bottom});
  if (const auto& bias = state.depth_bias)
    draw.bias = {.constant = (*bias)[0], .clamp = (*bias)[1], .slope = (*bias)[2]};
  if (pipeline.masks_views) draw.view_mask = state.view_instance_mask.value_or(0);
  draw.stencil_references = {static_cast<uint8_t>(state.stencil_reference),
                             static_cast<uint8_t>(state.back_stencil_reference)};
  draw.depth_bounds = state.depth_bounds;
  draw.blend_factor = std::bit_cast<cpu::F4>(state.blend_factor);
}

void Work::add_targets(std::span<const Descriptor> targets, bool lazily) {
  const auto view = [&](const Descriptor& descriptor, uint32_t plane) -> const cpu::View* {
    const cpu::View& made = targets_.emplace_back(views_.of(descriptor, lazily, plane));
    if (!made.lack.empty()) unknowable("{}", made.lack);
    if (made.bytes || (made.codec && made.codec->is_compressed()))
      unknowable("the CPU lacks targets that are buffers, or compressed");
    return made.levels.empty() ? nullptr : &made;
  };
  for (const auto [slot, each] : std::views::enumerate(targets)) {
    if (each.kind == DescriptorKind::Rtv && slot < std::ssize(draw.targets))
      draw.targets[slot] = view(each, 0);
    if (each.kind != DescriptorKind::Dsv) continue;
    draw.depth = view(each, 0);
    draw.stencil = view(each, 1);
    if (draw.depth && draw.depth->codec->bytes != kWord &&
        draw.depth->codec->bytes != sizeof(uint16_t))
      unknowable("its depth target has no format of depth");
    draw.depth_is_read_only = is_read_only_plane(each, 0);
    draw.stencil_is_read_only = is_read_only_plane(each, 1);
  }
}

}  // namespace fp::soft
