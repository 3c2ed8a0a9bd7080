// Enhanced barriers, the endings of render passes, and bundles.
#include <gtest/gtest.h>

#include "d3d12/api/calls.h"
#include "d3d12/plan/initial_contents.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

using namespace api::list;

constexpr auto kDrawn = D3D12_BARRIER_LAYOUT_RENDER_TARGET;
constexpr auto kShown = D3D12_BARRIER_LAYOUT_SHADER_RESOURCE;
constexpr auto kInCommon = D3D12_BARRIER_LAYOUT_COMMON;

class Enhanced : public testing::Test, protected TestFrame {
 protected:
  D3D12_TEXTURE_BARRIER change(D3D12_BARRIER_LAYOUT from, D3D12_BARRIER_LAYOUT to) const {
    return {.LayoutBefore = from,
            .LayoutAfter = to,
            .pResource = api::pointer_for<ID3D12Resource>(image),
            .Subresources = {kAll}};
  }

  void issue(const D3D12_TEXTURE_BARRIER& barrier) {
    const D3D12_BARRIER_GROUP group{
        .Type = D3D12_BARRIER_TYPE_TEXTURE, .NumBarriers = 1, .pTextureBarriers = &barrier};
    call(Barrier{1, &group});
  }

  Plan initial_contents() {
    ResourceUse use;
    use.parts.add({0, 1});
    Plan plan;
    InitialContents(settings.budget).add_unknown(*resource(image), use, plan);
    return plan;
  }

  const ObjectId image = texture(kCommon);
};

TEST_F(Enhanced, ATargetIsCopiedThroughCommonAndItsBarrierEndsThePass) {
  issue(change(kInCommon, kDrawn));
  bind({view(DescriptorKind::Rtv, image)});
  draw();
  issue(change(kDrawn, kShown));
  issue(change(kShown, kDrawn));
  draw();
  const Plan plan = submit().plan;
  EXPECT_EQ(plan.passes.size(), 2U);
  ASSERT_EQ(plan.copies.size(), 2U);
  const Copy& copy = plan.copies[0];
  EXPECT_EQ(std::tuple(copy.layouts.now, copy.from, copy.back),
            std::tuple(kDrawn, kCommon, kCommon));
}

TEST_F(Enhanced, ASplitBarrierIsEndedForACopyAndBegunAgain) {
  auto begin = change(kDrawn, kShown);
  begin.SyncAfter = D3D12_BARRIER_SYNC_SPLIT;
  begin.AccessBefore = D3D12_BARRIER_ACCESS_RENDER_TARGET;
  issue(begin);
  submit();
  const Layouts layouts = initial_contents().copies.at(0).layouts;

  LayoutBarriers out;
  out.to_common(nullptr, 0, layouts);
  const D3D12_TEXTURE_BARRIER end = *out.rounds().at(0).pTextureBarriers;
  EXPECT_EQ(std::tuple(end.SyncBefore, end.AccessBefore, end.LayoutBefore, end.LayoutAfter),
            std::tuple(D3D12_BARRIER_SYNC_SPLIT, begin.AccessBefore, kDrawn, kShown));
  EXPECT_EQ(out.rounds().at(1).pTextureBarriers->LayoutBefore, kShown);

  LayoutBarriers back;
  back.from_common(nullptr, 0, layouts);
  EXPECT_EQ(back.rounds().at(0).pTextureBarriers->LayoutAfter, kDrawn);
  EXPECT_EQ(back.rounds().at(1).pTextureBarriers->SyncAfter, D3D12_BARRIER_SYNC_SPLIT);
}

