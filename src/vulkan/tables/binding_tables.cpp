#include "vulkan/tables/binding_tables.h"

#include "base/text.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk {
namespace {

constexpr uint32_t kLongestListedArray = 64;

std::string_view kind_of_descriptor(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER: return "sampler";
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC: return "constant_buffer";
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return "read_write";
    default: return "read_only";
  }
}

std::string_view kind_declared(DeclaredKind kind) {
  return is_storage(kind)                      ? "read_write"
         : kind == DeclaredKind::UniformBuffer ? "constant_buffer"
         : kind == DeclaredKind::Sampler       ? "sampler"
                                               : "read_only";
}

// A row's `view` is what an image's view has beyond its part and its format.
struct ViewExtras {
  VkImageViewType type{};
  VkComponentMapping components{};
};

std::optional<std::string> extras_json(const BindingRow& row) {
  if (row.view.empty()) return std::nullopt;
  ViewExtras extras;
  std::memcpy(&extras, row.view.data(), sizeof extras);
  constexpr std::string_view kSources = "?01RGBA";
  std::string letters = "RGBA";
  const auto& [red, green, blue, alpha] = extras.components;
  for (size_t channel = 0; const uint32_t source : {red, green, blue, alpha}) {
    if (source != VK_COMPONENT_SWIZZLE_IDENTITY)
      letters[channel] = kSources[source < kSources.size() ? source : 0];
    ++channel;
  }
  return text(R"({{"viewType":"{}","components":"{}"}})", api::name_of(extras.type), letters);
}

void describe_access(const Access& access, BindingRow& row) {
  row.part = part_of(access);
  row.format = twin_of(access.format);
  row.writes = access.writes;
}

std::string words_json(std::ranges::range auto&& words) {
  std::string json = "[";
  for (const std::optional<uint32_t> word : words)
    json += text("{}{}", json.size() > 1 ? "," : "", word ? std::to_string(*word) : "null");
  return json + "]";
}

BindingRow pushed_row(const Action& action, const Shader& shader) {
  const std::vector<PushedWord>& pushed = action.state.pushed[std::to_underlying(shader.stage)];
  const size_t count =
      std::min<size_t>(align_up(shader.info.push_bytes, kWord), kMostPushBytes) / kWord;
  const auto word_at = [&](size_t i) {
    return i < pushed.size() && pushed[i].by != kNoCall ? std::optional(pushed[i].value)
                                                        : std::nullopt;
  };
  BindingRow row{
      .kind = "constants", .stage = stage_name(shader.stage), .slot = 0, .space = kPushSpace};
  if (!shader.info.push_name.empty()) row.name = shader.info.push_name;
  row.detail = words_json(std::views::iota(size_t{0}, count) | std::views::transform(word_at));
  return row;
}

void add_buffer_row(std::string_view kind, std::optional<uint32_t> slot, const BufferSlot& bound,
                    uint32_t stride, std::vector<BindingRow>& rows) {
  BindingRow& row =
      rows.emplace_back(BindingRow{.part = part_of(bound.access({})), .kind = kind, .slot = slot});
  row.stride = stride;
  if (!row.part.resource)
    row.status = bound.by == kNoCall ? BindingStatus::Unbound : BindingStatus::Null;
}

void add_targets(const Action& draw, std::vector<BindingRow>& rows) {
  for (uint32_t slot = 0; const Access& each : colour_targets(*draw.pass())) {
    if (each) describe_access(each, rows.emplace_back(BindingRow{.kind = "target", .slot = slot}));
    ++slot;
  }
  Access depth = depth_target(*draw.pass());
  if (!depth) return;
  if (const Pipeline* pipeline = draw.pipeline(); pipeline && depth.writes) {
    const auto flag = [&](VkDynamicState part, auto member) {
      return (pipeline->is_dynamic(part) ? draw.state.called : pipeline->fixed).tests.*member !=
             VK_FALSE;
    };
    using Tests = VkPipelineDepthStencilStateCreateInfo;
    const bool writes_depth = flag(VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, &Tests::depthTestEnable) &&
                              flag(VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, &Tests::depthWriteEnable);
    const bool writes_stencil =
        flag(VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, &Tests::stencilTestEnable);
    const uint32_t written =
        depth.part.planes & planes_with(image_of(*depth.resource).info.format,
                                        (writes_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
                                            (writes_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0));
    depth.writes = written != 0;
    if (depth.writes) depth.part.planes = written;
  }
  describe_access(depth, rows.emplace_back(BindingRow{.kind = "depth_target"}));
}

std::vector<BindingRow> fixed_rows(const Action& draw) {
  std::vector<BindingRow> rows;
  const ListState& state = draw.state;
  if (draw.pass()) add_targets(draw, rows);
  if (draw.indexed) {
    const uint32_t bytes = state.indices.stride;
    add_buffer_row("index_buffer", std::nullopt, state.indices, bytes, rows);
    rows.back().format = bytes == 4   ? DXGI_FORMAT_R32_UINT
                         : bytes == 2 ? DXGI_FORMAT_R16_UINT
                                      : DXGI_FORMAT_R8_UINT;
  }
  if (draw.has_vertices && draw.pipeline()) {
    const VertexInput& input = state.vertex_input();
    for (const VertexBinding& each : input.bindings) {
      if (!std::ranges::contains(input.attributes, each.number,
                                 &VkVertexInputAttributeDescription::binding))
        continue;
      add_buffer_row(
          "vertex_buffer", each.number,
          each.number < state.vertices.size() ? state.vertices[each.number] : BufferSlot{},
          state.stride_of(each), rows);
    }
  }
  for (uint32_t slot = 0; state.scope.streams && slot < state.streams.size(); ++slot) {
    if (!state.streams[slot].buffer) continue;
    rows.push_back({.part = part_of(state.streams[slot].access({})),
                    .kind = "stream_output",
                    .slot = slot,
                    .writes = true});
  }
  return rows;
}

}  // namespace

