#include <gtest/gtest.h>

#include "d3d12/api/calls.h"
#include "d3d12/plan/plan.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

using namespace api::list;
using Counts = std::vector<uint32_t>;

class Passes : public testing::Test, protected TestFrame {
 protected:
  void bind_colour(ObjectId target) { bind({view(DescriptorKind::Rtv, target)}); }

  // Draws to `a`, does `between`, and draws again. Returns the draws of each pass.
  Counts draws_around(auto between) {
    bind_colour(a);
    draw();
    between();
    draw();
    plan = submit().plan;
    Counts counts;
    for (const Pass& pass : plan.passes) counts.push_back(pass.draws);
    return counts;
  }

  void bind_depth(ObjectId buffer, D3D12_DSV_FLAGS flags) {
    Descriptor dsv{DescriptorKind::Dsv, true, buffer};
    dsv.dsv = {DXGI_FORMAT_D24_UNORM_S8_UINT, D3D12_DSV_DIMENSION_TEXTURE2D, flags};
    bind({dsv});
  }

  Counts drawn_subresources() {
    draw();
    plan = submit().plan;
    Counts all;
    for (const Copy& copy : plan.copies) all.push_back(copy.region.subresource);
    return all;
  }

  void render_pass(D3D12_RENDER_PASS_FLAGS flags) {
    const D3D12_RENDER_PASS_RENDER_TARGET_DESC target{
        {1}, {}, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};
    call(api::View{{1}, view(DescriptorKind::Rtv, a)});
    call(BeginRenderPass{1, &target, nullptr, flags});
    draw();
    call(EndRenderPass{});
  }

  const ObjectId a = texture(kTarget);
  const ObjectId b = texture(kTarget);
  Plan plan;
};

TEST_F(Passes, TheCopyFollowsTheLastDraw) {
  EXPECT_EQ(draws_around([&] { bind_colour(a); }), Counts{2});
  ASSERT_EQ(plan.copies.size(), 1U);
  const Copy& copy = plan.copies[0];
  EXPECT_EQ(
      std::tuple(copy.kind, copy.after, copy.from, copy.back, copy.pass, copy.region.resource),
      std::tuple(CopyKind::Target, plan.passes[0].last, kTarget, kTarget, 1U, a));
}

TEST_F(Passes, EndWhenOtherTargetsAreBound) {
  EXPECT_EQ(draws_around([&] { bind_colour(b); }), (Counts{1, 1}));
  EXPECT_EQ(draws_around([&] { bind_colour(b), bind_colour(a); }), (Counts{1, 1}));
  EXPECT_EQ(
      draws_around([&] { bind({view(DescriptorKind::Rtv, a), view(DescriptorKind::Rtv, b)}); }),
      (Counts{1, 1}));
  EXPECT_EQ(plan.copies.size(), 3U);
}

TEST_F(Passes, EndWhenTheStateIsCleared) {
  EXPECT_EQ(draws_around([&] { call(ClearState{}), bind_colour(a); }), (Counts{1, 1}));
}

TEST_F(Passes, EndWhenADrawnTargetIsClearedOrDiscarded) {
  EXPECT_EQ(draws_around([&] { clear(a); }), (Counts{1, 1}));
  EXPECT_EQ(draws_around([&] { clear(b); }), Counts{2});
  EXPECT_EQ(draws_around([&] { call(DiscardResource{api::pointer_for<ID3D12Resource>(a)}); }),
            (Counts{1, 1}));
  EXPECT_EQ(plan.copies.at(1).kind, CopyKind::Undefined);
}

TEST_F(Passes, EndAtABarrierThatLeavesTheTargetBound) {
  EXPECT_EQ(draws_around([&] { barrier(a, kTarget, kRead), barrier(a, kRead, kTarget); }),
            (Counts{1, 1}));
  EXPECT_EQ(plan.copies.size(), 2U);
  EXPECT_EQ(draws_around([&] { barrier(b, kTarget, kRead); }), Counts{2});
}

