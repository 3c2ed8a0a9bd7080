#include "base/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>

namespace fp {
namespace {

TEST(ThreadPool, LoopsMayNestWhileEveryThreadIsBusy) {
  ThreadPool pool(3);
  std::vector<std::atomic<int>> runs(400);
  pool.for_each(20, [&](size_t outer) {
    pool.for_each(20, [&](size_t inner) { ++runs[outer * 20 + inner]; });
  });
  EXPECT_EQ(std::ranges::count(runs, 1, [](const auto& one) { return one.load(); }), 400);
}

TEST(ThreadPool, ALoopEndsEveryJobAndThrowsTheFirstError) {
  ThreadPool pool(3);
  std::atomic<int> ended = 0;
  try {
    pool.for_each(50, [&](size_t index) {
      ++ended;
      if (index % 10 == 7) throw std::runtime_error(std::to_string(index));
    });
    ADD_FAILURE();
  } catch (const std::runtime_error& error) {
    EXPECT_EQ(std::pair(std::string(error.what()), ended.load()), std::pair(std::string("7"), 50));
  }
}

}  // namespace
}  // namespace fp
