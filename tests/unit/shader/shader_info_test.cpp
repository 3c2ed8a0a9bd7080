// A real compiler's output, from the HLSL files beside this one.
#include "shader/containers.h"

namespace fp {
namespace {

TEST(CompiledShader, Model4HasSingleRegisters) {
  const ShaderInfo info = read_shader(compiled("model4.registers"));
  EXPECT_EQ(stage_name(info.stage), "ps");
  EXPECT_EQ(bindings_text(info), "b3x1 space0; s2x1 space0; t5x1 space0");
  EXPECT_FALSE(info.order_dependent);
}

TEST(CompiledShader, Model51HasSpaces) {
  const ShaderInfo info = read_shader(compiled("model51.spaces"));
  EXPECT_EQ(stage_name(info.stage), "cs");
  EXPECT_EQ(bindings_text(info), "b3x1 space0; u1x1 space2 written; u4x1 space7");
}

TEST(CompiledShader, DependsOnOrderOnlyIfItUsesAnAtomicsResult) {
  EXPECT_FALSE(read_shader(compiled("model5.ignored_atomic")).order_dependent);
  EXPECT_TRUE(read_shader(compiled("model5.used_atomic")).order_dependent);
  EXPECT_TRUE(read_shader(compiled("model5.used_shared_atomic")).order_dependent);
}

TEST(CompiledShader, DxilShowsWhichUavIsChangedAtomically) {
  for (const char* name : {"model6.by_place", "model6.by_register"}) {
    std::vector<uint32_t> atomic;
    for (const ShaderBinding& binding : read_shader(compiled(name)).bindings) {
      if (binding.atomic) atomic.push_back(binding.first);
    }
    EXPECT_EQ(atomic, std::vector{2U}) << name;
  }
}

TEST(CompiledShader, ShowsTheIndicesThatComeFromOneConstant) {
  using Word = UniformIndex::Word;
  const std::map<uint32_t, UniformIndices> expected{
      {1, {{.word = Word{.space = 3, .buffer = 2, .index = 4}, .addend = 7}}},
      {2, {{.addend = 3}, {.word = Word{.space = 3, .buffer = 2, .index = 5}}}},
      {9, {{.word = Word{.index = 11}}}}};
  for (const char* name : {"indices51.store", "indices60.store", "indices66.store"}) {
    std::map<uint32_t, UniformIndices> by_space;
    for (const ShaderBinding& binding : read_shader(compiled(name)).bindings) {
      if (!binding.changed_at.empty()) by_space[binding.space] = binding.changed_at;
    }
    EXPECT_EQ(by_space, expected) << name;
  }
  EXPECT_TRUE(read_shader(compiled("handles.writes_heap")).heap_changed_at.empty());
}

TEST(CompiledShader, ShowsThePlacesThatComeFromOneConstant) {
  using Word = UniformIndex::Word;
  using Places = std::map<uint32_t, std::pair<UniformIndices, uint32_t>>;
  const Places expected{
      {1, {{{.addend = 64}}, 1}},
      {2, {{{.word = Word{.space = 3, .buffer = 2, .index = 4}, .addend = 1}}, 48}},
      {10, {{{.word = Word{.space = 3, .buffer = 2, .index = 5}}}, 1}}};
  for (const char* name : {"indices51.store", "indices60.store", "indices66.store"}) {
    Places by_space;
    for (const ShaderBinding& binding : read_shader(compiled(name)).bindings) {
      const auto& [indices, stride] = binding.used_at;
      if (!indices.empty()) by_space[binding.space] = {indices, stride};
    }
    EXPECT_EQ(by_space, expected) << name;
  }
}

// Its UAVs, in the order of their registers.
std::string uses_text(const std::string& name) {
  ShaderInfo info = read_shader(compiled("handles." + name));
  std::ranges::sort(info.bindings, {},
                    [](const ShaderBinding& each) { return std::pair(each.space, each.first); });
  return bindings_text(info);
}

TEST(CompiledShader, DxilShowsWhichUavsAreWritten) {
  for (const char* name : {"by_place", "by_register", "with_debug", "reads_heap"}) {
    EXPECT_EQ(uses_text(name), "u0x1 space0; u1x1 space0 counted; u2x4 space1 written; u0x* space2")
        << name;
  }
}

TEST(CompiledShader, AUavThatALibraryHandsOnCountsAsWritten) {
  for (const char* name : {"library3", "library8"}) {
    EXPECT_EQ(uses_text(name),
              "u0x1 space0; u1x1 space0 counted; u7x1 space0 written; u2x4 space1 written; "
              "u0x* space2")
        << name;
  }
}

TEST(CompiledShader, DxilShowsWhetherTheHeapIsWritten) {
  EXPECT_FALSE(read_shader(compiled("handles.reads_heap")).writes_heap);
  EXPECT_TRUE(read_shader(compiled("handles.writes_heap")).writes_heap);
}

TEST(CompiledShader, SurvivesDamage) {
  expect_survives_damage(read_shader, compiled("model6.by_register"));
  expect_survives_damage(read_shader, compiled("model51.spaces"));
  expect_survives_damage(read_shader, compiled("model5.ignored_atomic"));
}

}  // namespace
}  // namespace fp
