// What the order of threads reaches, in a real compiler's output.
#include "ir/branch_joins.h"
#include "shader/containers.h"

namespace fp {
namespace {

// As "u3 u4.counter target1 outputs".
std::string reach_text(const ShaderInfo& info) {
  std::string all;
  for (const ShaderBinding& binding : info.bindings) {
    if (binding.order.contents) all += text(" u{}", binding.first);
    if (binding.order.counter) all += text(" u{}.counter", binding.first);
  }
  if (info.order_in_heap.contents) all += " heap";
  for (uint32_t slot = 0; slot < D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT; ++slot) {
    if ((info.order_in_targets >> slot & 1) != 0) all += text(" target{}", slot);
  }
  if (info.order_in_outputs) all += " outputs";
  return all.erase(0, 1);
}

const ShaderBinding& uav_at(const ShaderInfo& info, uint32_t first) {
  return *std::ranges::find_if(info.bindings, [&](const ShaderBinding& binding) {
    return binding.type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV && binding.first == first;
  });
}

class OrderCases : public testing::TestWithParam<const char*> {
 protected:
  static ShaderInfo shader(const char* entry) {
    return read_shader(compiled(text("{}.{}", GetParam(), entry)));
  }
  static std::string reach(const char* entry) { return reach_text(shader(entry)); }
};

TEST_P(OrderCases, DataReachesOnlyWhereItIsStored) { EXPECT_EQ(reach("by_data"), "u3"); }

TEST_P(OrderCases, ALogOnASidePathLeavesTheRestExact) {
  const ShaderInfo info = shader("by_address");
  EXPECT_EQ(reach_text(info), "u5");
  EXPECT_EQ(uav_at(info, 5).order.stored_bytes, 12U);
  EXPECT_EQ(uav_at(info, 5).stride, 0U);
  EXPECT_EQ(uav_at(info, 4).stride, 12U);
}

TEST_P(OrderCases, BranchesAndLoopsCarryIt) {
  EXPECT_EQ(reach("by_branch"), "u3");
  EXPECT_EQ(reach("by_return"), "u4 u4.counter");
  EXPECT_EQ(reach("by_loop"), "u3");
}

TEST_P(OrderCases, SharedMemoryAndUavsCarryIt) { EXPECT_EQ(reach("by_memory"), "u3 u4"); }

TEST_P(OrderCases, AnExchangeShowsItEvenIfItsResultIsIgnored) {
  EXPECT_EQ(reach("by_exchange"), "u3 u5");
  EXPECT_TRUE(shader("by_exchange").order_dependent);
}

TEST_P(OrderCases, AppendingLeavesTheCountExact) { EXPECT_EQ(reach("by_append"), "u4"); }

TEST_P(OrderCases, AStagesOutputsAreToldApart) {
  const auto graphics = [](const char* entry) {
    return reach_text(read_shader(compiled(text("{}_graphics.{}", GetParam(), entry))));
  };
  EXPECT_EQ(graphics("by_colour"), "target1");
  EXPECT_EQ(graphics("by_discard"), "u4 target0 outputs");
  EXPECT_EQ(graphics("by_vertex"), "outputs");
}

TEST_P(OrderCases, SurvivesDamage) {
  expect_survives_damage(read_shader, compiled(text("{}.by_address", GetParam())));
}

INSTANTIATE_TEST_SUITE_P(, OrderCases, testing::Values("order5", "order6"));

TEST(OrderInDxil, ReachesTheHeapAndNotWhatIsOnlyReadThere) {
  const ShaderInfo info = read_shader(compiled("handles.writes_heap"));
  EXPECT_EQ(reach_text(info), "heap");
  EXPECT_EQ(info.order_in_heap.stored_bytes, 8U);
}

TEST(OrderInDxil, APayloadCanCarryItToAnyShader) {
  EXPECT_EQ(reach_text(read_shader(compiled("order_library.rays"))), "u0 u1 outputs");
}

TEST(BranchJoins, AreTheFirstNodesOnAllPaths) {
  // A diamond, a loop with an exit, an early end, and a loop that never ends.
  const std::vector<std::vector<size_t>> next{{1, 2}, {3}, {3}, {4}, {3, 5}, {6, 7}, {}, {8}, {}};
  EXPECT_EQ(branch_joins(next), (std::vector<size_t>{3, 3, 3, 4, 5, 9, 9, 8, 9}));
  EXPECT_EQ(branch_joins({{1}, {0}}), (std::vector<size_t>{2, 2}));
}

}  // namespace
}  // namespace fp
