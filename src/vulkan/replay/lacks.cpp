#include "vulkan/replay/lacks.h"

#include "base/text.h"
#include "vulkan/interpret/pipeline.h"
#include "vulkan/interpret/resources.h"
#include "vulkan/replay/replayed_memory.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk {
namespace {

// They are a module's first instructions, behind its header.
std::vector<uint32_t> capabilities_of(ByteView module) {
  constexpr size_t kHeaderBytes = 5 * kWord;
  constexpr uint32_t kCapabilityInstruction = 2 << 16 | 17;
  std::vector<uint32_t> all;
  ByteReader in(module.subspan(std::min(kHeaderBytes, module.size())));
  while (in.rest().size() >= 2 * kWord && in.get<uint32_t>() == kCapabilityInstruction)
    all.push_back(in.get<uint32_t>());
  return all;
}

class LackFinder : public api::Translator {
 public:
  explicit LackFinder(const ReplayDevice& device) : device_(device), gpu_(device.gpu()) {}

  void add(const Object& object) {
    if (object.type == VK_OBJECT_TYPE_DEVICE || object.type == VK_OBJECT_TYPE_DEVICE_MEMORY) return;
    api::Arena arena;
    api::decode_info(object.encoded, arena, *this);
    if (const auto* image = object.as<VkImageCreateInfo>()) add_image(replayed_image(*image));
    if (const auto* view = object.as<VkBufferViewCreateInfo>())
      add_buffer_format(view->format, "texels");
    if (object.is_buffer() && object.address != 0 && !has_lasting_address(object))
      has_loose_address_ = true;
    if (object.type != VK_OBJECT_TYPE_PIPELINE) return;
    const Pipeline& pipeline = object.facts<Pipeline>();
    for (const auto& each : pipeline.fixed.input.attributes)
      add_buffer_format(each.format, "vertices");
    for (const auto& shader : pipeline.shaders) add_shader(*shader);
  }

  void add_calls(ByteView calls) {
    api::Arena arena;
    for (ByteReader in(calls); !in.done(); arena.release()) {
      const CallId id = api::decode(in, arena, *this).id;
      const bool is_label = std::string_view(api::call_name(id)).contains("Label");
      if (!api::has_call(gpu_.functions, id) && !is_label) found_.emplace(api::call_name(id));
    }
  }

  std::set<std::string> finish() {
    if (follows_addresses_ && (has_loose_address_ || !device_.keeps_addresses)) {
      found_.emplace(
          has_loose_address_
              ? "the live run's buffer device addresses, which its driver could not keep "
                "(bufferDeviceAddressCaptureReplay); --runtime cpu needs none"
              : "the live run's buffer device addresses, which only its own adapter and driver "
                "can give again; --runtime cpu needs none");
    }
    return std::move(found_);
  }

 private:
  void saw(const api::StructShape& shape) override {
    if (device_.has(shape)) return;
    const std::string_view names = shape.extensions;
    found_.insert(text("{}, for {}",
                       names.empty() ? "a later Vulkan" : names.substr(0, names.find(' ')),
                       shape.name));
  }

  void add_image(const VkImageCreateInfo& info) {
    VkImageFormatProperties most{};
    const VkImageUsageFlags usage = info.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                                        ? VkFlags{VK_IMAGE_USAGE_TRANSFER_DST_BIT}
                                        : info.usage;
    if (gpu_.instance.GetPhysicalDeviceImageFormatProperties(
            gpu_.adapter, info.format, info.imageType, info.tiling, usage, info.flags, &most) < 0) {
      found_.insert(
          text("images of {} with the usage {:#x}", facts_of(info.format).name, info.usage));
    } else if ((most.sampleCounts & info.samples) == 0) {
      found_.insert(text("images of {} with {} samples", facts_of(info.format).name,
                         std::to_underlying(info.samples)));
    } else if (info.extent.width > most.maxExtent.width ||
               info.extent.height > most.maxExtent.height ||
               info.extent.depth > most.maxExtent.depth || info.arrayLayers > most.maxArrayLayers) {
      found_.insert(text("images of {}x{}x{} texels in {} layers", info.extent.width,
                         info.extent.height, info.extent.depth, info.arrayLayers));
    }
  }

  void add_buffer_format(VkFormat format, std::string_view use) {
    VkFormatProperties properties{};
    gpu_.instance.GetPhysicalDeviceFormatProperties(gpu_.adapter, format, &properties);
    if (properties.bufferFeatures == 0) found_.insert(text("{} of {}", use, facts_of(format).name));
  }

  void add_shader(const Shader& shader) {
    follows_addresses_ |= shader.info.reads_addresses || shader.info.writes_addresses;
    for (const uint32_t capability : capabilities_of(shader.code->bytes)) {
      const auto ways = std::ranges::equal_range(api::capability_enablers(), capability, {},
                                                 &api::Enabler::capability);
      const auto is_there = [&](const api::Enabler& way) {
        return way.version != 0         ? way.version <= device_.version
               : !way.extension.empty() ? device_.has_extension(way.extension)
                                        : device_.has_feature(way.features, way.offset);
      };
      // One that the live run's device did not enable either is the program's own risk.
      if (!ways.empty() && std::ranges::none_of(ways, is_there) &&
          std::ranges::any_of(ways, [&](const auto& way) { return device_.was_asked_for(way); }))
        found_.insert(text("the capability {} of SPIR-V", ways.front().name));
    }
  }

  const ReplayDevice& device_;
  const Gpu& gpu_;
  std::set<std::string> found_;
  bool follows_addresses_ = false;
  bool has_loose_address_ = false;
};

}  // namespace

std::set<std::string> find_lacks(const FrameFile& file, const ReplayDevice& device) {
  FileSteps steps(file);
  StoredObjects objects(steps);
  LackFinder finder(device);
  while (const std::optional<Step> step = steps.next()) {
    objects.follow(step->body);
    if (const auto* created = step->as<step::Created>()) finder.add(*objects.find(created->id));
    if (const auto* submission = step->as<step::Submission>()) finder.add_calls(submission->calls);
  }
  return finder.finish();
}

}  // namespace fp::vk
