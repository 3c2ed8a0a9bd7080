#include "vulkan/tables/object_rows.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "vulkan/interpret/resources.h"

namespace fp::vk {
namespace {

using Json = nlohmann::ordered_json;

std::string_view memory_name(const Object& resource) {
  if (resource.traits & kOfSwapChain) return "swap_chain";
  if (!resource.place.memory) return "reserved";
  const uint32_t traits = resource.place.memory->traits;
  if (!resource.is_buffer() || (traits & kMapped) == 0) return "default";
  // Where all memory is of one type, only its use tells.
  constexpr VkBufferUsageFlags kWritten = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
  if ((resource.as<VkBufferCreateInfo>()->usage & kWritten) == 0) return "upload";
  return traits & kDeviceLocal ? "custom" : traits & kHostCached ? "readback" : "upload";
}

// Without objects, and without what says only how it was made.
Json state_of(const Pipeline& pipeline) {
  Json state = Json::object();
  for (const Object* part : pipeline.parts) {
    Json own = Json::parse(api::info_json(part->encoded));
    for (const char* key :
         {"flags", "stage", "stageCount", "pStages", "layout", "renderPass", "basePipelineHandle",
          "basePipelineIndex", "pVertexInputState", "pDynamicState",
          "VkPipelineLibraryCreateInfoKHR", "VkGraphicsPipelineLibraryCreateInfoEXT",
          "VkPipelineCreateFlags2CreateInfo"})
      own.erase(key);
    for (auto& [key, value] : own.items()) {
      if (value.is_null()) continue;
      // Each library repeats the formats, and only the last of them must have them all.
      const bool is_weaker = state.contains(key) && value.dump().size() < state[key].dump().size();
      if (!is_weaker) state[key] = std::move(value);
    }
  }
  for (const VkDynamicState each : pipeline.dynamic)
    state["pDynamicStates"].push_back(api::name_of(each));
  for (const auto& shader : pipeline.shaders) {
    for (const auto& [id, bytes] : shader->specialisation) {
      uint64_t value = 0;
      std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof value),
                  reinterpret_cast<uint8_t*>(&value));
      state["specialisation"][stage_name(shader->stage)][std::to_string(id)] = value;
    }
  }
  return state;
}

}  // namespace

std::string input_layout_json(const VertexInput& input) {
  Json layout = Json::array();
  for (const VkVertexInputAttributeDescription& each : input.attributes) {
    const auto binding = std::ranges::find(input.bindings, each.binding, &VertexBinding::number);
    const bool per_instance = binding != input.bindings.end() && binding->per_instance;
    layout.push_back({{"semantic", kLocationSemantic},
                      {"index", each.location},
                      {"format", name_in_tables(each.format)},
                      {"slot", each.binding},
                      {"offset", each.offset},
                      {"per_instance", per_instance},
                      {"step_rate", per_instance ? binding->divisor : 0}});
  }
  return layout.dump();
}

void ObjectRows::add(const steps::Shader& shader) {
  const std::optional<Bytes> code =
      known_shaders_.insert(shader.hash).second ? file_.blob(shader.hash) : std::nullopt;
  if (!code) return;
  std::optional<std::string> reflection;
  try {
    reflection = reflection_json(*code);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its constants then show as words.
  }
  shaders_.add(shader, code->size(), reflection);
}

void ObjectRows::add(const Object& object) {
  const bool is_resource = object.is_buffer() || object.type == VK_OBJECT_TYPE_IMAGE;
  if ((!is_resource && object.type != VK_OBJECT_TYPE_PIPELINE) || !known_.insert(object.id).second)
    return;
  is_resource ? add_resource(object) : add_pipeline(object);
}

void ObjectRows::add_resource(const Object& resource) {
  if (const Placement& place = resource.place; place.memory)
    file_.append("OR IGNORE INTO placements", resource.id, place.memory->id, place.offset,
                 place.size);
  const auto insert = [&](const auto&... columns) {
    file_.insert("INTO resources", resource.id,
                 std::string_view(resource.traits & kOfSwapChain ? "back buffer" : ""), columns...);
  };
  if (resource.is_buffer()) {
    const uint64_t size = size_of_buffer(resource);
    return insert(std::string_view("buffer"), name_in_tables(VK_FORMAT_UNDEFINED), size, 1, 1, 1, 1,
                  1, memory_name(resource), size);
  }
  const Image& image = image_of(resource);
  const VkImageCreateInfo& info = image.info;
  uint64_t size = 0;
  for (uint32_t index = 0; index < image.subresources(); ++index)
    size += shape_of(resource, whole_subresource(resource, index)).bytes();
  const std::string_view dimension = image.is_volume()                    ? "texture3d"
                                     : info.imageType == VK_IMAGE_TYPE_1D ? "texture1d"
                                                                          : "texture2d";
  insert(dimension, name_in_tables(info.format), info.extent.width, info.extent.height,
         info.extent.depth, info.arrayLayers, info.mipLevels, static_cast<uint32_t>(info.samples),
         memory_name(resource), size);
}

void ObjectRows::add_pipeline(const Object& object) {
  const Pipeline& pipeline = object.facts<Pipeline>();
  for (const auto& shader : pipeline.shaders) shaders_.add_stage(object.id, shader->code->hash);
  file_.insert("INTO pipelines", object.id, std::string_view(""), state_of(pipeline).dump(),
               input_layout_json(pipeline.fixed.input));
}

CopyRow row_of(const Copy& copy, const Object& resource) {
  CopyRow row{.id = copy.id,
              .kind = copy.kind,
              .region = copy.region,
              .shape = shape_of(resource, copy.region),
              .inferred = copy.inferred,
              .order_dependent = copy.order_dependent,
              .deferred = copy.deferred};
  if (resource.is_buffer()) return row;
  const Image& image = image_of(resource);
  row.place = image.place_of(copy.region.subresource);
  // A view may show one plane alone, or each block as a texel.
  const api::FormatFacts &own = facts_of(image.info.format), &seen = facts_of(copy.format);
  const bool reads_alike = image.planes == 1 && seen.block_bytes == own.block_bytes &&
                           seen.block_width == own.block_width;
  row.format = name_in_tables(reads_alike ? copy.format : image.info.format);
  return row;
}

}  // namespace fp::vk
