// A table that may get a row for each call. Its rows are gathered, and inserted many at a time: in
// a new file, on another thread.
#pragma once

#include <variant>

#include "base/thread_pool.h"
#include "store/side_database.h"

namespace fp {

class LongTable {
 public:
  // `into` is as "OR IGNORE INTO placements". With no file to lie `beside`, or with few rows, they
  // go straight to `database`.
  LongTable(const Database& database, std::string_view into, size_t columns,
            std::filesystem::path beside);

  void add(const auto&... values) {
    (put(values), ...);
    if (rows_.values.size() >= columns_ * kRowsAtOnce || rows_.text.size() >= kMiB) hand_over();
  }

  // The table is then in `into`, which has no row of it yet unless it is the first `database`.
  void finish(const Database& into);

 private:
  static constexpr size_t kRowsAtOnce = 4096;

  struct Text {
    size_t start;
    size_t size;
  };
  struct Rows {
    std::vector<std::variant<std::monostate, int64_t, Text>> values;
    std::string text;
  };

  void put(std::nullopt_t) { rows_.values.emplace_back(); }
  void put(std::string_view value);
  template <class T>
    requires std::integral<T> || std::is_enum_v<T>
  void put(T value) {
    rows_.values.emplace_back(static_cast<int64_t>(value));
  }
  template <class T>
  void put(const std::optional<T>& value) {
    value ? put(*value) : put(std::nullopt);
  }

  void hand_over();
  void wait_for(size_t left);
  void insert(const Database& database, const Rows& rows) const;

  const Database& database_;
  std::string_view into_;
  size_t columns_;
  std::filesystem::path beside_;
  Rows rows_;
  std::optional<SideDatabase> side_;
  std::deque<std::future<void>> inserting_;
  ThreadPool thread_{1};  // Last, so that its job ends before the rest is destroyed.
};

}  // namespace fp
