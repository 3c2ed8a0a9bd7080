#include "d3d12/replay/pipeline_order.h"

#include <algorithm>

#include "d3d12/interpret/objects.h"
#include "d3d12/shader/library.h"

namespace fp {
namespace {

// The pixel shader comes last, whether vertices or meshes feed it.
bool feeds_stage(Stage from, Stage to) {
  if (from == Stage::Library || to == Stage::Library) return from == to;
  if (from == Stage::Pixel || from == Stage::Compute || to == Stage::Compute) return false;
  return to == Stage::Pixel || from < to;
}

void add_outputs(const ShaderInfo& shader, PipelineOrder& order) {
  const auto add = [&](ShaderOutput output, const OrderReach& reach) {
    output.stage = stage_name(shader.stage);
    output.contents_reached = reach.contents;
    output.counter_reached = reach.counter;
    output.stored_bytes = reach.stored_bytes;
    order.outputs.push_back(output);
  };
  if (shader.indexes_heaps && shader.writes_heap) add({.whole_heap = true}, shader.order_in_heap);
  for (const ShaderBinding& each : shader.bindings) {
    if (each.type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV)
      add({.space = each.space,
           .first = each.first,
           .count = each.count,
           .stride = each.stride,
           .written = each.written,
           .counted = each.counted},
          each.order);
  }
}

void add_reached_targets(const FrameFile& file, int64_t pipeline, uint8_t colours,
                         PipelineOrder& order) {
  Statement blend = file.prepare(
      "SELECT blend ->> 'AlphaToCoverageEnable', instr(blend, 'SRC1'), blend -> 'RenderTarget'"
      " -> iif(blend ->> 'IndependentBlendEnable', ?2, 0) ->> 'RenderTargetWriteMask' IS 0"
      " FROM (SELECT state -> 'BlendState' AS blend FROM pipelines WHERE id = ?1)");
  for (uint32_t slot = 0; slot < D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT; ++slot) {
    if (!blend.with(pipeline, slot).step()) return;
    order.coverage |= blend.integer(0) != 0 && (colours & 1) != 0;
    const bool is_second_source = slot == 0 && blend.integer(1) != 0 && (colours & 2) != 0;
    const bool is_masked = blend.integer(2) != 0;
    if (!is_masked && (order.coverage || is_second_source || (colours >> slot & 1) != 0))
      order.targets |= 1U << slot;
  }
}

}  // namespace

std::optional<PipelineOrder> pipeline_order(const FrameFile& file, int64_t pipeline) {
  std::vector<ShaderInfo> shaders;
  PipelineOrder order;
  Statement rows = file.prepare(
      "SELECT blob FROM pipeline_shaders JOIN shaders ON hash = shader WHERE pipeline = ?");
  for (rows.with(pipeline); rows.step();)
    shaders.push_back(pipeline_shader({}, file.blob(rows.string(0)))->info);
  if (std::ranges::none_of(shaders, &ShaderInfo::order_dependent)) return {};

  std::vector<Stage> handing_on;
  for (const ShaderInfo& shader : shaders) {
    if (shader.order_in_outputs) handing_on.push_back(shader.stage);
  }
  uint8_t colours = 0;
  for (ShaderInfo& shader : shaders) {
    if (std::ranges::any_of(handing_on,
                            [&](Stage from) { return feeds_stage(from, shader.stage); }))
      reach_everything(shader);
    add_outputs(shader, order);
    colours |= shader.order_in_targets;
    order.coverage |= shader.order_in_outputs;
    order.vertices |= shader.order_in_outputs && shader.stage != Stage::Pixel;
  }
  add_reached_targets(file, pipeline, colours, order);
  return order;
}

}  // namespace fp