TEST_F(Enhanced, AComputeQueuesLayoutNeedsAComputeList) {
  issue(change(kInCommon, D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_SHADER_RESOURCE));
  submit(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  EXPECT_EQ(list_type_for(initial_contents().copies.at(0).layouts),
            D3D12_COMMAND_LIST_TYPE_COMPUTE);
}

TEST_F(Enhanced, UndefinedHoldsNothingAndADiscardKeepsWhatItLeft) {
  issue(change(kInCommon, D3D12_BARRIER_LAYOUT_UNDEFINED));
  submit();
  const Plan initial = initial_contents();
  EXPECT_TRUE(initial.copies.empty() && initial.gaps.empty());

  auto discard = change(D3D12_BARRIER_LAYOUT_UNDEFINED, kDrawn);
  discard.Flags = D3D12_TEXTURE_BARRIER_FLAG_DISCARD;
  issue(discard);
  EXPECT_EQ(submit().plan.copies.at(0).kind, CopyKind::Undefined);
}

TEST_F(Enhanced, ABufferMayBeWrittenAfterItWasRead) {
  const ObjectId words = buffer();
  call(SetPredication{api::pointer_for<ID3D12Resource>(words)});
  call(SetPredication{});
  const D3D12_GLOBAL_BARRIER all{};
  const D3D12_BARRIER_GROUP group{
      .Type = D3D12_BARRIER_TYPE_GLOBAL, .NumBarriers = 1, .pGlobalBarriers = &all};
  call(Barrier{1, &group});
  slots[0] = {DescriptorKind::Uav, true, words};
  slots[0].uav = {.Format = DXGI_FORMAT_R32_UINT,
                  .ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
                  .Buffer = {0, 4}};
  use_shader({{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 0, 1, kUnbounded}});
  dispatch();
  EXPECT_EQ(submit().plan.copies.back().kind, CopyKind::Output);
}

TEST_F(Enhanced, ACopyGivesABufferNoLegacyState) {
  const ObjectId words = buffer();
  use_shader({{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 0, 0}});
  dispatch(words);
  const D3D12_BUFFER_BARRIER flush{.pResource = api::pointer_for<ID3D12Resource>(words)};
  const D3D12_BARRIER_GROUP group{
      .Type = D3D12_BARRIER_TYPE_BUFFER, .NumBarriers = 1, .pBufferBarriers = &flush};
  call(Barrier{1, &group});
  const Copy copy = submit().plan.copies.at(0);
  EXPECT_EQ(std::tuple(copy.from, copy.back, copy.layouts.enhanced()),
            std::tuple(kUav, kCommon, false));
}

TEST_F(Enhanced, ARangeCoversMipsSlicesAndPlanes) {
  const ObjectId planes = add(
      {D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 8, 8, 2, 3, DXGI_FORMAT_D24_UNORM_S8_UINT, {1, 0}},
      kCommon);
  auto barrier = change(kInCommon, kShown);
  barrier.pResource = api::pointer_for<ID3D12Resource>(planes);
  barrier.Subresources = {1, 2, 1, 1, 1, 1};
  issue(barrier);
  barrier.Subresources = {4};  // With no mips, it is an index.
  issue(barrier);
  submit();
  std::vector<uint32_t> moved;
  for (uint32_t index = 0; index < 12; ++index) {
    if (resource(planes)->state.subresources.at(index).layouts.enhanced()) moved.push_back(index);
  }
  EXPECT_EQ(moved, (std::vector<uint32_t>{4, 10, 11}));
}

TEST_F(Enhanced, CopiesUseTheKindOfBarrierThatATextureIsUnder) {
  constexpr auto kOfTheQueue = D3D12_BARRIER_LAYOUT_DIRECT_QUEUE_SHADER_RESOURCE;
  issue(change(kInCommon, kOfTheQueue));
  submit();
  Copy copy = initial_contents().copies.at(0);
  EXPECT_EQ(std::pair(copy.layouts.now, copy.from), std::pair(kOfTheQueue, kCommon));
  EXPECT_FALSE(queue_allows(D3D12_COMMAND_LIST_TYPE_COMPUTE, copy.layouts));

  issue(change(kOfTheQueue, kInCommon));
  barrier(image, kCommon, kRead);
  submit();
  copy = initial_contents().copies.at(0);
  EXPECT_EQ(std::pair(copy.layouts.enhanced(), copy.from), std::pair(false, kRead));
}

TEST_F(Enhanced, ATextureThatWasWrittenInCommonStaysThere) {
  auto* const source = api::pointer_for<ID3D12Resource>(texture(kCommon));
  call(CopyResource{api::pointer_for<ID3D12Resource>(image), source});
  issue(change(kInCommon, kInCommon));
  submit();
  EXPECT_EQ(initial_contents().copies.at(0).back, kCommon);
}

TEST_F(Enhanced, UndefinedOnBothSidesKeepsTheLayout) {
  issue(change(kInCommon, kShown));
  issue(change(D3D12_BARRIER_LAYOUT_UNDEFINED, D3D12_BARRIER_LAYOUT_UNDEFINED));
  EXPECT_TRUE(submit().plan.copies.empty());
  EXPECT_EQ(initial_contents().copies.at(0).layouts.now, kShown);
}

class Endings : public testing::Test, protected TestFrame {
 protected:
  void render_pass(ObjectId target, const D3D12_RENDER_PASS_ENDING_ACCESS& ending,
                   D3D12_RENDER_PASS_FLAGS flags = {},
                   const D3D12_RENDER_PASS_BEGINNING_ACCESS& beginning = {}) {
    const D3D12_RENDER_PASS_RENDER_TARGET_DESC desc{{1}, beginning, ending};
    call(api::View{{1}, view(DescriptorKind::Rtv, target)});
    call(BeginRenderPass{1, &desc, nullptr, flags});
    draw();
    call(EndRenderPass{});
  }

  const ObjectId a = texture(kTarget);
};

TEST_F(Endings, ADiscardedPlaneIsAGapWhoseBytesArePutBack) {
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD});
  const Plan plan = submit().plan;
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::Undefined);
  ASSERT_EQ(plan.copies.size(), 1U);
  EXPECT_EQ(plan.copies[0].kind, CopyKind::Undefined);
}

