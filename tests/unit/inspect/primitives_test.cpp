#include "inspect/primitives.h"
#include <ranges>

#include <gmock/gmock.h>

namespace fp {
namespace {

using testing::ElementsAre;

// Each primitive's rows, from the least. `cut` is the row that cuts a strip.
std::vector<std::string> primitives_of(const std::string& topology, uint32_t rows,
                                       std::optional<uint32_t> cut = std::nullopt) {
  Mesh mesh{.topology = topology};
  for (uint32_t row = 0; row < rows; ++row)
    mesh.indices.push_back(row == cut ? std::nullopt : std::optional(row));
  assemble_primitives(mesh);
  std::vector<std::string> all;
  for (const auto corners : mesh.corner_rows | std::views::chunk(mesh.corners)) {
    std::string& digits = all.emplace_back();
    for (const uint32_t row : corners) digits += static_cast<char>('0' + row);
    std::ranges::sort(digits);
  }
  return all;
}

TEST(Primitives, ListsDropWhatIsLeftOver) {
  EXPECT_THAT(primitives_of("TRIANGLELIST", 8), ElementsAre("012", "345"));
  EXPECT_THAT(primitives_of("LINELIST", 5), ElementsAre("01", "23"));
  EXPECT_THAT(primitives_of("4_CONTROL_POINT_PATCHLIST", 9), ElementsAre("0123", "4567"));
}

TEST(Primitives, StripsAndFansStartAgainAfterACut) {
  EXPECT_THAT(primitives_of("TRIANGLESTRIP", 8, 4), ElementsAre("012", "123", "567"));
  EXPECT_THAT(primitives_of("TRIANGLEFAN", 8, 4), ElementsAre("012", "023", "567"));
  EXPECT_THAT(primitives_of("LINESTRIP", 6, 2), ElementsAre("01", "34", "45"));
}

TEST(Primitives, AdjacentVerticesAreNoCorners) {
  EXPECT_THAT(primitives_of("LINELIST_ADJ", 8), ElementsAre("12", "56"));
  EXPECT_THAT(primitives_of("LINESTRIP_ADJ", 5), ElementsAre("12", "23"));
  EXPECT_THAT(primitives_of("TRIANGLELIST_ADJ", 6), ElementsAre("024"));
  EXPECT_THAT(primitives_of("TRIANGLESTRIP_ADJ", 8), ElementsAre("024", "246"));
}

}  // namespace
}  // namespace fp
