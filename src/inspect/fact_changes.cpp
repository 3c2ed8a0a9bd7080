#include "inspect/fact_changes.h"

#include "base/text.h"

namespace fp {

// NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
void find_changes(const std::string& kind, const std::string& path, const Json& a, const Json& b,
                  const ChangeVisitor& found) {
  if (a == b) return;
  if (a.is_object() && b.is_object()) {
    const auto inside = [&](const std::string& key) {
      return path.empty() ? key : path + "." + key;
    };
    // Keys are found by a walk, so the usual case of the same keys in the same order goes in
    // step.
    auto in_a = a.begin();
    auto in_b = b.begin();
    for (; in_a != a.end() && in_b != b.end() && in_a.key() == in_b.key(); ++in_a, ++in_b) {
      find_changes(kind, inside(in_a.key()), *in_a, *in_b, found);
    }
    // Constants that one side lacks as a whole were not bound there, which its state says.
    const bool may_lack = kind == "constants" && path.empty();
    for (; in_a != a.end(); ++in_a) {
      if (const auto twin = b.find(in_a.key()); twin != b.end()) {
        find_changes(kind, inside(in_a.key()), *in_a, *twin, found);
      } else if (!may_lack) {
        found(inside(in_a.key()), *in_a, nullptr);
      }
    }
    for (; in_b != b.end(); ++in_b) {
      if (!may_lack && !a.contains(in_b.key())) found(inside(in_b.key()), nullptr, *in_b);
    }
  } else if (a.is_array() && b.is_array() && a.size() == b.size() && a[0].is_object()) {
    for (size_t i = 0; i < a.size(); ++i)
      find_changes(kind, text("{}[{}]", path, i), a[i], b[i], found);
  } else if (const bool may_be_unknown =
                 kind == "constants" || (kind == "state" && !path.contains('.'));
             !may_be_unknown || !(a.is_null() || b.is_null())) {
    found(path, a, b);
  }
}

uint64_t count_changes(const std::string& kind, const std::string& path, const Json& a,
                       const Json& b) {
  uint64_t count = 0;
  find_changes(kind, path, a, b, [&](const std::string&, const Json&, const Json&) { ++count; });
  return count;
}

}  // namespace fp
