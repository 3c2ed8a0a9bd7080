// Runs lowered compute shaders, and holds them to values that are worked out here.
#include <cmath>
#include <numbers>
#include <numeric>

#include "bound_views.h"
#include "spirv/addresses.comp.h"
#include "spirv/clock.comp.h"
#include "spirv/flow.comp.h"
#include "spirv/images.comp.h"
#include "spirv/integers.comp.h"
#include "spirv/layouts.comp.h"
#include "spirv/reals.comp.h"
#include "spirv/together.comp.h"

namespace fp::vk {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

class Compute : public testing::Test, protected BoundViews {};

TEST_F(Compute, WorksOutFunctionsOfFloats) {
  const double x = 0.5, y = -2.75, z = 3, t = (x - y) / (z - y);
  // clang-format off
  const std::vector<double> wanted{
      0.25, std::atan2(x, y), -0.75 * std::numbers::pi, std::sqrt(z), std::exp(x), std::log(z),
      std::asinh(y), std::acosh(z), std::atanh(x), -1, 90 / std::numbers::pi,
      0.125, t * t * (3 - 2 * t), 0, x,
      -0.75, -2,
      -0.6875, 2, 3.0 / 128,
      0, 1, 1, 1,
      std::hypot(x, y, z), -z, 0, x, x, -y, z, 0.3, -std::sqrt(0.91), 0,
      7.875, 7.8125, -1.25, -10, -10, 10, 20,
      -4.75, 0, 0, 1,
      1};
  // clang-format on
  std::vector<float> results(wanted.size()), given{0.5F, -2.75F, 3, NAN};
  bind(0, 0, results);
  bind(0, 1, given);
  dispatch(bytes_in(reals_comp));
  for (size_t i = 0; i < wanted.size(); ++i) EXPECT_NEAR(results[i], wanted[i], 1e-4) << i;
}

TEST_F(Compute, WorksOutIntegersOfEachWidth) {
  // clang-format off
  const std::vector<uint32_t> wanted{
      -2U, 2, -4U, 7,
      0xbc, 0xffffffbc, 0x1234abc0, 0x1234afc0,
      2, 6, 12,
      0x0234abc0, 1, 0x12, 0x34abc000,
      -106U, -3U, 0x0fff, 0x34, -112U, 2052,
      0x990033ff, 0x20008001, 0xc7004200, -85U,
      -10U};
  // clang-format on
  std::vector<uint32_t> results(wanted.size()), given{-7U, 3, 0x1234abc0, 32};
  bind(0, 0, results);
  bind(0, 1, given);
  dispatch(bytes_in(integers_comp), {{0, word_bytes(-9)}});
  EXPECT_THAT(results, ElementsAreArray(wanted));
}

TEST_F(Compute, FollowsLoopsCallsAndIndices) {
  std::array<std::array<uint32_t, 4>, 8> results{};
  std::array call{CallConstants{.groups = {2, 1, 1}}};
  bind(0, 0, results);
  bind(kCallSpace, kCallSlot, call);
  dispatch(bytes_in(flow_comp), {{0, word_bytes(4)}}, 2);
  const decltype(results) wanted{{{0, 1, 0, 2002},
                                  {1, 2, 0, 2110},
                                  {7, 16, 1, 2010},
                                  {2, 4, 0, 2007},
                                  {5, 16, 0, 2011},
                                  {8, 16, 1, 2013},
                                  {16, 52, 2, 2017},
                                  {3, 8, 0, 2019}}};
  EXPECT_EQ(results, wanted);
}

TEST_F(Compute, KeepsOnlyWhatIsIndexedInMemory) {
  std::vector<std::string> names;
  for (const ir::Variable& each : read_module(bytes_in(flow_comp), {}).variables)
    names.push_back(each.name);
  EXPECT_THAT(names, testing::UnorderedElementsAre("param", "indexable"));
}

TEST_F(Compute, FindsMembersByTheirOffsetsAndStrides) {
  std::array<float, 7> results{};
  std::array<float, 28> first{}, second{};
  std::ranges::iota(first, 0);
  std::ranges::iota(second, 100);
  std::array<uint32_t, 4> small{0x44332211, 0x3e00, UINT32_MAX, 5};
  std::array<uint16_t, 4> push{9, 9, 9, 1};
  bind(0, 0, results);
  bind(0, 1, first);
  bind(0, 1, second, 1);
  bind(0, 2, small);
  bind(kPushSpace, 0, push);
  dispatch(bytes_in(layouts_comp));
  EXPECT_THAT(results, ElementsAre(std::bit_cast<float>(6U), 9, 18, 113, 117, 114, 27));
  EXPECT_THAT(small, ElementsAre(0x44334411, 0x42003e00, 0, 6));
}

TEST_F(Compute, ThreadsMeetInGroupsAndSubgroups) {
  std::array<std::array<uint32_t, 10>, 96> results{};
  bind(0, 0, results);
  dispatch(bytes_in(together_comp));
  for (uint32_t id = 0; id < results.size(); ++id) {
    const uint32_t lane = id % 32, first = id - lane;
    EXPECT_THAT(results[id], ElementsAre(95 - id, 95 * 48, 2 * lane + 2, lane ? first : UINT32_MAX,
                                         id | 7, id ^ 5, id ^ 2, id / 32 * 10 + 3, (lane + 1) / 2,
                                         lane % 3 == 2 ? 10 : 11))
        << id;
  }
}

TEST_F(Compute, SamplesReadsAndWritesImages) {
  std::array<std::array<float, 4>, 6> results{};
  std::array<float, 32> texels{};
  std::ranges::iota(texels, 0);
  std::array<uint32_t, 16> canvas{};
  bind(0, 0, results);
  bind_image(1, texels, DXGI_FORMAT_R32_FLOAT).sampler.linear_when_large = true;
  bind_image(2, texels, DXGI_FORMAT_R32_FLOAT);
  sampler(3).comparison = cpu::Comparison::Less;
  bind_image(4, canvas, DXGI_FORMAT_R32_UINT);
  bind(0, 5, texels).codec = cpu::Codec::of(DXGI_FORMAT_R32_FLOAT);
  dispatch(bytes_in(images_comp));
  const decltype(results) wanted{{{7.5, 2, 11, 12},
                                  {9, 10, 6, 5},
                                  {0, 3, 8, 5},
                                  {1, 1, 0, 0},
                                  {4, 4, 2, 25},
                                  {40, 42, 7, 32}}};
  EXPECT_EQ(results, wanted);
}

TEST_F(Compute, FollowsAddressesFromBufferToBuffer) {
  constexpr uint64_t kLow = 0x5000, kMiddle = 0x7f00'0000'0000, kHigh = 0x7f01'0000'0100;
  std::array<uint64_t, 4> table{3, kLow, kMiddle, kHigh}, middle{0, 0, kLow, 22};
  std::array<uint64_t, 2> high{kMiddle + 16, 11}, low{0, 33}, push{kHigh, 2};
  std::array<uint32_t, 2> results{};
  bind(0, 0, results);
  bind(kPushSpace, 0, push);
  bind(kCallSpace, kAddressSlot, table);
  bind(kAddressSpace, 0, low, 0);
  bind(kAddressSpace, 0, middle, 1);
  bind(kAddressSpace, 0, high, 2);
  dispatch(bytes_in(addresses_comp));
  EXPECT_THAT(results, ElementsAre(11, 22));
  EXPECT_EQ(low[1], 99);
}

TEST_F(Compute, NamesALackOnlyIfAThreadComesToIt) {
  std::array<uint32_t, 4> results{};
  bind(0, 0, results);
  dispatch(bytes_in(clock_comp));
  EXPECT_THAT(results, ElementsAre(0, 0, 5, 5));
  results[0] = 1;
  EXPECT_THAT([&] { dispatch(bytes_in(clock_comp)); },
              testing::ThrowsMessage<Error>("the CPU lacks the instruction OpReadClockKHR"));
}

// As compilers that optimise emit it: phis that swap, one that picks a buffer, a table that is a
// variable's first value, and blocks that share a group's memory.
TEST_F(Compute, RunsPhisInitialisersAndAliasedBlocks) {
  const Bytes module = assembled(R"(
    OpCapability Shader
    OpCapability Int16
    OpCapability VariablePointersStorageBuffer
    OpCapability WorkgroupMemoryExplicitLayoutKHR
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %even %odd %table %words %shorts
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %even Binding 0
    OpDecorate %odd Binding 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %upper Block
    OpMemberDecorate %upper 0 Offset 2
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %ushort = OpTypeInt 16 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %big = OpConstant %uint 0x12345678
    %pair = OpTypeArray %uint %two
    %values = OpConstantComposite %pair %two %big
    %block = OpTypeStruct %uint
    %upper = OpTypeStruct %ushort
    %to_block = OpTypePointer StorageBuffer %block
    %to_uint = OpTypePointer StorageBuffer %uint
    %to_pair = OpTypePointer Private %pair
    %to_own = OpTypePointer Private %uint
    %to_words = OpTypePointer Workgroup %block
    %to_shorts = OpTypePointer Workgroup %upper
    %even = OpVariable %to_block StorageBuffer
    %odd = OpVariable %to_block StorageBuffer
    %table = OpVariable %to_pair Private %values
    %words = OpVariable %to_words Workgroup
    %shorts = OpVariable %to_shorts Workgroup
    %main = OpFunction %void None %action
    %start = OpLabel
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %uint %zero %start %next %loop
    %this = OpPhi %to_block %even %start %other %loop
    %other = OpPhi %to_block %odd %start %this %loop
    %1 = OpAccessChain %to_own %table %i
    %2 = OpLoad %uint %1
    %3 = OpCompositeConstruct %block %2
    OpStore %words %3
    %4 = OpLoad %upper %shorts
    %5 = OpCompositeExtract %ushort %4 0
    %6 = OpUConvert %uint %5
    %7 = OpAccessChain %to_uint %this %zero
    OpStore %7 %6
    %next = OpIAdd %uint %i %one
    %goes_on = OpULessThan %bool %next %two
    OpLoopMerge %end %loop None
    OpBranchConditional %goes_on %loop %end
    %end = OpLabel
    OpReturn
    OpFunctionEnd)");
  std::array<uint32_t, 1> even{9}, odd{9};
  bind(0, 0, even);
  bind(0, 1, odd);
  dispatch(module);
  EXPECT_EQ(even[0], 0);
  EXPECT_EQ(odd[0], 0x1234);
  EXPECT_EQ(read_module(module, {}).variables[0].space, ir::Space::Table);
}

}  // namespace
}  // namespace fp::vk