TEST_F(Endings, NoAccessIsReadOnly) {
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_NO_ACCESS});
  const Plan plan = submit().plan;
  EXPECT_TRUE(plan.copies.empty() && plan.gaps.empty());
}

TEST_F(Endings, AResolveIsACheckpointOfThePass) {
  const ObjectId resolved = texture(D3D12_RESOURCE_STATE_RESOLVE_DEST);
  const D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_SUBRESOURCE_PARAMETERS whole{};
  render_pass(a, {.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE,
                  .Resolve = {.pDstResource = api::pointer_for<ID3D12Resource>(resolved),
                              .SubresourceCount = 1,
                              .pSubresourceParameters = &whole,
                              .PreserveResolveSource = TRUE}});
  const uint32_t end = last_call();
  const Plan plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), 2U);
  const Copy& copy = plan.copies[1];
  EXPECT_EQ(std::tuple(copy.region.resource, copy.after, copy.pass, copy.from),
            std::tuple(resolved, end, 1U, D3D12_RESOURCE_STATE_RESOLVE_DEST));
}

TEST_F(Endings, NothingIsCopiedInAChainOfLocalPasses) {
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_SRV});
  render_pass(texture(kTarget), {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE});
  const uint32_t end = last_call();
  const Plan plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), 2U);
  EXPECT_EQ(std::pair(plan.copies[0].after, plan.copies[1].after), std::pair(end, end));
}

TEST_F(Endings, AnOutputInsideIsTakenAtTheEndAndMarked) {
  slots[0] = view(DescriptorKind::Uav, texture(kUav));
  use_shader({{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 0, 1}});
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE});
  const uint32_t end = last_call();
  const Copy copy = submit().plan.copies.at(1);
  EXPECT_EQ(std::tuple(copy.kind, copy.after, copy.deferred),
            std::tuple(CopyKind::Output, end, true));
}

TEST_F(Endings, APlaneThatAChainReadsAndThenDiscardsIsAGap) {
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_SRV});
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD}, {},
              {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_SRV});
  const Plan plan = submit().plan;
  ASSERT_EQ(plan.gaps.size(), 1U);
  EXPECT_EQ(std::pair(plan.gaps[0].kind, plan.gaps[0].resource), std::pair(GapKind::Undefined, a));
}