ResourcePart part_of(const Access& access) {
  if (!access) return {};
  const ObjectId id = access.resource->id;
  if (access.resource->is_buffer())
    return {id, access.bytes.first, access.bytes.end - access.bytes.first};
  const ImagePart& part = access.part;
  const auto first_plane = static_cast<uint32_t>(std::countr_zero(part.planes));
  return {.resource = id,
          .first_mip = part.mip,
          .mips = part.mips,
          .first_slice = part.slice,
          .slices = part.slices,
          .first_plane = first_plane,
          .planes = std::bit_width(part.planes) - first_plane};
}

BindingTables::BindingTables(FrameWriter& file, Objects& objects)
    : objects_(objects), sets_(file, extras_json), descriptors_(file, extras_json) {}

void BindingTables::start_submission() {
  arrays_.clear();
  addressed_.clear();
}

const std::string& BindingTables::sampler_json(const Object& sampler) {
  std::string& known = samplers_[sampler.id];
  if (known.empty()) known = api::info_json(sampler.encoded);
  return known;
}

void BindingTables::describe(const Descriptor& descriptor, const Access& access, BindingRow& row) {
  const Object* const target = object_of(descriptor.target);
  row.status = !descriptor.is_written() ? BindingStatus::Unbound
               : access                 ? BindingStatus::Bound
               : target                 ? BindingStatus::Invalid
                                        : BindingStatus::Null;
  describe_access(access, row);
  if (const auto* view = target ? target->as<VkImageViewCreateInfo>() : nullptr) {
    const ViewExtras extras{view->viewType, view->components};
    row.view.assign(reinterpret_cast<const char*>(&extras), sizeof extras);
  }
}

void BindingTables::add(const step::Descriptors& changes, int64_t event) {
  const Object* const set = objects_.find(changes.set);
  if (!set || set->type != VK_OBJECT_TYPE_DESCRIPTOR_SET ||
      slots_in_set(*set) <= kLongestListedArray)
    return;
  descriptors_.add_heap(set->id, "descriptor_set", slots_in_set(*set));
  for (const step::Slot& slot : changes.slots) {
    const Descriptor& held = set->contents.slots[slot.index];
    BindingRow row{.kind = kind_of_descriptor(held.type)};
    Object* const target = object_of(held.target);
    describe(held,
             target && target->is_buffer() ? buffer_access(target, held.offset, held.range, {})
                                           : view_access(target, {}),
             row);
    if (held.sampler) row.detail = sampler_json(*object_of(held.sampler));
    if (held.sampler && !target) row.status = BindingStatus::Bound;
    descriptors_.add(set->id, slot.index, event, descriptors_.add_content(row));
  }
}

void BindingTables::add_element(const Bound& bound, uint32_t element, const BindingRow& common,
                                Rows& rows) {
  const DeclaredKind kind = bound.declared.kind;
  const Descriptor held =
      element < bound.descriptors.size() ? bound.descriptors[element] : Descriptor{};
  if (kind != DeclaredKind::Sampler) {
    BindingRow& row = rows.emplace_back(common);
    if (held.is_written()) row.kind = kind_of_descriptor(held.type);
    describe(held, held.is_written() ? bound.access(element) : Access{}, row);
  }
  if (kind != DeclaredKind::Sampler && kind != DeclaredKind::CombinedImage) return;
  BindingRow& row = rows.emplace_back(common);
  row.kind = "sampler";
  const Object* const sampler = bound.sampler(element);
  if (sampler) row.detail = sampler_json(*sampler);
  row.status = sampler ? BindingStatus::Bound : BindingStatus::Unbound;
}

