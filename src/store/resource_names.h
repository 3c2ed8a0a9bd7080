// A program may rename a resource for each pass that borrows it. These find the name at an event.
#pragma once

#include "base/text.h"

namespace fp {

// An SQL expression over two others. It is NULL where there is no such resource.
inline std::string resource_name_sql(std::string_view resource, std::string_view event) {
  return text(
      "coalesce((SELECT was.name FROM names was WHERE was.object = {0} AND was.event <= {1}"
      " AND EXISTS (SELECT 1 FROM names later WHERE later.object = {0} AND later.event > {1})"
      " ORDER BY was.event DESC LIMIT 1), (SELECT named.name FROM resources named"
      " WHERE named.id = {0}))",
      resource, event);
}

// Each resource's `id` with every `name` that it had, for a FROM clause.
constexpr std::string_view kEveryResourceName =
    "(SELECT id, name FROM resources UNION SELECT id, n.name FROM names n"
    " JOIN resources ON id = object)";

}  // namespace fp
