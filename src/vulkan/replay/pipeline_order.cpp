#include "vulkan/replay/pipeline_order.h"

#include "base/error.h"
#include "ir/resource_uses.h"
#include "ir/thread_order.h"
#include "vulkan/interpret/pipeline.h"
#include "vulkan/shader/read_module.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk {
namespace {

// Gives whether the order reaches what the stage hands on.
bool add_shader(const Shader& shader, bool is_reached, PipelineOrder& order) {
  ir::Module module;
  ir::ReachedByOrder reached{.anything = true};
  try {
    module = read_module(shader.code->bytes, shader.specialisation);
    reached = ir::follow_order(module);
  } catch (const Error&) {
    reached.anything = shader.info.order_dependent;
  }
  const bool reaches_all = is_reached || reached.anything;
  const auto add = [&](uint32_t space, uint32_t first, bool is_array) {
    ShaderOutput output{
        .stage = stage_name(shader.stage), .space = space, .first = first, .written = true};
    output.contents_reached = reaches_all;
    for (const auto [resource, reach] : std::views::zip(module.resources, reached.resources)) {
      if (resource.space != space || resource.first != first || !reach.contents) continue;
      output.contents_reached = true;
      output.stored_bytes = reaches_all ? 0 : reach.stored_bytes;
    }
    order.outputs.push_back(output);
    // The rows of a long array do not say which binding they are of.
    output.whole_heap = true;
    if (is_array) order.outputs.push_back(output);
  };
  for (const DeclaredBinding& each : shader.info.bindings) {
    if (each.written) add(each.set, each.binding, each.count != 1);
  }
  if (shader.info.writes_addresses) add(kAddressSpace, 0, true);
  if (shader.stage == Stage::Pixel) order.targets |= reaches_all ? UINT8_MAX : reached.targets;
  return shader.stage != Stage::Compute && (reaches_all || reached.outputs);
}

PipelineOrder order_in(const Pipeline& pipeline) {
  PipelineOrder order;
  for (const auto& shader : pipeline.shaders) {
    if (shader->stage != Stage::Pixel) order.vertices |= add_shader(*shader, order.vertices, order);
  }
  order.coverage = order.vertices;
  if (const Shader* pixels = pipeline.shader(Stage::Pixel))
    order.coverage |= add_shader(*pixels, order.vertices, order);
  order.coverage |= pipeline.fixed.alpha_to_coverage && (order.targets & 1) != 0;
  if (order.coverage) order.targets = UINT8_MAX;
  return order;
}

}  // namespace

std::optional<PipelineOrder> pipeline_order(const FrameFile& file, int64_t pipeline) {
  Statement shows_order = file.prepare(
      "SELECT 1 FROM pipeline_shaders JOIN shaders ON hash = shader WHERE pipeline = ? AND "
      "order_dependent");
  if (!shows_order.with(pipeline).step()) return std::nullopt;
  FileSteps source(file);
  StoredObjects objects(source);
  for (StoredSteps rows(file, std::to_underlying(steps::Kind::Created));
       const auto row = rows.next();) {
    const auto created = unpacked<step::Created>(row->bytes);
    if (objects.find(created.id)) continue;
    const Object& object = objects.add(created);
    if (object.id == ObjectId(pipeline) && object.type == VK_OBJECT_TYPE_PIPELINE)
      return order_in(object.facts<Pipeline>());
  }
  return std::nullopt;
}

}  // namespace fp::vk
