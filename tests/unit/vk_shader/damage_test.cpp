// Damaged and oversized modules are refused, or else read into something that can run.
#include <random>

#include "bound_views.h"
#include "spirv/addresses.comp.h"
#include "spirv/bindings.frag.h"
#include "spirv/flow.comp.h"
#include "spirv/images.comp.h"
#include "spirv/layouts.comp.h"
#include "spirv/patch.tesc.h"

namespace fp::vk {
namespace {

bool is_read(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::BadInput);
    return false;
  }
}

TEST(Damage, IsRefusedOrRead) {
  std::mt19937 random(1);
  int read = 0, refused = 0;
  for (const std::span<const uint32_t> whole : std::initializer_list<std::span<const uint32_t>>{
           addresses_comp, bindings_frag, flow_comp, images_comp, layouts_comp, patch_tesc}) {
    for (int round = 0; round < 40; ++round) {
      std::vector<uint32_t> words(whole.begin(), whole.end());
      words[random() % words.size()] ^= 1 << random() % 6;
      const ByteView module = bytes_in(words);
      is_read([&] { read_entry(module, {}); });
      is_read([&] { reflection_json(module); });
      ++(is_read(
             [&] { cpu::Shader(read_listed_module(module, {}), {}).program(0, cpu::Pace::Fast); })
             ? read
             : refused);
    }
  }
  EXPECT_GT(read, 40);
  EXPECT_GT(refused, 40);
}

Bytes with_functions(std::string_view functions) {
  return assembled(text(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %f0 "main"
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    {})",
                        functions));
}

TEST(Damage, AFunctionThatCallsItselfIsRefused) {
  const Bytes module = with_functions(R"(
    %f0 = OpFunction %void None %action
    %1 = OpLabel
    %2 = OpFunctionCall %void %f0
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT([&] { read_module(module, {}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("calls nest more than 64 deep")));
  EXPECT_THAT(read_entry(module, {}).bindings, testing::IsEmpty());
}

TEST(Damage, ATypeThatDoublesAtEachLevelIsRefusedAtOnce) {
  std::string source = "%t0 = OpTypeStruct\n";
  for (int level = 0; level < 60; ++level)
    source += text("%t{} = OpTypeStruct %t{} %t{}\n", level + 1, level, level);
  const Bytes module = with_functions(source + R"(
    %f0 = OpFunction %void None %action
    %1 = OpLabel
    %2 = OpUndef %t60
    OpReturn
    OpFunctionEnd)");
  EXPECT_FALSE(is_read([&] { read_module(module, {}); }));
}

}  // namespace
}  // namespace fp::vk