void BindingTables::add_bound(const Bound& bound, bool skipped, Rows& listed,
                              std::vector<int64_t>& possible) {
  const DeclaredBinding& declared = bound.declared;
  BindingRow row{.kind = kind_declared(declared.kind),
                 .stage = stage_name(bound.shader.stage),
                 .slot = declared.binding,
                 .space = declared.set};
  if (!declared.name.empty()) row.name = declared.name;
  if (!bound.binding || (skipped && bound.set->set)) {
    row.status = bound.binding ? BindingStatus::NotCaptured : BindingStatus::Unbound;
    return listed.push_back(std::move(row));
  }
  if (bound.binding->is_inline()) {
    std::vector<uint32_t> words(bound.inline_bytes.size() / kWord);
    std::copy_n(bound.inline_bytes.begin(), words.size() * kWord,
                reinterpret_cast<uint8_t*>(words.data()));
    row.kind = "constants";
    row.detail = words_json(words);
    return listed.push_back(std::move(row));
  }
  const uint32_t count = std::min(declared.count, bound.binding->count);
  if (count <= kLongestListedArray || !bound.is_inferred()) {
    const auto add = [&](uint32_t element) {
      if (declared.count != 1) row.descriptor = element;
      if (declared.count != 1 && row.name) row.name = text("{}[{}]", declared.name, element);
      add_element(bound, element, row, listed);
    };
    declared.elements.empty() ? void(std::ranges::for_each(std::views::iota(0U, count), add))
                              : void(std::ranges::for_each(declared.elements, add));
    return;
  }
  const auto [known, is_new] = arrays_.try_emplace(
      {bound.set->set, bound.binding, bound.descriptors.size(), declared.written});
  if (is_new || !bound.set->set) {
    Rows held;
    for (uint32_t element = 0; element < bound.descriptors.size(); ++element) {
      if (const Access access = bound.access(element))
        describe_access(access, held.emplace_back(BindingRow{
                                    .kind = kind_of_descriptor(bound.descriptors[element].type)}));
    }
    known->second = sets_.set_of(held);
  }
  if (known->second) possible.push_back(*known->second);
  row.status = BindingStatus::Array;
  row.writes = declared.written;
  row.slots = declared.count == kUnbounded ? std::nullopt : std::optional(declared.count);
  if (bound.set->set)
    std::tie(row.heap, row.descriptor) = std::pair(bound.set->set->id, bound.binding->first);
  listed.push_back(std::move(row));
}

void BindingTables::add_addressed(const Shader& shader, Rows& listed,
                                  std::vector<int64_t>& possible) {
  const bool writes = shader.info.writes_addresses;
  const std::string_view kind = writes ? "read_write" : "read_only";
  listed.push_back({.kind = kind,
                    .stage = stage_name(shader.stage),
                    .slots = std::nullopt,
                    .name = "buffer device addresses",
                    .writes = writes,
                    .status = BindingStatus::Array});
  const auto [known, is_new] = addressed_.try_emplace(writes);
  if (is_new) {
    Rows all;
    for (Object* buffer : objects_.addressed())
      all.push_back({.part = part_of(buffer_access(buffer, 0, VK_WHOLE_SIZE, {})),
                     .kind = kind,
                     .writes = writes});
    known->second = sets_.set_of(all);
  }
  if (known->second) possible.push_back(*known->second);
}

void BindingTables::add(int64_t event, const Action& action, bool skipped) {
  if (action.kind == ActionKind::Draw)
    sets_.add(event, /*possible=*/false, sets_.set_of(fixed_rows(action)));
  if (!action.pipeline()) return;
  // What tends to change with each draw has a set of its own, so that the rest is stored once.
  Rows listed, moving;
  std::vector<int64_t> possible;
  for (const auto& shader : action.pipeline()->shaders) {
    for (const DeclaredBinding& declared : shader->info.bindings) {
      const Bound bound = bound_at(action, *shader, declared, objects_);
      add_bound(bound, skipped,
                bound.binding && takes_dynamic_offset(bound.binding->type) ? moving : listed,
                possible);
    }
    if (shader->info.push_bytes > 0 && shader->stage != Stage::Library)
      moving.push_back(pushed_row(action, *shader));
    if (shader->info.reads_addresses || shader->info.writes_addresses)
      add_addressed(*shader, listed, possible);
  }
  for (const Rows* rows : {&listed, &moving})
    sets_.add(event, /*possible=*/false, sets_.set_of(*rows));
  for (const int64_t set : possible) sets_.add(event, /*possible=*/true, set);
}

}  // namespace fp::vk
