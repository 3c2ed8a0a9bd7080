#include "inspect/user_query.h"

#include <sqlite3.h>

#include <algorithm>
#include <initializer_list>

#include "base/error.h"

namespace fp {
namespace {

bool is_one_of(const char* name, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* n) { return sqlite3_stricmp(name, n) == 0; });
}

bool is_allowed(int action, const char* first, const char* second) {
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE: return true;
    case SQLITE_FUNCTION: return !is_one_of(second, {"load_extension", "fts3_tokenizer"});
    // SQLite asks this when it sets up a function that gives a table, such as json_each.
    case SQLITE_UPDATE: return is_one_of(first, {"sqlite_master"});
    case SQLITE_PRAGMA:
      return is_one_of(first,
                       {"table_info", "table_xinfo", "table_list", "index_list", "index_info",
                        "foreign_key_list", "integrity_check", "quick_check"}) ||
             (!second &&
              is_one_of(first, {"application_id", "user_version", "page_count", "page_size"}));
    default: return false;
  }
}

int authorize(void*, int action, const char* first, const char* second, const char*, const char*) {
  return is_allowed(action, first, second) ? SQLITE_OK : SQLITE_DENY;
}

Statement prepare_reading(const FrameFile& file, const std::string& sql) {
  sqlite3* const database = file.database().handle();
  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_set_authorizer(database, authorize, nullptr);

  sqlite3_stmt* handle = nullptr;
  const char* rest = nullptr;
  const int result = sqlite3_prepare_v2(database, sql.c_str(), -1, &handle, &rest);
  Statement statement(handle);
  if (result == SQLITE_AUTH || (handle && !sqlite3_stmt_readonly(handle))) {
    bad_input("the query is not allowed: it may only read the capture, as SELECT does");
  }
  if (result != SQLITE_OK) {
    bad_input("the query failed: {}; 'SELECT sql FROM sqlite_schema' shows the tables",
              sqlite3_errmsg(database));
  }
  if (!handle) bad_input("the query is empty; try 'SELECT * FROM passes'");

  const int rest_result = sqlite3_prepare_v2(database, rest, -1, &handle, nullptr);
  const Statement second(handle);
  if (rest_result != SQLITE_OK || handle) {
    bad_input("the query has more than one statement; give them one at a time");
  }
  return statement;
}

std::string hexadecimal(ByteView bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const uint8_t byte : bytes) digits.append({kDigits[byte >> 4], kDigits[byte & 15]});
  return digits;
}

SqlValue value_at(const Statement& row, int column) {
  switch (sqlite3_column_type(row.handle(), column)) {
    case SQLITE_INTEGER: return row.integer(column);
    case SQLITE_FLOAT: return sqlite3_column_double(row.handle(), column);
    case SQLITE_TEXT: return row.string(column);
    case SQLITE_BLOB: return hexadecimal(row.bytes(column));
    default: return {};
  }
}

}  // namespace

UserQuery::UserQuery(const std::filesystem::path& capture, const std::string& sql)
    : file_(capture), rows_(prepare_reading(file_, sql)) {
  for (int column = 0; column < sqlite3_column_count(rows_.handle()); ++column) {
    const std::string given = sqlite3_column_name(rows_.handle(), column);
    std::string name = given;
    for (int use = 2; std::ranges::contains(columns_, name); ++use)
      name = text("{}:{}", given, use);
    columns_.push_back(name);
  }
}

void UserQuery::limit(const QueryLimits& limits) {
  constexpr int kStepsBetweenChecks = 100;
  limits_ = limits;
  deadline_ = std::chrono::steady_clock::now() + limits.time;
  sqlite3* const database = file_.database().handle();
  sqlite3_limit(database, SQLITE_LIMIT_LENGTH, limits.value_bytes);
  const auto is_late = [](void* query) -> int {
    const UserQuery& own = *static_cast<UserQuery*>(query);
    return std::chrono::steady_clock::now() > own.deadline_ ||
           (own.limits_.is_abandoned && own.limits_.is_abandoned());
  };
  sqlite3_progress_handler(database, kStepsBetweenChecks, is_late, this);
}

std::optional<std::vector<SqlValue>> UserQuery::next() {
  try {
    if (!rows_.step()) return std::nullopt;
  } catch (const Error&) {
    if (sqlite3_errcode(file_.database().handle()) != SQLITE_INTERRUPT) throw;
    bad_input("the query was stopped after {} seconds; `frameproof sql` has no time limit",
              limits_.time.count());
  }
  std::vector<SqlValue> values;
  values.reserve(columns_.size());
  for (int column = 0; column < std::ssize(columns_); ++column) {
    values.push_back(value_at(rows_, column));
  }
  return values;
}

}  // namespace fp
