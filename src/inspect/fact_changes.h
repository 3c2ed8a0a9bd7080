// Finds what differs between two events' facts.
#pragma once

#include <functional>

#include "inspect/json_rows.h"

namespace fp {

using ChangeVisitor = std::function<void(const std::string& path, const Json& a, const Json& b)>;

// `a` and `b` lie at that path within one kind of the facts of ActionFacts.
void find_changes(const std::string& kind, const std::string& path, const Json& a, const Json& b,
                  const ChangeVisitor& found);
uint64_t count_changes(const std::string& kind, const std::string& path, const Json& a,
                       const Json& b);

}  // namespace fp
