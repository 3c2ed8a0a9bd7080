#include "inspect/json_rows.h"

#include <sqlite3.h>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace fp {

Json row_json(const Statement& row) {
  sqlite3_stmt* const handle = row.handle();
  Json object = Json::object();
  for (int column = 0; column < sqlite3_column_count(handle); ++column) {
    const std::string_view name = sqlite3_column_name(handle, column);
    Json& value = object[std::string(name.substr(0, name.find(':')))];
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

Json stored_json(std::string_view json) {
  static constexpr int kDeepest = 128;
  const auto watch_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kDeepest) bad_input("the capture is damaged: its JSON nests past {}", kDeepest);
    return true;
  };
  Json parsed = Json::parse(json, watch_depth, false);
  if (parsed.is_discarded()) bad_input("the capture is damaged: a column of JSON does not parse");
  return parsed;
}

}  // namespace fp
