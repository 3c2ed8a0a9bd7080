#include "vulkan/check/descriptor_check.h"

#include "base/text.h"
#include "vulkan/interpret/bindings.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk::checking {
namespace {

// A longer array is a bindless one in all but name: most of its slots are not meant for this draw.
constexpr uint32_t kLongestArray = 64;

bool serves(VkDescriptorType type, const DeclaredBinding& declared) {
  using enum DeclaredKind;
  const auto has = [&](auto... kinds) {
    return ((declared.kinds >> std::to_underlying(kinds) & 1) || ...);
  };
  switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER: return has(Sampler);
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return has(Sampler, CombinedImage, SampledImage);
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE: return has(SampledImage);
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE: return has(StorageImage);
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER: return has(UniformTexels);
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return has(StorageTexels);
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return has(UniformBuffer);
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return has(StorageBuffer);
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT: return has(InputAttachment);
    default: return true;
  }
}

std::string_view declared_noun(DeclaredKind kind) {
  // In the order of DeclaredKind.
  constexpr std::array kNouns{"a sampler",
                              "a combined image and sampler",
                              "a sampled image",
                              "a storage image",
                              "a uniform texel buffer",
                              "a storage texel buffer",
                              "a uniform buffer",
                              "a storage buffer",
                              "an input attachment",
                              "an acceleration structure"};
  return kNouns.at(std::to_underlying(kind));
}

// Then only those of its descriptors must be valid that a thread really uses.
bool is_partly_bound(const Bound& bound) {
  const auto& info = *bound.set->layout->as<VkDescriptorSetLayoutCreateInfo>();
  const auto* const flags = find_in<VkDescriptorSetLayoutBindingFlagsCreateInfo>(info.pNext);
  if (!flags) return false;
  for (const auto [each, own] : std::views::zip(items(info.pBindings, info.bindingCount),
                                                items(flags->pBindingFlags, flags->bindingCount))) {
    if (each.binding == bound.binding->number)
      return own & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
  }
  return false;
}

class BindingCheck {
 public:
  BindingCheck(const CheckedCall& call, const Bound& bound, Findings& findings,
               std::vector<Touch>& out)
      : call_(call),
        bound_(bound),
        declared_(bound.declared),
        findings_(findings),
        out_(out),
        is_sure_(surely_runs(call.action)) {}

  // False if the shader can reach more than was added.
  bool run() {
    if (!fits_layout()) return true;
    if (bound_.binding->is_inline()) return true;
    const bool is_loose = is_partly_bound(bound_);
    if (bound_.is_inferred() && (is_loose || declared_.count > kLongestArray)) return false;
    is_sure_ &= !is_loose && !bound_.is_inferred();
    for (uint32_t element = 0; declared_.elements.empty() && element < declared_.count; ++element)
      check_element(element);
    for (const uint32_t element : declared_.elements) check_element(element);
    return !bound_.is_inferred();
  }

 private:
  bool fits_layout() {
    const std::vector<BoundSet>& sets = call_.action.bind_point().sets;
    if (declared_.set >= sets.size() || !sets[declared_.set].layout)
      return report(FindingKind::UnwrittenDescriptor, 0, "is in a set that is not bound");
    if (!bound_.binding)
      return report(FindingKind::OutOfHeap, 0, "is not in the set that is bound");
    return serves(bound_.binding->type, declared_) || report_type(0, bound_.binding->type);
  }

  void check_element(uint32_t element) {
    const SetBinding& binding = *bound_.binding;
    const uint32_t slots = bound_.set->set ? slots_in_set(*bound_.set->set) : UINT32_MAX;
    const uint32_t count = std::min(binding.count, slots - std::min(slots, binding.first));
    const Descriptor held =
        element < bound_.descriptors.size() ? bound_.descriptors[element] : Descriptor{};
    const Object* const target = object_of(held.target);
    const Object* const resource =
        !target || target->is_buffer() ? target : view_access(target, {}).resource;
    if (element >= count) {
      report(FindingKind::OutOfHeap, element,
             text("lies past the binding's {}", count_text(count, "descriptor")));
    } else if (binding.type == VK_DESCRIPTOR_TYPE_SAMPLER && !binding.samplers.empty()) {
      return;
    } else if (!held.is_written()) {
      report(FindingKind::UnwrittenDescriptor, element,
             "was never written, or names something that was destroyed");
    } else if (!serves(held.type, declared_)) {
      report_type(element, held.type);
    } else if (resource && (!target->alive || !resource->is_usable())) {
      report(FindingKind::DeadResource, element,
             !resource->alive ? "names a resource that was destroyed"
             : !target->alive ? "names a view that was destroyed"
                              : "names a resource whose memory was freed",
             resource->id);
    } else if (Access access = bound_.access(element); access && !bound_.is_inferred()) {
      access.layout = held.layout;
      // A shader that only asks for a size reads nothing.
      if (declared_.read || access.writes)
        out_.push_back({.access = access,
                        .stages = stage_of_shader(bound_.shader.stage),
                        .sure = is_sure_,
                        .shader = bound_.shader.code->hash});
    }
  }

  bool report_type(uint32_t element, VkDescriptorType type) {
    return report(FindingKind::WrongDescriptorType, element,
                  text("is of the type {}, and the shader takes it for {}",
                       api::name_of(type, "VK_DESCRIPTOR_TYPE_"), declared_noun(declared_.kind)));
  }

  // Always false.
  bool report(FindingKind kind, uint32_t element, std::string_view fault,
              ObjectId resource = ObjectId::None) {
    const std::vector<BoundSet>& sets = call_.action.bind_point().sets;
    const bool was_bound = declared_.set < sets.size() && !sets[declared_.set].by.empty();
    findings_.add(
        {.kind = kind,
         .certain = is_sure_,
         .at = call_.at,
         .earlier = was_bound ? call_.site_of(sets[declared_.set].by.back()) : EventSite{},
         .resource = resource,
         .shader = bound_.shader.code->hash,
         .detail = uint64_t{declared_.set} << 32 | declared_.binding},
        [&] {
          return text("Binding {}{} of set {}{} {}.{}", declared_.binding,
                      declared_.count != 1 ? text("[{}]", element) : "", declared_.set,
                      declared_.name.empty() ? "" : text(" ({})", declared_.name), fault,
                      is_sure_ ? "" : " That is fine if no thread uses it.");
        });
    return false;
  }

  const CheckedCall& call_;
  const Bound& bound_;
  const DeclaredBinding& declared_;
  Findings& findings_;
  std::vector<Touch>& out_;
  bool is_sure_;
};

}  // namespace

bool check_descriptors(const CheckedCall& call, Objects& objects, Findings& findings,
                       std::vector<Touch>& out) {
  const Pipeline* const pipeline = call.action.pipeline();
  bool is_whole = pipeline && std::ranges::all_of(pipeline->shaders, [](const auto& shader) {
                    return shader->problem.empty() && !shader->info.reads_addresses &&
                           !shader->info.writes_addresses;
                  });
  for_each_bound(call.action, objects, [&](const Bound& bound) {
    is_whole &= BindingCheck(call, bound, findings, out).run();
  });
  return is_whole;
}

}  // namespace fp::vk::checking
