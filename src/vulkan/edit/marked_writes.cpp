#include "vulkan/edit/marked_writes.h"

#include "vulkan/edit/reached.h"

namespace fp::vk::editing {

void MarkedWrites::mark(const Access& access) {
  for (const auto& [resource, subresource, first, count] : regions_of(access))
    marked_[{resource, subresource}].add({first, first + count});
}

void MarkedWrites::see(const Action& action, bool is_marked, Objects& objects) {
  if (is_marked) for_each_write(action, objects, std::bind_front(&MarkedWrites::mark, this));
  if (action.kind != ActionKind::EndPass || marked_.empty()) return;
  // It names each source and then its target.
  bool has_marked_source = false;
  for (const Access& each : action.named) {
    if (each.writes && has_marked_source) mark(each);
    const Region first = regions_of(each)[0];
    const auto found = marked_.find({first.resource, first.subresource});
    has_marked_source = !each.writes && found != marked_.end() && !found->second.ranges().empty();
  }
}

bool MarkedWrites::take(const Region& region) {
  const auto found = marked_.find({region.resource, region.subresource});
  const Range range{region.first, region.first + region.count};
  if (found == marked_.end() || !found->second.overlaps(range)) return false;
  found->second.remove(range);
  return true;
}

}  // namespace fp::vk::editing
