// What is found out about an entry point without lowering it.
#include <nlohmann/json.hpp>

#include "modules.h"
#include "spirv/addresses.comp.h"
#include "spirv/bindings.frag.h"
#include "spirv/counted.comp.h"
#include "spirv/placed.vert.h"

namespace fp::vk {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum DeclaredKind;

std::vector<std::string> binding_lines(const EntryInfo& info) {
  std::vector<std::string> all;
  for (const DeclaredBinding& each : info.bindings)
    all.push_back(text("{}.{} {} {}{}{}", each.set, each.binding, each.name, each.read ? "r" : "",
                       each.written ? "w" : "", each.atomic ? "a" : ""));
  return all;
}

TEST(Entry, ListsWhatIsDoneToEachBindingThatIsNamed) {
  const EntryInfo info = read_entry(bytes_in(bindings_frag), {});
  EXPECT_EQ(info.stage, Stage::Pixel);
  EXPECT_THAT(binding_lines(info),
              ElementsAre("0.0 frame r", "0.1 maps r", "1.0 OnlyRead r", "1.1 AsWords rw",
                          "1.2 counts rwa", "1.3 canvases w", "2.0 before r", "2.1 texels r"));
  std::vector<DeclaredKind> kinds;
  for (const DeclaredBinding& each : info.bindings) kinds.push_back(each.kind);
  EXPECT_THAT(kinds, ElementsAre(UniformBuffer, CombinedImage, StorageBuffer, StorageBuffer,
                                 StorageImage, StorageImage, InputAttachment, UniformTexels));
  EXPECT_EQ(info.bindings[5].count, kUnbounded);
  EXPECT_THAT(info.bindings[5].elements, ElementsAre());
  EXPECT_EQ(info.push_bytes, 28);
  EXPECT_EQ(info.push_name, "push");
  EXPECT_EQ(info.output_locations, 0b1101);
  EXPECT_FALSE(info.order_dependent || info.reads_addresses || info.writes_addresses);
}

TEST(Entry, SizesAndElementsFollowTheSpecialisation) {
  const EntryInfo plain = read_entry(bytes_in(bindings_frag), {}),
                  special = read_entry(bytes_in(bindings_frag), {{3, word_bytes(7)}});
  EXPECT_EQ(plain.bindings[0].size, 64 + 48 + 4 * 16);
  EXPECT_EQ(special.bindings[0].size, 64 + 48 + 14 * 16);
  EXPECT_THAT(plain.bindings[1].elements, ElementsAre(2, 5));
  EXPECT_THAT(special.bindings[1].elements, ElementsAre(5, 7));
}

TEST(Entry, TellsOfInputsAddressesAndOrder) {
  EXPECT_EQ(read_entry(bytes_in(placed_vert), {}).input_locations, 0b101101);
  const EntryInfo info = read_entry(bytes_in(addresses_comp), {});
  EXPECT_TRUE(info.reads_addresses && info.writes_addresses);
  EXPECT_TRUE(read_entry(bytes_in(counted_comp), {{0, word_bytes(1)}}).order_dependent);
  EXPECT_FALSE(read_entry(bytes_in(counted_comp), {}).order_dependent);
}

constexpr std::string_view kTwoEntries = R"(
  OpCapability Shader
  OpCapability VariablePointersStorageBuffer
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %picks "picks" %a %b %c
  OpEntryPoint GLCompute %keeps "keeps" %c %d
  OpExecutionMode %picks LocalSize 1 1 1
  OpExecutionMode %keeps LocalSize 2 1 1
  OpDecorate %a Binding 0
  OpDecorate %b Binding 1
  OpDecorate %c Binding 2
  OpDecorate %d Binding 3
  OpDecorate %d NonWritable
  %void = OpTypeVoid
  %action = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %bool = OpTypeBool
  %zero = OpConstant %uint 0
  %block = OpTypeStruct %uint
  %to_block = OpTypePointer StorageBuffer %block
  %to_uint = OpTypePointer StorageBuffer %uint
  %to_pointer = OpTypePointer Function %to_block
  %a = OpVariable %to_block StorageBuffer
  %b = OpVariable %to_block StorageBuffer
  %c = OpVariable %to_block StorageBuffer
  %d = OpVariable %to_block StorageBuffer
  %picks = OpFunction %void None %action
  %1 = OpLabel
  %2 = OpAccessChain %to_uint %c %zero
  %3 = OpLoad %uint %2
  %4 = OpIEqual %bool %3 %zero
  %5 = OpSelect %to_block %4 %a %b
  %6 = OpAccessChain %to_uint %5 %zero
  OpStore %6 %zero
  OpReturn
  OpFunctionEnd
  %keeps = OpFunction %void None %action
  %7 = OpLabel
  %8 = OpVariable %to_pointer Function
  OpStore %8 %c
  OpStore %8 %d
  OpReturn
  OpFunctionEnd)";

