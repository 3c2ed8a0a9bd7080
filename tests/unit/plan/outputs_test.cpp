#include <gtest/gtest.h>

#include "d3d12/api/calls.h"
#include "d3d12/plan/initial_contents.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

using namespace api::list;
using api::pointer_for;
using Regions = std::vector<Region>;

constexpr ShaderBinding kRootUav{kUavs, 0, 0};

class Outputs : public testing::Test, protected TestFrame {
 protected:
  Regions copied() {
    planned = submit();
    Regions all;
    for (const Copy& copy : plan.copies) all.push_back(copy.region);
    return all;
  }

  D3D12_RESOURCE_STATES state_of(ObjectId id) { return resource(id)->state.subresources[0].state; }

  const ObjectId words = buffer();
  Planned planned;
  Plan& plan = planned.plan;
};

TEST_F(Outputs, ARootViewReachesTheEndOfItsBuffer) {
  use_shader({kRootUav}, true);
  const uint32_t number = dispatch(words, 24);
  EXPECT_EQ(copied(), (Regions{{words, 0, 24, 1000}}));
  const Copy& copy = plan.copies.at(0);
  EXPECT_EQ(std::tuple(copy.after, copy.from, copy.back, copy.inferred, copy.order_dependent),
            std::tuple(number, kUav, kUav, false, true));
  EXPECT_EQ(state_of(words), kCommon);
}

TEST_F(Outputs, AreNarrowedByTheShader) {
  const ObjectId first = texture(kUav);
  const ObjectId second = texture(kUav);
  slots = {view(DescriptorKind::Uav, first), view(DescriptorKind::Uav, second)};
  use_shader({{.type = kUavs, .first = 0, .written = false}, {kUavs, 0, 2}, {kUavs, 7, 1}});
  dispatch(words);
  EXPECT_EQ(copied(), (Regions{{second}}));
  EXPECT_TRUE(planned.uses.contains(words));
  EXPECT_FALSE(planned.uses.contains(first));
}

TEST_F(Outputs, CoverAViewsElementsAndItsCounter) {
  const ObjectId counter = buffer(8192);
  slots[0] = {DescriptorKind::Uav, true, words, counter};
  slots[0].uav = {.ViewDimension = D3D12_UAV_DIMENSION_BUFFER, .Buffer = {2, 3, 12, 4096}};
  use_shader({{kUavs, 0, 1}});
  dispatch();
  EXPECT_EQ(copied(), (Regions{{words, 0, 24, 36}, {counter, 0, 4096, 4}}));
}

TEST_F(Outputs, OfAnUnboundedRangeAreThoseThatAreWritable) {
  const ObjectId writable = texture(kUav);
  const ObjectId inactive = texture(kUav);
  resource(inactive)->state.active = false;
  slots[0] = view(DescriptorKind::Uav, texture(kRead));
  slots[1] = view(DescriptorKind::Uav, ObjectId{999});
  slots[2] = view(DescriptorKind::Srv, texture(kUav));
  slots[3] = view(DescriptorKind::Uav, inactive);
  slots[5] = view(DescriptorKind::Uav, words);
  slots[7] = view(DescriptorKind::Uav, writable);
  use_shader({{kUavs, 0, 1, kUnbounded}});
  dispatch();
  EXPECT_EQ(copied(), (Regions{{words, 0, 0, 1024}, {writable}}));
  EXPECT_TRUE(plan.copies[0].inferred && plan.copies[1].inferred);
  EXPECT_EQ(plan.copies[0].back, kCommon);
  EXPECT_TRUE(plan.gaps.empty());
}

