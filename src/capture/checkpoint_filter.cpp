#include "capture/checkpoint_filter.h"

#include <algorithm>

#include "format/setting_values.h"

namespace fp {
namespace {

bool any_entry(const std::vector<std::string>& entries, auto matches) {
  return entries.empty() || std::ranges::any_of(entries, [&](const auto& entry) {
           return matches(lower_case(entry));
         });
}

}  // namespace

bool allows_markers(const CheckpointFilter& filter, std::span<const std::string> enclosing) {
  return any_entry(filter.markers, [&](const std::string& part) {
    return std::ranges::any_of(enclosing,
                               [&](const auto& name) { return lower_case(name).contains(part); });
  });
}

bool allows_shader(const CheckpointFilter& filter, const Hash* writer) {
  return any_entry(filter.shaders, [&](const std::string& start) {
    return writer && to_hex(*writer).starts_with(start);
  });
}

bool allows_checkpoint(const CheckpointFilter& filter, CopyKind kind,
                       const std::function<std::string()>& resource_name) {
  return any_entry(filter.kinds,
                   [&](const std::string& name) { return name == kind_name(kind); }) &&
         any_entry(filter.resources, [&](const std::string& part) {
           return lower_case(resource_name()).contains(part);
         });
}

}  // namespace fp
