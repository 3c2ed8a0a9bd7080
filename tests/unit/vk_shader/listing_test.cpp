// What the debugger is told of a module's instructions, names and source.
#include "modules.h"
#include "spirv/debug_info.comp.h"
#include "spirv/lines.comp.h"
#include "vulkan/shader/read_module.h"

namespace fp::vk {
namespace {

const ir::ListedInstruction& first_subtraction(const ir::Module& module) {
  const auto found = std::ranges::find(module.ops, ir::Code::FSub, &ir::Op::code);
  return module.listing.instructions.at(found->instruction);
}

std::string source_line(const ir::Module& module, const ir::ListedInstruction& listed) {
  return std::string(trimmed(line_of(module.listing.files.at(listed.file).text, listed.line)));
}

TEST(Listing, AnOperationLeadsToItsLineHoweverItIsSpecialised) {
  for (const uint32_t doubles : {0, 1}) {
    const ir::Module module = read_listed_module(bytes_in(lines_comp), {{0, word_bytes(doubles)}});
    const ir::ListedInstruction& listed = first_subtraction(module);
    EXPECT_THAT(listed.text, testing::HasSubstr("OpFSub %float"));
    EXPECT_EQ(module.listing.files.at(listed.file).name, "lines.comp");
    EXPECT_EQ(source_line(module, listed), "result = pair.x - pair.y;");
    EXPECT_EQ(module.has(ir::Code::FMul), doubles);
    EXPECT_TRUE(std::ranges::any_of(module.listing.labels, [](const ir::Label& each) {
      return each.text == "pair.y" && each.in_source && each.number == ir::Number::Float;
    }));
  }
}

TEST(Listing, TakesLinesFromNonSemanticInstructions) {
  const ir::Module module = read_listed_module(bytes_in(debug_info_comp), {});
  EXPECT_EQ(source_line(module, first_subtraction(module)), "result -= 2;");
  EXPECT_THAT(module.lacks, testing::IsEmpty());
}

}  // namespace
}  // namespace fp::vk
