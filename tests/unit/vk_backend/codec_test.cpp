#include "vulkan/api/codec.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "inspect/action_facts.h"

namespace fp::vk {
namespace {

Bytes encoded(const auto& call) {
  ByteWriter out;
  api::Namer namer;
  api::encode(out, call, namer);
  return out.copy();
}

// What the bytes decode to, encoded again.
Bytes round_trip(ByteView bytes) {
  ByteReader in(bytes);
  api::Arena arena;
  api::Translator same;
  const api::Call call = api::decode(in, arena, same);
  ByteWriter out;
  api::Namer namer;
  api::encode_call(out, call.id, call.arguments, namer);
  return out.copy();
}

Bytes rendering_with_garbage(uint32_t garbage) {
  VkRenderingAttachmentInfo loaded{.sType = kTagOf<VkRenderingAttachmentInfo>,
                                   .imageView = reinterpret_cast<VkImageView>(7)};
  std::ranges::fill(loaded.clearValue.color.uint32, garbage);
  VkRenderingAttachmentInfo depth = loaded;
  depth.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  depth.clearValue.depthStencil.depth = 0.5F;
  const VkRenderingInfo info{.sType = kTagOf<VkRenderingInfo>,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &loaded,
                             .pDepthAttachment = &depth};
  return encoded(call::CmdBeginRendering{&info});
}

TEST(VulkanCodec, ACallComesBackAsItWas) {
  const Bytes bytes = rendering_with_garbage(9);
  EXPECT_EQ(round_trip(bytes), bytes);
}

TEST(VulkanCodec, OnlyTheClearValuesThatCountArePrinted) {
  const VkImageAspectFlags cleared[] = {0, VK_IMAGE_ASPECT_DEPTH_BIT};
  const std::string json = api::arguments_json(rendering_with_garbage(9), cleared);
  EXPECT_EQ(json, api::arguments_json(rendering_with_garbage(10), cleared));
  EXPECT_THAT(json, testing::HasSubstr(R"("clearValue":{"depthStencil":{"depth":0.5}})"));
}

TEST(VulkanCodec, AnUnknownStructureIsReportedAndLeftOut) {
  struct Counting : api::Namer {
    void unknown(VkStructureType tag) override { tags.push_back(tag); }
    std::vector<VkStructureType> tags;
  } namer;
  const VkBaseInStructure foreign{VK_STRUCTURE_TYPE_VIDEO_PROFILE_LIST_INFO_KHR};
  VkBufferCreateInfo info{.sType = kTagOf<VkBufferCreateInfo>, .size = 4};
  const Bytes plain = api::encode_info(&info, namer);
  info.pNext = &foreign;
  EXPECT_EQ(api::encode_info(&info, namer), plain);
  EXPECT_THAT(namer.tags, testing::ElementsAre(foreign.sType));
}

TEST(VulkanCodec, RandomBytesAreRefusedOrDecodeForGood) {
  std::mt19937 random(1);
  size_t accepted = 0, refused = 0;
  for (size_t number = 1; number <= api::call_shapes().size(); ++number) {
    for (int round = 0; round < 50; ++round) {
      ByteWriter out;
      out.put(static_cast<CallId>(number));
      for (size_t words = random() % 40; words > 0; --words) out.put<uint32_t>(random() % 3);
      Bytes once;
      try {
        once = round_trip(out.view());
      } catch (const Error&) {
        ++refused;
        continue;
      }
      ++accepted;
      EXPECT_EQ(round_trip(once), once) << api::call_name(static_cast<CallId>(number));
      EXPECT_TRUE(Json::accept(api::arguments_json(once)));
    }
  }
  EXPECT_GT(accepted, 1000);
  EXPECT_GT(refused, 1000);
}

// NOLINTNEXTLINE(misc-no-recursion): no structure holds itself but through its chain.
void check_names(const api::StructShape& shape) {
  for (const api::Member& member : shape.members) {
    if (member.form == api::Form::Struct) check_names(*member.shape);
    if (member.form <= api::Form::Float || member.form == api::Form::Handle) {
      EXPECT_EQ(names_vulkan_object(member.name), member.form == api::Form::Handle)
          << shape.name << "." << member.name;
    }
  }
}

TEST(VulkanCodec, DiffKnowsEachHandleByItsName) {
  std::ranges::for_each(api::call_shapes(), check_names);
  check_names(*api::shape_with_tag(kTagOf<VkRenderPassAttachmentBeginInfo>));
}

}  // namespace
}  // namespace fp::vk