TEST_F(Endings, APlaneThatIsOnlyReadLocallyIsNoTarget) {
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}, {},
              {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_SRV});
  EXPECT_TRUE(submit().plan.copies.empty());
}

TEST_F(Endings, ApplyWhenOtherTargetsAreResumed) {
  const ObjectId b = texture(kTarget);
  render_pass(a, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD},
              D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS);
  new_list();
  render_pass(b, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE},
              D3D12_RENDER_PASS_FLAG_RESUMING_PASS);
  const uint32_t end = last_call();
  const Plan plan = submit().plan;
  EXPECT_EQ(plan.gaps.at(0).resource, a);
  ASSERT_EQ(plan.copies.size(), 2U);
  EXPECT_EQ(std::pair(plan.copies[0].region.resource, plan.copies[0].after), std::pair(b, end));
  EXPECT_EQ(std::pair(plan.copies[1].kind, plan.copies[1].after),
            std::pair(CopyKind::Undefined, end));
}

TEST_F(Endings, DepthIsResolvedApartFromStencil) {
  constexpr DXGI_FORMAT kFormat = DXGI_FORMAT_D24_UNORM_S8_UINT;
  const ObjectId depth = texture(D3D12_RESOURCE_STATE_DEPTH_WRITE, kFormat);
  const ObjectId resolved = texture(D3D12_RESOURCE_STATE_RESOLVE_DEST, kFormat);
  const D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_SUBRESOURCE_PARAMETERS whole{};
  const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC planes{
      .cpuDescriptor = {1},
      .DepthEndingAccess = {.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE,
                            .Resolve = {.pDstResource = api::pointer_for<ID3D12Resource>(resolved),
                                        .SubresourceCount = 1,
                                        .pSubresourceParameters = &whole}},
      .StencilEndingAccess = {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};
  call(api::View{{1}, view(DescriptorKind::Dsv, depth)});
  call(BeginRenderPass{0, nullptr, &planes});
  draw();
  call(EndRenderPass{});
  const Plan plan = submit().plan;
  std::vector<std::pair<ObjectId, uint32_t>> targets;
  for (const Copy& copy : plan.copies) {
    if (copy.kind == CopyKind::Target)
      targets.emplace_back(copy.region.resource, copy.region.subresource);
  }
  EXPECT_EQ(targets, (decltype(targets){{depth, 1}, {resolved, 0}}));
  EXPECT_EQ(plan.gaps.at(0).resource, depth);  // The source of the resolve was not preserved.
}

class Bundles : public testing::Test, protected TestFrame {};

// On a tape, a bundle's calls follow ExecuteBundle, up to a Close.
TEST_F(Bundles, InheritStateAndLeaveTheirsBehind) {
  const ObjectId inherited = buffer();
  const ObjectId left = buffer();
  call(SetComputeRootUnorderedAccessView{0, address(inherited)});
  call(ExecuteBundle{});
  use_shader({{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 0, 0}});
  const uint32_t inside = dispatch();
  call(SetComputeRootUnorderedAccessView{0, address(left)});
  call(Close{});
  const uint32_t behind = dispatch();
  const Plan plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), 2U);
  EXPECT_EQ(std::pair(plan.copies[0].region.resource, plan.copies[0].after),
            std::pair(inherited, inside));
  EXPECT_EQ(std::pair(plan.copies[1].region.resource, plan.copies[1].after),
            std::pair(left, behind));
}

TEST_F(Bundles, DrawInThePassOfTheirCaller) {
  bind({view(DescriptorKind::Rtv, texture(kTarget))});
  const uint32_t first = draw();
  call(ExecuteBundle{});
  const uint32_t last = draw();
  call(Close{});
  const Plan plan = submit().plan;
  EXPECT_EQ(plan.passes, (std::vector<Pass>{{first, last, 2}}));
  EXPECT_EQ(plan.copies.at(0).after, last);
}

}  // namespace
}  // namespace fp