TEST_F(Outputs, OfVeryManyViewsAreJoinedUpToAHoleOrTheLimit) {
  const ObjectId large = buffer(kMiB);
  settings.output_limit = 6000;
  slots.resize(2000);
  for (uint64_t i = 0; i < slots.size(); ++i) {
    slots[i] = {DescriptorKind::Uav, true, large};
    slots[i].uav = {.ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
                    .Buffer = {i < 1900 ? i : i + 2, 2, 4}};
  }
  use_shader({{kUavs, 0, 1, kUnbounded}});
  dispatch();
  EXPECT_EQ(copied(),
            (Regions{{large, 0, 0, 6000}, {large, 0, 5996, 1608}, {large, 0, 7608, 404}}));
}

TEST_F(Outputs, InTheWrongStateAreAGap) {
  barrier(words, kCommon, kRead);
  use_shader({kRootUav});
  dispatch(words);
  EXPECT_EQ(copied(), Regions{});
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::WrongState);
}

TEST_F(Outputs, BehindATableInNoBoundHeapAreAGap) {
  call(api::list::SetComputeRootDescriptorTable{1, {0x9000}});
  use_shader({{.type = kUavs, .first = 1, .written = false}});
  dispatch();
  use_shader({{kUavs, 0, 1}});
  const uint32_t writing = dispatch();
  EXPECT_EQ(copied(), Regions{});
  ASSERT_EQ(plan.gaps.size(), 1);
  EXPECT_EQ(std::pair(plan.gaps[0].kind, plan.gaps[0].call),
            std::pair(GapKind::WrongState, writing));
}

TEST_F(Outputs, IncludeStreamOutputOnlyOfAPipelineThatStreams) {
  const D3D12_STREAM_OUTPUT_BUFFER_VIEW target{address(words), 64, address(words) + 512};
  call(SOSetTargets{0, 1, &target});
  use_shader({});
  draw();
  use_shader({});
  pipelines.rbegin()->second.streams_output = true;
  draw();
  EXPECT_EQ(copied(), (Regions{{words, 0, 0, 64}, {words, 0, 512, 4}}));
}

TEST_F(Outputs, PastTheDefaultLimitAreSharedAndComeInPieces) {
  settings.output_limit = 600;
  use_shader({kRootUav});
  dispatch(words, 24);
  const uint32_t last = dispatch(words, 20);
  EXPECT_EQ(copied(), (Regions{{words, 0, 20, 600}, {words, 0, 620, 404}}));
  for (const Copy& copy : plan.copies)
    EXPECT_EQ(std::pair(copy.after, copy.deferred), std::pair(last, true));
  EXPECT_TRUE(plan.gaps.empty());
}

TEST_F(Outputs, PastAGivenLimitAreAGap) {
  settings.output_limit = 1000;
  settings.output_limit_is_given = true;
  use_shader({kRootUav});
  dispatch(words, 24);
  const uint32_t too_large = dispatch(words, 20);
  EXPECT_EQ(copied().size(), 1U);
  const Gap& gap = plan.gaps.at(0);
  EXPECT_EQ(std::tuple(gap.kind, gap.call, gap.resource),
            std::tuple(GapKind::OutputLimit, too_large, words));
}

TEST_F(Outputs, KeepThePredicateOnlyIfSomethingIsCopied) {
  const ObjectId predicate = buffer();
  const SetPredication set{pointer_for<ID3D12Resource>(predicate), 8};
  call(set);
  EXPECT_EQ(copied(), Regions{});
  call(set);
  use_shader({kRootUav});
  dispatch(words);
  EXPECT_EQ(copied(), (Regions{{predicate, 0, 8, 8}, {words, 0, 0, 1024}}));
  EXPECT_EQ(plan.copies[0].kind, CopyKind::Predicate);
}

TEST_F(Outputs, ThatReplayCannotTranslateAreNamed) {
  indirect.holds_addresses = true;
  call(ExecuteIndirect{pointer_for<ID3D12CommandSignature>(ObjectId{3}), 1,
                       pointer_for<ID3D12Resource>(words)});
  const uint32_t number = last_call();
  copied();
  EXPECT_EQ(plan.unreplayable, std::vector{number});
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::Unsupported);
}

