// Turns the rows of a query into JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "store/frame_file.h"

namespace fp {

// Keeps keys in the order given.  Its strings may not be
// UTF-8, so dump it with error_handler_t::replace.
using Json = nlohmann::ordered_json;

// The current row, keyed by its columns' names. A column named "x:json" is parsed into the key "x",
// and "x:bool" is true or false.
Json row_json(const Statement& row);

// An array of all the rows that are left.
Json rows_json(Statement& rows);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Printing or copying JSON takes stack for each level.
bool nests_deeper_than(int deepest, std::string_view json);

// JSON that a capture holds. Throws an Error if it is damaged, or nests deeper than 128.
Json stored_json(std::string_view json);

}  // namespace fp
