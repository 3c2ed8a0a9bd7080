// A value that may be absent, as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "inspect/json_rows.h"

namespace fp {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace fp
