// The source that both compilers embed, with its lines and its variables.
#include <gmock/gmock.h>

#include "d3d12/shader/read_module.h"
#include "format/setting_values.h"
#include "shader/containers.h"

namespace fp {
namespace {

class EmbeddedSource : public testing::TestWithParam<std::string> {
 protected:
  const Bytes bytecode_ = compiled("source" + GetParam() + ".lit");
  const ir::Listing listing_ = read_listed_module(Container(bytecode_)).listing;

  // Of the first instruction whose text has the word.
  std::string line_with(std::string_view word) const {
    const auto found = std::ranges::find_if(
        listing_.instructions,
        [&](const ir::ListedInstruction& each) { return lower_case(each.text).contains(word); });
    return found == listing_.instructions.end()
               ? ""
               : std::string(trimmed(line_of(listing_.files.at(found->file).text, found->line)));
  }
};

TEST_P(EmbeddedSource, AnInstructionHasTheLineOfTheInnermostFunction) {
  EXPECT_EQ(line_with("sqrt"), "float root = sqrt(amount);");
  EXPECT_EQ(line_with("cos"), "return root + cos(amount);");
  EXPECT_EQ(line_with("log"), "light.range = log2(given.y);");
  EXPECT_EQ(line_with("frc"), "return frac(faded(light.range)) * light.colour.y;");
}

TEST_P(EmbeddedSource, VariablesAreNamedDownToTheirScalars) {
  std::set<std::string> names;
  for (const ir::Label& label : listing_.labels) {
    if (label.in_source && label.number == ir::Number::Float) names.insert(label.text);
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"root", "light.range", "light.colour.y"}));
}

TEST_P(EmbeddedSource, SurvivesDamage) {
  std::mt19937 random(1);
  int read = 0;
  for (int round = 0; round < 500; ++round) {
    Bytes damaged = bytecode_;
    for (int each = 0; each < 4; ++each) damaged[random() % damaged.size()] ^= random();
    read += refusal([](ByteView bytes) { read_listed_module(Container(bytes)); }, damaged).empty();
  }
  EXPECT_GT(read, 0);
}

INSTANTIATE_TEST_SUITE_P(Models, EmbeddedSource, testing::Values("5", "6"));

}  // namespace
}  // namespace fp
