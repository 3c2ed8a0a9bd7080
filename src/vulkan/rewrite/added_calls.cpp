#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::editing {
namespace {

class RenamedNeeds : public NeedsTranslator {
 public:
  RenamedNeeds(const Object& owner, const std::function<ObjectId(const Object&)>& rename)
      : NeedsTranslator(owner), rename_(rename) {}

 private:
  uint64_t handle_for(const Object& needed) override { return std::to_underlying(rename_(needed)); }

  const std::function<ObjectId(const Object&)>& rename_;
};

}  // namespace

Bytes changed_call(ByteView stored, const std::function<void(const api::Call&)>& change) {
  api::Arena arena;
  api::Translator plain;
  ByteReader in(stored);
  const api::Call call = api::decode(in, arena, plain);
  change(call);
  ByteWriter out;
  api::Namer ids;
  api::encode_call(out, call.id, call.arguments, ids);
  return out.copy();
}

Bytes changed_info(const Object& object, const std::function<ObjectId(const Object&)>& rename,
                   const std::function<void(VkBaseOutStructure&)>& change) {
  api::Arena arena;
  RenamedNeeds translator(object, rename);
  VkBaseOutStructure* const info = api::decode_info(object.encoded, arena, translator);
  change(*info);
  api::Namer ids;
  return api::encode_info(info, ids);
}

Bytes barrier_for_all(std::span<const VkImageMemoryBarrier> images) {
  constexpr VkAccessFlags kAny = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const VkMemoryBarrier all{
      .sType = kTagOf<VkMemoryBarrier>, .srcAccessMask = kAny, .dstAccessMask = kAny};
  return encoded(
      call::CmdPipelineBarrier{.srcStageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               .dstStageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               .memoryBarrierCount = 1,
                               .pMemoryBarriers = &all,
                               .imageMemoryBarrierCount = static_cast<uint32_t>(images.size()),
                               .pImageMemoryBarriers = images.data()});
}

}  // namespace fp::vk::editing
