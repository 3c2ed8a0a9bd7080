#include "base/free_memory.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "base/text.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

TEST(FreeMemory, IsTheLeastThatTheMachineAndEachLimitLeave) {
  const fs::path root = fs::path(testing::TempDir()) / text("memory-{}", getpid());
  const auto with = [&](const char* file, const char* content) {
    fs::create_directories((root / file).parent_path());
    std::ofstream(root / file) << content;
    return free_memory_in(root / "proc/7");
  };
  EXPECT_EQ(with("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:      9 kB\n"), 9216U);
  EXPECT_EQ(with("proc/7/limits", "Max data size   unlimited   unlimited   bytes\n"), 9216U);
  EXPECT_EQ(with("proc/7/limits", "Max data size   9000   unlimited   bytes\n"), 9000U);
  with("proc/7/cgroup", "4:memory:/old\n1:cpu:/other\n0::/outer/inner\n");
  EXPECT_EQ(with("sys/fs/cgroup/outer/inner/memory.max", "max\n"), 9000U);
  EXPECT_EQ(with("sys/fs/cgroup/outer/memory.max", "8000\n"), 8000U);
  EXPECT_EQ(with("sys/fs/cgroup/outer/memory.stat", "anon 500\nfile 7000\nshmem 20\n"), 7480U);
  EXPECT_EQ(with("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "600\n"), 600U);
  EXPECT_EQ(with("sys/fs/cgroup/memory/old/memory.stat", "rss 1\ntotal_rss 700\n"), 0U);
  fs::remove_all(root);
}

}  // namespace
}  // namespace fp
