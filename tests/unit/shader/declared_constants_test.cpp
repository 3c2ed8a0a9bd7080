#include <gmock/gmock.h>
#include <fstream>

#include "d3d12/shader/reflection.h"
#include "shader/containers.h"

namespace fp {
namespace {

std::vector<std::string> constants_declared_in(const std::string& path) {
  std::ifstream file(TESTS_DIR + path, std::ios::binary);
  const Bytes container{std::istreambuf_iterator<char>(file), {}};
  std::vector<std::string> all;
  for (const NamedBinding& each : declared_constants(container)) {
    all.push_back(
        text("{}: {}", registers_text(each.type, each.first, each.count, each.space), each.size));
  }
  return all;
}

TEST(DeclaredConstants, AStrippedShaderOfEachModelHasTheSize) {
  for (const char* model : {"50", "51", "60"}) {
    EXPECT_EQ(constants_declared_in(text("/programs/values.far_{}.dxbc", model)),
              std::vector<std::string>{"b1x1 space0: 640"})
        << model;
  }
}

TEST(DeclaredConstants, StrippingKeepsSpacesAndArrays) {
  const auto stripped = constants_declared_in("/unit/shader/reflected.stripped.dxbc");
  EXPECT_THAT(stripped, testing::UnorderedElementsAre(testing::StartsWith("b2x1 space1"),
                                                      testing::StartsWith("b4x3 space0")));
  EXPECT_EQ(stripped, constants_declared_in("/unit/shader/reflected.pixel.dxbc"));
}

}  // namespace
}  // namespace fp
