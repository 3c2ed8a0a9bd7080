#include <gtest/gtest.h>

#include <random>

#include "d3d12/plan/steps.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

using namespace api::list;

// Passes of draws that mostly only read, among barriers, dispatches and new lists.
class RandomFrame : public TestFrame {
 public:
  explicit RandomFrame(uint32_t seed) : random_(seed) {
    for (int i = 0; i < 4; ++i) {
      buffers_.push_back(buffer(kMiB));
      targets_.push_back(texture(kTarget));
    }
    for (Descriptor& slot : slots) slot = view(DescriptorKind::Srv, texture(kCommon));
    for (int step = 0; step < 600; ++step) add_call();
  }

 private:
  uint32_t below(uint32_t end) { return random_() % end; }
  uint64_t some_address() { return address(buffers_[below(3)]) + uint64_t{below(4000)} * 256; }

  void add_call() {
    const uint32_t choice = below(100);
    const D3D12_VERTEX_BUFFER_VIEW vertices{some_address(), 4096, 16};
    const D3D12_INDEX_BUFFER_VIEW indices{some_address(), 64, DXGI_FORMAT_R16_UINT};
    if (choice < 20) return void(draw());
    if (choice < 40) return call(DrawIndexedInstanced{3, 1});
    if (choice < 55) return call(SetGraphicsRootConstantBufferView{2, some_address()});
    if (choice < 70)
      return call(SetGraphicsRootDescriptorTable{3, {0x1000 + uint64_t{below(8)} * 32}});
    if (choice < 78) return call(IASetVertexBuffers{below(2), 1, &vertices});
    if (choice < 86) return call(IASetIndexBuffer{&indices});
    if (choice < 88) return call(SetGraphicsRootUnorderedAccessView{0, address(buffers_[3])});
    if (choice < 94) return choose_shader();
    if (choice < 96) return bind({view(DescriptorKind::Rtv, targets_[below(4)])});
    if (choice < 98) return barrier(slots[below(8)].resource, kRead, kCommon);
    choice == 98 ? void(dispatch(buffers_[3])) : new_list();
  }

  void choose_shader() {
    std::vector<ShaderBinding> bindings{{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 0, below(2)}};
    if (below(2) == 0) bindings.push_back({D3D12_DESCRIPTOR_RANGE_TYPE_CBV});
    if (below(6) == 0) bindings.push_back({kUavs});
    use_shader(bindings, below(10) == 0);
  }

  std::mt19937 random_;
  std::vector<ObjectId> buffers_, targets_;
};

auto outcome(RandomFrame& frame) {
  const Planned planned = frame.submit();
  std::vector<std::tuple<ObjectId, std::vector<Range>, bool>> uses;
  uses.reserve(planned.uses.size());
  for (const auto& [id, use] : planned.uses) uses.emplace_back(id, use.parts.ranges(), use.written);
  std::vector<ResourceState> states;
  states.reserve(frame.resources.size());
  for (const auto& [id, resource] : frame.resources) states.push_back(resource.state);
  return std::tuple(packed(steps::Contents{planned.plan}), uses, states);
}

TEST(Skim, LeavesThePlanTheUsesAndTheStatesAsTheyAre) {
  size_t all_calls = 0;
  size_t shown_calls = 0;
  for (uint32_t seed = 0; seed < 40; ++seed) {
    RandomFrame whole(seed);
    RandomFrame skimmed(seed);
    whole.skims = false;
    whole.settings.budget = skimmed.settings.budget = seed % 2 == 0 ? 4 * kMiB : 1024 * kMiB;
    ASSERT_TRUE(outcome(whole) == outcome(skimmed)) << seed;
    all_calls += whole.actions;
    shown_calls += skimmed.actions;
  }
  EXPECT_LT(shown_calls, all_calls * 9 / 10);
}

TEST(Skim, ShowsAsManyCallsOfALongPassAsOfAShortOne) {
  const auto shown = [](uint32_t draws) {
    TestFrame frame;
    const ObjectId constants = frame.buffer(kMiB);
    frame.bind({TestFrame::view(DescriptorKind::Rtv, frame.texture(kTarget))});
    frame.use_shader({{D3D12_DESCRIPTOR_RANGE_TYPE_CBV}});
    for (uint64_t index = 0; index < draws; ++index) {
      frame.call(SetGraphicsRootConstantBufferView{2, frame.address(constants) + index * 256});
      frame.draw();
    }
    const Planned planned = frame.submit();
    EXPECT_EQ(planned.plan.passes.at(0).draws, draws);
    EXPECT_EQ(planned.uses.at(constants).parts.ranges(),
              (std::vector<Range>{{0, (draws - 1) * 256 + 65536}}));
    return frame.actions;
  };
  EXPECT_EQ(shown(1000), shown(3));
}

}  // namespace
}  // namespace fp
