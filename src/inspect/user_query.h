// Runs SQL that a user typed, which may read the capture and do nothing else.
#pragma once

#include <chrono>
#include <variant>
#include <vector>

#include <functional>
#include "store/frame_file.h"

namespace fp {

// NULL, an integer, a real, or text. A blob is given as hexadecimal text.
using SqlValue = std::variant<std::monostate, int64_t, double, std::string>;

struct QueryLimits {
  std::chrono::seconds time;           // For the whole query.
  int value_bytes = 0;                 // Of any one text or blob that it makes.
  std::function<bool()> is_abandoned;  // Is asked now and then.
};

class UserQuery {
 public:
  // Throws an Error unless `sql` is one statement that only reads.
  UserQuery(const std::filesystem::path& capture, const std::string& sql);

  // No two are the same: a name that comes again gets ":2", ":3" and so on.
  const std::vector<std::string>& columns() const { return columns_; }

  // From now on, next() throws an Error once the query passes one of these.
  void limit(const QueryLimits& limits);

  std::optional<std::vector<SqlValue>> next();

 private:
  FrameFile file_;  // Its own connection, since the restrictions stay on it.
  Statement rows_;
  std::vector<std::string> columns_;
  QueryLimits limits_{};
  std::chrono::steady_clock::time_point deadline_;
};

}  // namespace fp
