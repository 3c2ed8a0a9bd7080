#include "d3d12/record/mapped_pages.h"

#include <gtest/gtest.h>

namespace fp::record {
namespace {

TEST(MappedPages, ReportOnlyUsedPagesThatChanged) {
  Bytes memory(20000);
  const ResourceInfo whole{.id = ObjectId{1}, .desc = {.Width = 20000}, .heap = ObjectId{9}};
  const ResourceInfo tail{
      .id = ObjectId{2}, .desc = {.Width = 3616}, .heap = ObjectId{9}, .heap_offset = 16384};
  MappedPages pages;
  const auto changes = [&](const ResourceInfo& buffer, const std::vector<Range>& used) {
    std::vector<Range> runs;
    const auto read = [&](Range range) { return &memory[buffer.heap_offset + range.first]; };
    for (const auto& [offset, bytes] : pages.changes(buffer, read, used)) {
      runs.push_back({offset, offset + bytes.size()});
    }
    return runs;
  };
  EXPECT_EQ(changes(whole, {{100, 4097}, {19000, 19001}}),
            (std::vector<Range>{{0, 8192}, {16384, 20000}}));
  memory[5000] = memory[9000] = 1;
  EXPECT_EQ(changes(whole, {{0, 8192}}), (std::vector<Range>{{4096, 8192}}));
  EXPECT_TRUE(changes(tail, {{0, 10}}).empty());

  // A change seen through one buffer is undone, and seen through the other.
  memory[17000] = 1;
  EXPECT_EQ(changes(tail, {{0, 10}}).size(), 1U);
  memory[17000] = 0;
  EXPECT_EQ(changes(whole, {{17000, 17001}}).size(), 1U);
  pages.forget(tail, {{0, 1}});
  EXPECT_EQ(changes(whole, {{17000, 17001}}).size(), 1U);
}

TEST(MappedPages, LeaveLongNewRunsUnreadAndCompareThemOnlyLater) {
  const Bytes memory(kMiB);
  const ResourceInfo buffer{.id = ObjectId{1}, .desc = {.Width = kMiB}};
  MappedPages pages;
  const auto changes = [&](const std::vector<Range>& used) {
    return pages.changes(buffer, [&](Range range) { return &memory[range.first]; }, used).size();
  };
  EXPECT_EQ(changes({{0, 1}}), 1U);
  std::vector<Range> used{{100, kMiB / 2 - 1}, {kMiB - 8, kMiB}};
  EXPECT_EQ(pages.take_new_runs(buffer, used), (std::vector<Range>{{0, kMiB / 2}}));
  EXPECT_EQ(used, (std::vector<Range>{{kMiB - 8, kMiB}}));

  // What the GPU fetched is not known here, even of the page that was.
  used = {{0, kMiB / 2}};
  EXPECT_TRUE(pages.take_new_runs(buffer, used).empty());
  EXPECT_EQ(changes({{0, 1}}), 1U);
  EXPECT_EQ(changes(used), 1U);
  EXPECT_EQ(changes(used), 0U);
}

}  // namespace
}  // namespace fp::record
