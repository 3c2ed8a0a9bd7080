// Holds a file's schema to today's. A capture may come from anyone, so none of its own SQL runs.
#pragma once

#include <span>

#include "store/database.h"

namespace fp {

// A table with rows or columns that no step gives, so a file cannot do without it.
struct KeptTable {
  std::string_view name;
  std::string_view columns;  // Those that every format has, and that cannot be derived.
  enum class Use : uint8_t {
    InPlace,  // It is only ever read from the file.
    Copied,   // Its rows are copied in among the derived tables.
    Input     // Its rows are derived, with those columns as input.
  } use;
};
std::span<const KeptTable> kept_tables();

void distrust_schema(const Database& database);

// Whether each table and index was made by the very text of today's schema. Throws an Error that
// calls the file `name` if it is not, and a kept table is missing or has other columns.
bool has_current_tables(const Database& database, std::string_view name);

// Today's schema, with no rows, but for those that are read in place.
void add_own_tables(const Database& database);

// Hides the file's views behind temporary ones of our own.
void add_own_views(const Database& database);

}  // namespace fp
