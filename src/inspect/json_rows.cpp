#include "inspect/json_rows.h"

#include <sqlite3.h>

#include "base/error.h"

namespace fp {
namespace {

constexpr int kDeepest = 128;
// An object copies all that it holds when it grows, so rows get room for what callers add.
constexpr size_t kSpareKeys = 4;

}  // namespace

Json row_json(const Statement& row) {
  sqlite3_stmt* const handle = row.handle();
  Json object = Json::object();
  auto& members = object.get_ref<Json::object_t&>();
  members.reserve(sqlite3_column_count(handle) + kSpareKeys);
  for (int column = 0; column < sqlite3_column_count(handle); ++column) {
    const std::string_view name = sqlite3_column_name(handle, column);
    Json& value = members.emplace_back(name.substr(0, name.find(':')), nullptr).second;
    if (row.is_null(column)) continue;
    if (name.ends_with(":json")) {
      value = stored_json(row.string(column));
    } else if (name.ends_with(":bool")) {
      value = row.integer(column) != 0;
    } else if (sqlite3_column_type(handle, column) == SQLITE_INTEGER) {
      value = row.integer(column);
    } else {
      value = row.string(column);
    }
  }
  return object;
}

Json rows_json(Statement& rows) {
  Json array = Json::array();
  while (rows.step()) array.push_back(row_json(rows));
  return array;
}

// The parser's own callback for this takes quadratic time on a long array of objects.
bool nests_deeper_than(int deepest, std::string_view json) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < json.size() && depth <= deepest; ++i) {
    if (json[i] == '"') {
      quoted = !quoted;
    } else if (quoted) {
      i += json[i] == '\\';
    } else {
      depth += (json[i] == '[' || json[i] == '{') - (json[i] == ']' || json[i] == '}');
    }
  }
  return depth > deepest;
}

Json stored_json(std::string_view json) {
  if (nests_deeper_than(kDeepest, json))
    bad_input("the capture is damaged: its JSON nests past {}", kDeepest);
  Json parsed = Json::parse(json, nullptr, false);
  if (parsed.is_discarded()) bad_input("the capture is damaged: a column of JSON does not parse");
  return parsed;
}

}  // namespace fp
