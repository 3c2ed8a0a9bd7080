#include "vulkan/soft/set_bindings.h"

#include "base/text.h"
#include "vulkan/interpret/bindings.h"
#include "vulkan/shader/read_module.h"
#include "vulkan/soft/views.h"

namespace fp::vk::soft {
namespace {

bool fits_declared(VkDescriptorType type, const ir::Resource& declared) {
  const bool is_storage = declared.access == ir::Access::ReadWrite;
  if (declared.access == ir::Access::Sampler) return takes_sampler(type);
  if (declared.access == ir::Access::Constants)
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  if (declared.shape == ir::Shape::Raw)
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  if (declared.shape == ir::Shape::Buffer)
    return type == (is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                               : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
  return takes_image_info(type) && type != VK_DESCRIPTOR_TYPE_SAMPLER &&
         is_storage == (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
}

// One that is combined with an image samples only that.
bool may_sample_cubes(const ir::Module& module, const ir::Resource& sampler) {
  const auto image = std::ranges::find_if(module.resources, [&](const ir::Resource& each) {
    return each.access == ir::Access::ReadOnly && each.space == sampler.space &&
           each.first == sampler.first;
  });
  if (image != module.resources.end()) return ir::is_cube(image->shape);
  return std::ranges::any_of(module.resources, ir::is_cube, &ir::Resource::shape);
}

}  // namespace

const cpu::View& SetBindings::view(Stage stage, const ir::Resource& declared, uint32_t index) {
  const std::scoped_lock lock(mutex_);
  const std::tuple key(stage, &declared, index);
  const auto found = known_.find(key);
  return found != known_.end() ? found->second
                               : known_.emplace(key, make(stage, declared, index)).first->second;
}

cpu::View SetBindings::make(Stage stage, const ir::Resource& declared, uint32_t index) {
  switch (declared.space) {
    case kPushSpace: return pushed(stage);
    case kCallSpace: {
      cpu::View view = index == kCallSlot ? call_constants(stage) : address_table();
      view.is_ours = true;
      return view;
    }
    case kAddressSpace: return at_address(index);
    default: return in_set(stage, declared, index - declared.first);
  }
}

cpu::View SetBindings::kept(ByteView bytes) {
  Bytes& own = kept_.emplace_back(bytes.begin(), bytes.end());
  own.resize(align_up(own.size(), kWord));
  return {.bytes = own.data(), .size = own.size()};
}

cpu::View SetBindings::in_set(Stage stage, const ir::Resource& declared, uint32_t element) {
  const DeclaredBinding wanted{
      .set = declared.space, .binding = declared.first, .count = kUnbounded};
  const Bound bound =
      bound_at(action_, *action_.pipeline()->shader(stage), wanted, machine_.objects);
  if (!bound.binding)
    return {.fault = cpu::Fault::Unbound,
            .lack = text("a shader uses binding {} of set {}, which is not bound", declared.first,
                         declared.space)};
  if (bound.binding->is_inline()) {
    cpu::View block = kept(bound.inline_bytes);
    if (declared.access != ir::Access::Constants) return {.fault = cpu::Fault::WrongType};
    return block;
  }
  if (element >= std::min(declared.count, bound.binding->count))
    return {.fault = cpu::Fault::OutOfRange,
            .lack = "a shader uses a descriptor past the end of its array"};
  const bool samples = declared.access == ir::Access::Sampler;
  if (const Object* sampler = samples ? bound.sampler(element) : nullptr)
    return sampler_view(*sampler->as<VkSamplerCreateInfo>(),
                        may_sample_cubes(work_.pipeline.shader(stage)->module, declared));
  if (element >= bound.descriptors.size() || !bound.descriptors[element].is_written())
    return {.fault = cpu::Fault::Unwritten};
  const Descriptor& descriptor = bound.descriptors[element];
  if (!fits_declared(descriptor.type, declared)) return {.fault = cpu::Fault::WrongType};
  // Only a null image may come with no sampler.
  if (samples) return {.lack = descriptor.target ? "its sampler is not in the capture" : ""};
  const Object* const target = object_of(descriptor.target);
  const Access access = bound.access(element);
  if (!access) return {.fault = target && !target->alive ? cpu::Fault::Dead : cpu::Fault::None};
  if (access.resource->is_buffer()) return of_buffer(access, declared);
  cpu::View view = texels_view(machine_.memory, access, stage == work_.lazy_stage);
  apply_image_view(*target->as<VkImageViewCreateInfo>(), view);
  return view;
}

cpu::View SetBindings::of_buffer(Access access, const ir::Resource& declared) {
  cpu::View view = bytes_view(machine_.memory, access);
  view.has_no_end = !machine_.guards_buffers;
  if (declared.access == ir::Access::Constants && view.size % kWord != 0) {
    // The executor reads constants in whole words.
    const cpu::View padded = kept({view.bytes, view.size});
    std::tie(view.bytes, view.size) = std::pair(padded.bytes, padded.size);
  }
  return view;
}

cpu::View SetBindings::pushed(Stage stage) {
  std::vector<uint32_t> words;
  for (const PushedWord& each : action_.state.pushed[std::to_underlying(stage)])
    words.push_back(each.value);
  // What was never pushed has no defined value, but is inside the block.
  words.resize(
      align_up(std::min<size_t>(action_.pipeline()->shader(stage)->info.push_bytes, kMostPushBytes),
               kWord) /
      kWord);
  return kept(view_bytes(words.data(), words.size() * kWord));
}

cpu::View SetBindings::call_constants(Stage stage) {
  const cpu::Shader* const control = work_.pipeline.shader(Stage::Hull);
  const CallConstants constants{.groups = work_.draw.groups,
                                .draw_index = draw_index_,
                                .patch_vertices = stage == Stage::Domain && control
                                                      ? control->module.most_vertices
                                                      : work_.draw.control_points};
  return kept(view_bytes(&constants, sizeof constants));
}

const std::vector<SetBindings::AddressRun>& SetBindings::address_runs() {
  if (!address_runs_.empty()) return address_runs_;
  const auto end_of = [](const Object* buffer) {
    return buffer->address + size_of_buffer(*buffer);
  };
  // Where buffers overlap, the one that reaches farthest stands for them.
  std::vector<Object*> buffers = machine_.objects.addressed();
  std::ranges::stable_sort(buffers, {}, end_of);
  RangeMap<Object*> owners;
  owners.set({0, UINT64_MAX}, nullptr);
  for (Object* each : buffers) owners.set({each->address, end_of(each)}, each);
  for (const auto& [range, buffer] : owners.overlapping({0, UINT64_MAX}))
    address_runs_.push_back({.address = range.first, .buffer = buffer});
  return address_runs_;
}

cpu::View SetBindings::address_table() {
  std::vector<uint64_t> table{address_runs().size()};
  for (const AddressRun& each : address_runs()) table.push_back(each.address);
  return kept(view_bytes(table.data(), table.size() * sizeof(uint64_t)));
}

cpu::View SetBindings::at_address(uint32_t entry) {
  const AddressRun run = entry < address_runs().size() ? address_runs()[entry] : AddressRun{};
  if (!run.buffer) return {.lack = "a shader uses an address that lies in no buffer"};
  cpu::View view = bytes_view(
      machine_.memory,
      buffer_access(run.buffer, run.address - run.buffer->address, VK_WHOLE_SIZE, Role::Shader));
  view.has_no_end = true;
  return view;
}

}  // namespace fp::vk::soft