TEST_F(Outputs, AreFiltered) {
  const ObjectId other = buffer();
  names[other] = "Light Grid";
  const auto frame = [&](const CheckpointFilter& filter) {
    settings.filter = filter;
    use_shader({kRootUav});
    call(BeginEvent{1, "Culling", 8});
    dispatch(words);
    call(EndEvent{});
    dispatch(other);
    return copied();
  };
  EXPECT_EQ(frame({.markers = {"cull"}}), (Regions{{words, 0, 0, 1024}}));
  EXPECT_EQ(frame({.resources = {"nothing", "GRID"}}), (Regions{{other, 0, 0, 1024}}));
  EXPECT_EQ(frame({.markers = {"cull"}, .resources = {"grid"}}), Regions{});
  EXPECT_EQ(frame({.kinds = {"target"}}), Regions{});
  EXPECT_EQ(frame({.shaders = {"ff"}}), Regions{});
}

using States = Outputs;

TEST_F(States, DecayAtTheEndOfASubmission) {
  const ObjectId written = texture(kCommon);
  const ObjectId read = texture(kCommon);
  const ObjectId moved = texture(kCommon);
  const CopyResource copy{pointer_for<ID3D12Resource>(written), pointer_for<ID3D12Resource>(read)};
  call(copy);
  barrier(moved, kCommon, kRead);
  barrier(words, kCommon, kRead);
  submit();
  EXPECT_EQ(std::tuple(state_of(written), state_of(read), state_of(moved), state_of(words)),
            std::tuple(D3D12_RESOURCE_STATE_COPY_DEST, kCommon, kRead, kCommon));
  call(copy);
  submit(D3D12_COMMAND_LIST_TYPE_COPY);
  EXPECT_EQ(state_of(written), kCommon);
}

