// Gives pages their checksums and writes them, on other threads than SQLite's.
#pragma once

#include "base/bytes.h"
#include "base/thread_pool.h"

struct sqlite3_file;

namespace fp {

// Results are SQLite's codes. A failure is given by a later call, and by all after that.
class PageWriter {
 public:
  // `seal` changes a page, which has that number, before it is written.
  using Seal = void (*)(std::span<uint8_t> page, uint64_t number);
  PageWriter(sqlite3_file* file, Seal seal) : file_(file), seal_(seal) {}

  int write(ByteView page, uint64_t number) noexcept;
  // That page may be read after this.
  int finish_page(uint64_t number) noexcept;
  // Nothing else may use the file before this.
  int finish() noexcept;

 private:
  struct Pages {
    Bytes bytes;
    std::vector<uint64_t> numbers;
    std::future<int> result;
  };

  void seal_all(Pages& pages) const;
  int write_all(const Pages& pages) const;
  void take_oldest();

  sqlite3_file* file_;
  Seal seal_;
  std::unique_ptr<Pages> gathered_ = std::make_unique<Pages>();
  std::unique_ptr<Pages> unused_;
  int result_ = 0;
  std::deque<std::unique_ptr<Pages>> writing_;
  ThreadPool sealer_{1};
  ThreadPool writer_{1};
};

}  // namespace fp
