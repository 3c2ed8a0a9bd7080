#include "d3d12/shader/root_signature.h"

#include "shader/containers.h"

namespace fp {
namespace {

constexpr uint32_t kAppend = D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND;
constexpr uint32_t kFlags = D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED;

// Root constants, a root UAV and a table of the given ranges.
Words signature_part(uint32_t version, const std::vector<RootRange>& ranges) {
  Words words = joined({
      {version, 3, 24, 0, 0, kFlags},
      {D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, D3D12_SHADER_VISIBILITY_PIXEL, 60},
      {D3D12_ROOT_PARAMETER_TYPE_UAV, D3D12_SHADER_VISIBILITY_ALL, 72},
      {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, D3D12_SHADER_VISIBILITY_MESH, 84},
      {1, 2, 16},
      {3, 4, 0},
      {static_cast<uint32_t>(ranges.size()), 92},
  });
  for (const RootRange& range : ranges) {
    words = joined({words, {range.type, range.count, range.first, range.space}});
    if (version != D3D_ROOT_SIGNATURE_VERSION_1_0) {
      words.push_back(D3D12_DESCRIPTOR_RANGE_FLAG_DATA_STATIC);
    }
    words.push_back(range.offset);
  }
  return words;
}

Bytes signature(uint32_t version) {
  const std::vector<RootRange> ranges{
      {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 0, 5, 2, kAppend},
      {D3D12_DESCRIPTOR_RANGE_TYPE_CBV, 1, 0, 3, 10},
      {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 9, 8, kUnbounded, kAppend},
  };
  return container_of({{"RTS0", signature_part(version, ranges)}});
}

std::string ranges_text(const RootParameter& parameter) {
  std::string all;
  for (const RootRange& range : parameter.ranges) {
    all += text("{} at {};", registers_text(range.type, range.first, range.count, range.space),
                range.offset);
  }
  return all;
}

TEST(RootSignature, ReadsEveryVersionAndResolvesAppendedRanges) {
  for (const uint32_t version : {D3D_ROOT_SIGNATURE_VERSION_1_0, D3D_ROOT_SIGNATURE_VERSION_1_1,
                                 D3D_ROOT_SIGNATURE_VERSION_1_2}) {
    const auto [parameters, flags, static_samplers] = read_root_signature(signature(version));
    EXPECT_EQ(flags, kFlags);
    ASSERT_EQ(parameters.size(), 3);
    EXPECT_EQ(ranges_text(parameters[0]), "b1x1 space2 at 0;");
    EXPECT_EQ(parameters[0].constant_count, 16);
    EXPECT_EQ(parameters[0].visibility, D3D12_SHADER_VISIBILITY_PIXEL);
    EXPECT_EQ(parameters[1].type, D3D12_ROOT_PARAMETER_TYPE_UAV);
    EXPECT_EQ(ranges_text(parameters[1]), "u3x1 space4 at 0;");
    EXPECT_EQ(ranges_text(parameters[2]), "t5x2 space0 at 0;b0x3 space1 at 10;u8x* space9 at 13;");
  }
}

TEST(RootSignature, IsFoundInsideAShader) {
  const TestPart program{"SHEX", {0x50050, 2}};
  EXPECT_TRUE(read_shader(container_of({program})).root_signature.empty());
  const ShaderInfo info = read_shader(container_of({program, {"RTS0", signature_part(2, {})}}));
  EXPECT_EQ(read_root_signature(info.root_signature).parameters.size(), 3);
}

TEST(RootSignature, RefusalsNameTheCause) {
  const auto why = [](const Bytes& bytes) { return refusal(read_root_signature, bytes); };
  EXPECT_TRUE(why({}).contains("does not begin with DXBC"));
  EXPECT_TRUE(why(container_of({})).contains("no RTS0 part"));
  EXPECT_TRUE(why(signature(4)).contains("version number is 4"));
  const RootRange unbounded{.count = kUnbounded, .offset = kAppend};
  EXPECT_TRUE(why(container_of({{"RTS0", signature_part(2, {unbounded, unbounded})}}))
                  .contains("appended to an unbounded one"));
}

TEST(RootSignature, SurvivesDamage) { expect_survives_damage(read_root_signature, signature(2)); }

}  // namespace
}  // namespace fp