TEST_F(Passes, TakeTheStateAtTheDrawNotAtTheBinding) {
  const ObjectId late = texture(kRead);
  bind_colour(late);
  barrier(late, kRead, kTarget);
  draw();
  barrier(late, kTarget, kUav, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  const Copy copy = submit().plan.copies.at(0);
  EXPECT_EQ(std::pair(copy.from, copy.splitting), std::pair(kTarget, false));
}

TEST_F(Passes, GoOnInALaterListUnlessTheTargetWasWritten) {
  const auto next_list = [&] {
    barrier(a, kTarget, kRead);
    new_list();
    barrier(a, kRead, kTarget);
    bind_colour(a);
  };
  EXPECT_EQ(draws_around(next_list), Counts{2});
  EXPECT_EQ(plan.copies.size(), 1U);
  EXPECT_EQ(draws_around([&] { next_list(), clear(a); }), (Counts{1, 1}));
  EXPECT_EQ(draws_around([&] {
              slots[0] = view(DescriptorKind::Uav, a);
              barrier(a, kTarget, kUav);
              use_shader({{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 0, 1}});
              dispatch();
              barrier(a, kUav, kTarget);
              next_list();
            }),
            (Counts{1, 1}));
}

TEST_F(Passes, CopyOnlyThePlanesThatCanBeWritten) {
  const ObjectId depth = texture(D3D12_RESOURCE_STATE_DEPTH_WRITE, DXGI_FORMAT_R24G8_TYPELESS);
  bind_depth(depth, D3D12_DSV_FLAG_NONE);
  EXPECT_EQ(drawn_subresources(), (Counts{0, 1}));
  EXPECT_EQ(plan.copies[1].format, DXGI_FORMAT_R8_UINT);
  bind_depth(depth, D3D12_DSV_FLAG_READ_ONLY_DEPTH);
  EXPECT_EQ(drawn_subresources(), Counts{1});
  bind_depth(depth, D3D12_DSV_FLAG_READ_ONLY_STENCIL);
  EXPECT_EQ(drawn_subresources(), Counts{0});
  bind_depth(depth, D3D12_DSV_FLAG_NONE);
  barrier(depth, D3D12_RESOURCE_STATE_DEPTH_WRITE, D3D12_RESOURCE_STATE_DEPTH_READ, 0);
  EXPECT_EQ(drawn_subresources(), Counts{1});
  bind({view(DescriptorKind::Rtv, ObjectId::None)});
  EXPECT_EQ(drawn_subresources(), Counts{});
  EXPECT_EQ(plan.passes.size(), 1U);
}

TEST_F(Passes, CopyAllThatTheViewCovers) {
  D3D12_RESOURCE_DESC desc{D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0,     8, 8, 6, 3,
                           DXGI_FORMAT_R32_TYPELESS,           {1, 0}};
  Descriptor rtv{DescriptorKind::Rtv, true, add(desc, kTarget)};
  rtv.rtv = {.Format = DXGI_FORMAT_R32_FLOAT,
             .ViewDimension = D3D12_RTV_DIMENSION_TEXTURE2DARRAY,
             .Texture2DArray = {1, 4, UINT_MAX}};
  bind({rtv});
  EXPECT_EQ(drawn_subresources(), (Counts{13, 16}));
  EXPECT_EQ(plan.copies[0].format, DXGI_FORMAT_R32_FLOAT);

  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  rtv.resource = add(desc, kTarget);
  rtv.rtv = {.ViewDimension = D3D12_RTV_DIMENSION_TEXTURE3D, .Texture3D = {1, 1, UINT_MAX}};
  bind({rtv});
  drawn_subresources();
  EXPECT_EQ(plan.copies.at(0).region, (Region{rtv.resource, 1, 1, 2}));
}

TEST_F(Passes, AreCopiedAfterTheLastPartOfARenderPass) {
  render_pass(D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS);
  new_list();
  render_pass(D3D12_RENDER_PASS_FLAG_RESUMING_PASS);
  const uint32_t first_end = last_call();
  render_pass(D3D12_RENDER_PASS_FLAG_NONE);
  const uint32_t second_end = last_call();
  plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), 2U);
  EXPECT_EQ(std::pair(plan.copies[0].after, plan.copies[1].after),
            std::pair(first_end, second_end));
  EXPECT_EQ(plan.passes[0].draws, 2U);
}

TEST_F(Passes, OfAnUnrecordedListAreCopiedAtItsEnd) {
  new_list(true);
  bind_colour(a);
  draw();
  barrier(a, kTarget, kRead);
  const uint32_t close = last_call() + 1;
  plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), 1U);
  EXPECT_EQ(std::pair(plan.copies[0].after, plan.copies[0].from), std::pair(close, kRead));
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::ForeignList);
}

TEST_F(Passes, KeepTheirVertexBuffersThroughACallWithNoViews) {
  const ObjectId vertices = buffer();
  const D3D12_VERTEX_BUFFER_VIEW bound{address(vertices), 64, 16};
  call(IASetVertexBuffers{0, 1, &bound});
  call(IASetVertexBuffers{0, 1, nullptr});
  draw();
  EXPECT_TRUE(submit().uses.contains(vertices));
}

}  // namespace
}  // namespace fp
