// Reads two captures in parts, one for each core. A connection serves one thread at a time, so each
// part has its own.
#pragma once

#include "base/thread_pool.h"
#include "model/range_map.h"
#include "store/frame_file.h"

namespace fp {

class PartedFiles {
 public:
  struct Part {
    size_t number = 0;
    size_t of = 1;
    FrameFile a, b;

    // Its share of so many things.
    Range share(uint64_t count) const;
  };

  PartedFiles(const FrameFile& a, const FrameFile& b);

  size_t count() const { return parts_.size(); }
  void for_each(const std::function<void(const Part&)>& read);

 private:
  const FrameFile& a_;
  const FrameFile& b_;
  std::vector<std::optional<Part>> parts_;
  ThreadPool threads_;
};

}  // namespace fp