TEST(Entry, EachOfSeveralIsTakenAlone) {
  const Bytes both = assembled(kTwoEntries), picks = single_entry(both, "picks", Stage::Compute);
  EXPECT_THAT(binding_lines(read_entry(picks, {})), ElementsAre("0.0  w", "0.1  w", "0.2  r"));
  EXPECT_THAT(disassembly_of(picks), testing::Not(HasSubstr("LocalSize 2")));
  EXPECT_EQ(single_entry(picks, "picks", Stage::Compute), picks);
  EXPECT_THROW(read_entry(both, {}), Error);
  EXPECT_THROW(single_entry(both, "picks", Stage::Vertex), Error);
}

TEST(Entry, APointerThatIsNotFollowedIsWrittenUnlessItCannotBe) {
  const Bytes keeps = single_entry(assembled(kTwoEntries), "keeps", Stage::Compute);
  EXPECT_THAT(binding_lines(read_entry(keeps, {})), ElementsAre("0.2  rw", "0.3  r"));
}

TEST(Reflection, GivesTheLayoutOfBlocks) {
  const auto all = nlohmann::json::parse(reflection_json(bytes_in(bindings_frag)));
  const auto& members = all["bindings"][0]["members"];
  EXPECT_EQ(members[0], nlohmann::json::parse(R"({"name": "view", "type": "float4x4", "offset": 0,
      "elements": 0, "stride": 64, "scalar": "float", "rows": 4, "columns": 4, "row_stride": 4,
      "column_stride": 16})"));
  EXPECT_EQ(members[1]["type"], "float3x2");
  EXPECT_EQ(members[1]["row_stride"], 16);
  EXPECT_EQ(members[1]["column_stride"], 4);
  EXPECT_EQ(members[2]["elements"], 4);
  EXPECT_EQ(members[2]["members"][1]["offset"], 12);
  EXPECT_EQ(all["bindings"][2]["kind"], "sampler");
  EXPECT_EQ(all["bindings"][3]["size"], 8);
  EXPECT_EQ(all["bindings"].back()["space"], kPushSpace);
  EXPECT_EQ(all["inputs"], nlohmann::json::parse(R"([{"semantic": "LOCATION", "index": 1,
      "register": 1, "type": "float2", "name": "uv"}])"));
}

TEST(Reflection, MarksTheInputsThatFeedThePosition) {
  const auto all = nlohmann::json::parse(reflection_json(bytes_in(placed_vert)));
  std::vector<uint32_t> locations;
  for (const auto& each : all["inputs"]) {
    if (each.contains("feeds_position")) locations.push_back(each["index"]);
  }
  EXPECT_THAT(locations, ElementsAre(2, 3, 5));
}

TEST(Disassembly, AssemblesToAModuleThatReadsTheSame) {
  const std::string listed = disassembly_of(bytes_in(bindings_frag));
  EXPECT_THAT(listed, HasSubstr("OpDecorate %maps Binding 1\n"));
  EXPECT_THAT(listed, HasSubstr("%v4float = OpTypeVector %float 4\n"));
  const Bytes again = assembled(listed);
  EXPECT_EQ(again.size(), sizeof bindings_frag);
  EXPECT_EQ(binding_lines(read_entry(again, {})),
            binding_lines(read_entry(bytes_in(bindings_frag), {})));
}

}  // namespace
}  // namespace fp::vk
