#include "store/long_table.h"

#include "base/text.h"

namespace fp {
namespace {

// A statement costs more to start than to give another row.
constexpr size_t kRowsOfStatement = 32;
constexpr size_t kMostWaitingBatches = 4;

}  // namespace

LongTable::LongTable(const Database& database, std::string_view into, size_t columns,
                     std::filesystem::path beside)
    : database_(database), into_(into), columns_(columns), beside_(std::move(beside)) {}

void LongTable::put(std::string_view value) {
  rows_.values.emplace_back(Text{rows_.text.size(), value.size()});
  rows_.text += value;
}

void LongTable::hand_over() {
  Rows full = std::exchange(rows_, {});
  rows_.values.reserve(full.values.size());
  if (beside_.empty()) return insert(database_, full);
  if (!side_) {
    side_.emplace(beside_);
    Statement row =
        database_.prepare("SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql NOT NULL");
    for (row.with(into_.substr(into_.rfind(' ') + 1)); row.step();)
      side_->get().execute(row.string(0));
  }
  wait_for(kMostWaitingBatches);
  inserting_.push_back(thread_.start(
      [this, full = std::move(full)]() mutable { insert(side_->get(), std::exchange(full, {})); }));
}

void LongTable::wait_for(size_t left) {
  for (; inserting_.size() > left; inserting_.pop_front()) inserting_.front().get();
}

void LongTable::finish(const Database& into) {
  if (!side_) return insert(into, std::exchange(rows_, {}));
  hand_over();
  wait_for(0);
  side_->move_rows_to(into);
  side_.reset();
}

void LongTable::insert(const Database& database, const Rows& rows) const {
  const std::string row = text("({})", joined(std::vector<std::string>(columns_, "?"), ","));
  std::span left = rows.values;
  while (!left.empty()) {
    const size_t count = std::min(kRowsOfStatement, left.size() / columns_);
    Statement statement =
        database.prepare(text("INSERT {} VALUES {}", into_, joined(std::vector(count, row), ",")));
    for (; left.size() >= count * columns_; left = left.subspan(count * columns_)) {
      statement.reset();
      for (int index = 0; const auto& value : left.first(count * columns_)) {
        ++index;
        if (const auto* number = std::get_if<int64_t>(&value)) statement.bind(index, *number);
        if (const auto* at = std::get_if<Text>(&value))
          statement.bind(index, Lent<std::string_view>{{&rows.text[at->start], at->size}});
      }
      statement.step();
    }
  }
}

}  // namespace fp