TEST_F(States, AtTheStartDecideTheInitialContents) {
  const ObjectId pending = texture(kRead);
  const ObjectId large = buffer(kMiB);
  barrier(pending, kRead, kTarget, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  submit();
  keeps_states = false;
  InitialContents contents(kMiB);
  const auto unknown = [&](uint64_t offset) {
    call(CopyBufferRegion{pointer_for<ID3D12Resource>(words), 0, pointer_for<ID3D12Resource>(large),
                          offset, 8});
    clear(pending);
    Plan found;
    for (const auto& [id, use] : submit().uses) contents.add_unknown(*resource(id), use, found);
    return found.copies;
  };
  barrier(pending, kRead, kTarget, kAll, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  const std::vector<Copy> first = unknown(70000);
  ASSERT_EQ(first.size(), 3U);
  EXPECT_EQ(std::tuple(first[1].splitting, first[1].from, first[1].back),
            std::tuple(true, kTarget, kRead));
  EXPECT_EQ(first[2].region, (Region{large, 0, 65536, 65536}));
  EXPECT_TRUE(unknown(80000).empty());
  EXPECT_EQ(unknown(0).size(), 1U);
}

TEST_F(States, OfAliasesFollowTheBarrier) {
  const ObjectId before = texture(kUav);
  const ObjectId after = texture(kUav);
  resource(before)->info.heap = resource(after)->info.heap = ObjectId{7};
  set_active(*resource(after), false);
  const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING,
                                       .Aliasing = {nullptr, pointer_for<ID3D12Resource>(after)}};
  call(ResourceBarrier{1, &barrier});
  EXPECT_EQ(copied(), (Regions{{after}}));
  EXPECT_EQ(plan.copies[0].kind, CopyKind::Undefined);
  EXPECT_EQ(std::pair(resource(before)->state.active, resource(after)->state.active),
            std::pair(false, true));
}

class Runs : public Outputs {
 protected:
  Runs() {
    settings.budget = UINT64_MAX;
    use_shader({kRootUav});
  }

  using Placed = std::vector<std::tuple<uint32_t, uint64_t, uint64_t, bool>>;

  // The call, the start and the size in MiB, and whether it is deferred.
  Placed placed() {
    copied();
    Placed all;
    for (const Copy& copy : plan.copies)
      all.emplace_back(copy.after, copy.region.first / kMiB, copy.region.count / kMiB,
                       copy.deferred);
    return all;
  }

  const ObjectId arena = buffer(100 * kMiB);
};

TEST_F(Runs, RootViewsOfAHugeBufferShareCheckpointsUntilItIsMoved) {
  dispatch(arena, 10 * kMiB);
  const uint32_t last = dispatch(arena, 99 * kMiB);
  barrier(arena, kUav, kRead);
  barrier(arena, kRead, kUav);
  const uint32_t alone = dispatch(arena, 98 * kMiB);
  EXPECT_EQ(placed(), (Placed{{last, 10, 64, true}, {last, 74, 26, true}, {alone, 98, 2, false}}));
  EXPECT_EQ(std::pair(plan.copies[0].from, plan.copies[0].back), std::pair(kUav, kUav));
  EXPECT_TRUE(plan.gaps.empty());
}

TEST_F(Runs, OneCallAloneIsNotDeferred) {
  const uint32_t only = dispatch(arena);
  EXPECT_EQ(placed(), (Placed{{only, 0, 64, false}, {only, 64, 36, false}}));
}

TEST_F(Runs, AHugeViewInATableIsSharedToo) {
  slots[0] = {DescriptorKind::Uav, true, arena};
  slots[0].uav = {.ViewDimension = D3D12_UAV_DIMENSION_BUFFER, .Buffer = {0, 20 * kMiB, 4}};
  use_shader({{kUavs, 0, 1}});
  dispatch();
  const uint32_t last = dispatch();
  EXPECT_EQ(placed(), (Placed{{last, 0, 64, true}, {last, 64, 16, true}}));
}

TEST_F(Runs, AnImagePastTheLimitMustFitHalfTheBudget) {
  settings.output_limit = 100;
  slots[0] = view(DescriptorKind::Uav, texture(kUav));
  for (const uint64_t budget : {8192, 2048}) {
    settings.budget = budget;
    use_shader({{kUavs, 0, 1}});
    dispatch();
    EXPECT_EQ(copied().size(), budget == 8192 ? 1U : 0U);
  }
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::OutputLimit);
}

TEST_F(Runs, ALimitThatWasGivenHolds) {
  settings.output_limit_is_given = true;
  dispatch(arena);
  EXPECT_TRUE(placed().empty());
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::OutputLimit);
}

TEST_F(Runs, StartOnceASubmissionHasTakenEnoughCallByCall) {
  uint32_t last = 0;
  for (int i = 0; i < 40; ++i) last = dispatch(arena, 36 * kMiB);
  const uint32_t small = dispatch(words);
  const Placed all = placed();
  ASSERT_EQ(all.size(), 34U);
  EXPECT_FALSE(std::get<bool>(all[31]));
  EXPECT_EQ((Placed{all[32], all[33]}), (Placed{{last, 36, 64, true}, {small, 0, 0, false}}));
}

TEST_F(Runs, OneInARenderPassIsCopiedBehindIt) {
  const uint32_t before = dispatch(arena, 35 * kMiB);
  call(BeginRenderPass{});
  dispatch(arena, 30 * kMiB);
  dispatch(arena, 31 * kMiB);
  call(EndRenderPass{});
  const uint32_t end = last_call();
  EXPECT_EQ(placed(), (Placed{{before, 35, 64, false},
                              {before, 99, 1, false},
                              {end, 30, 64, true},
                              {end, 94, 6, true}}));
}

TEST_F(Runs, NoCheckpointIsTakenPastTheCapturesLimit) {
  settings.capture_limit = 5 * kMiB;
  const uint32_t first = dispatch(arena, 97 * kMiB);
  const uint32_t second = dispatch(arena, 97 * kMiB);
  dispatch(words);
  EXPECT_EQ(placed(), (Placed{{first, 97, 3, false}}));
  ASSERT_EQ(plan.gaps.size(), 1U);
  EXPECT_EQ(std::pair(plan.gaps[0].kind, plan.gaps[0].call),
            std::pair(GapKind::CaptureLimit, second));
}

