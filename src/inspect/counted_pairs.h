// Counts the changes between the draws of two captures on all cores. It reads ahead of what was
// asked for, by as much again at most.
#pragma once

#include "base/thread_pool.h"
#include "inspect/change_counter.h"

namespace fp {

class CountedPairs {
 public:
  CountedPairs(const FrameFile& a, const FrameFile& b, std::span<const EventPair> pairs)
      : a_(a), b_(b), pairs_(pairs) {}

  // Empty unless it is a pair of draws, and where only their whole facts can tell.
  std::optional<uint64_t> changes(size_t pair);

 private:
  // A connection serves one thread at a time, so each thread has its own.
  struct Reader {
    Reader(const FrameFile& in_a, const FrameFile& in_b)
        : a(in_a.opened_again()), b(in_b.opened_again()) {}

    FrameFile a, b;
    ChangeCounter counter{a, b};
  };

  void count_more();

  const FrameFile& a_;
  const FrameFile& b_;
  std::span<const EventPair> pairs_;
  std::vector<std::optional<uint64_t>> counts_;
  std::array<std::optional<Reader>, 8> readers_;
  ThreadPool threads_;
};

}  // namespace fp