class Budget : public Outputs {
 protected:
  // Three outputs of 1 KiB, of which two fit.
  void three_dispatches() {
    settings.budget = 3072;
    use_shader({kRootUav});
    for (int i = 0; i < 3; ++i) dispatches.push_back(dispatch(words));
  }

  std::vector<uint32_t> dispatches;
};

TEST_F(Budget, ACutPutsBackWhatDecays) {
  const ObjectId source = buffer();
  barrier(source, kCommon, kRead);
  barrier(texture(kCommon), kCommon, kRead);
  three_dispatches();
  barrier(source, kRead, kUav);
  EXPECT_EQ(copied().size(), 3U);
  ASSERT_EQ(plan.splits.size(), 1U);
  EXPECT_EQ(std::pair(plan.splits[0].after, plan.splits[0].copy), std::pair(dispatches[1], 2U));
  EXPECT_EQ(plan.splits[0].restored,
            (std::vector<RestoredState>{{words, 0, kUav}, {source, 0, kRead}}));
}

TEST_F(Budget, AQueryThatIsSplitGetsASplitBehindItsEnd) {
  call(BeginQuery{.Index = 1});
  call(EndQuery{.Index = 1});
  call(BeginQuery{});
  three_dispatches();
  call(EndQuery{});
  const uint32_t end = last_call();
  EXPECT_EQ(copied().size(), 3U);
  ASSERT_EQ(plan.splits.size(), 2U);
  EXPECT_EQ(std::pair(plan.splits[0].after, plan.splits[1].after), std::pair(dispatches[1], end));
}

TEST_F(Budget, ASplitBehindOneQueryCanSplitTheNext) {
  call(BeginQuery{});
  three_dispatches();
  call(BeginQuery{.Index = 1});
  call(EndQuery{});
  call(EndQuery{.Index = 1});
  const uint32_t end = last_call();
  EXPECT_EQ(copied().size(), 3U);
  ASSERT_EQ(plan.splits.size(), 3U);
  EXPECT_EQ(std::pair(plan.splits[1].after, plan.splits[2].after), std::pair(end - 1, end));
}

TEST_F(Budget, NoQueryIsSplitThatAForeignListMayResolve) {
  call(BeginQuery{});
  three_dispatches();
  call(EndQuery{});
  new_list(/*as_is=*/true);
  EXPECT_EQ(copied().size(), 2U);
  EXPECT_TRUE(plan.splits.empty());
  EXPECT_TRUE(std::ranges::any_of(plan.gaps, [&](const Gap& gap) {
    return gap.kind == GapKind::Budget && gap.call == dispatches[2];
  }));
}

TEST_F(Budget, OnlyASplitBarrierThatWouldDecayIsBegunAgain) {
  const ObjectId source = buffer();
  barrier(texture(kRead), kRead, kUav, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  barrier(source, kCommon, kRead, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  three_dispatches();
  EXPECT_EQ(copied().size(), 3U);
  ASSERT_EQ(plan.splits.size(), 1U);
  EXPECT_EQ(plan.splits[0].restored,
            (std::vector<RestoredState>{
                {words, 0, kUav}, {.resource = source, .splitting = true, .split_to = kRead}}));
}

TEST_F(Budget, OutputsGiveWayBeforeTargets) {
  may_wait = false;
  const ObjectId target = texture(kTarget);
  three_dispatches();
  settings.budget = 4096 + 1024;
  bind({view(DescriptorKind::Rtv, target)});
  use_shader({});
  draw();
  EXPECT_EQ(copied(), (Regions{{words, 0, 0, 1024}, {target}}));
  EXPECT_EQ(plan.gaps.size(), 2U);
}

}  // namespace
}  // namespace fp
