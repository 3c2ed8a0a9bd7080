#include "seal/copy_tables.h"

#include <ranges>
#include <tuple>

#include "base/text.h"

namespace fp {

CopyTables::CopyTables(FrameWriter& file)
    : file_(file), set_name_(file.prepare("UPDATE resources SET name = ? WHERE id = ?")) {}

void CopyTables::add_pass(EventPlace first, int64_t last, uint32_t draws) {
  file_.insert("INTO passes", ++passes_, first.event, last, draws, first.marker);
}

void CopyTables::add(const Gap& gap, std::optional<int64_t> event) {
  const auto resource = gap.resource == ObjectId::None ? std::nullopt : std::optional(gap.resource);
  file_.insert("INTO gaps", ++gaps_, kind_name(gap.kind), event, resource,
               std::string_view(gap.reason));
}

void CopyTables::add_unchanged(int64_t event, const Region& region, const SubresourcePlace& place) {
  file_.insert("INTO unchanged", event, region.resource, place.mip, place.slice, place.plane,
               region.first, region.count);
}

void CopyTables::add(const CopyRow& copy) {
  const Key key{is_checkpoint(copy.kind), copy.id};
  waiting_[key].copy = copy;
  join(key);
}

void CopyTables::add_bytes(Key copy, std::expected<Hash, std::string> blob) {
  waiting_[copy].blob = std::move(blob);
  join(copy);
}

void CopyTables::finish() {
  for (const auto& [copy, blob] : waiting_ | std::views::values) {
    if (copy)
      add({GapKind::Truncated, 0, copy->region.resource,
           text("the capture ended before this {} copy was written", kind_name(copy->kind))},
          copy->event);
  }
}

void CopyTables::join(const Key& key) {
  if (const Halves& halves = waiting_.at(key); !halves.copy || !halves.blob) return;
  const auto [copy, blob] = std::move(waiting_.extract(key).mapped());
  if (!*blob)
    return add({GapKind::CopyFailed, 0, copy->region.resource, blob->error()}, copy->event);

  const auto with_row = [&](const auto& use) {
    const auto& [region, place, shape] = std::tie(copy->region, copy->place, copy->shape);
    use(copy->id, copy->event, region.resource, region.subresource, kind_name(copy->kind),
        copy->format, place.mip, place.slice, place.plane, region.first, shape.width, shape.height,
        shape.depth, shape.samples, shape.bytes(), to_hex(**blob));
  };
  if (!key.first)
    return with_row([&](const auto&... all) { file_.append("INTO contents", all...); });
  with_row([&](const auto&... all) {
    file_.insert(
        "INTO checkpoints (id, event, resource, subresource, kind, format, mip, slice, plane, "
        "start, "
        "width, height, depth, samples, size, blob, pass, inferred, order_dependent, deferred)",
        all..., copy->pass, copy->inferred, copy->order_dependent, copy->deferred);
  });
  ++checkpoints_;
}

}  // namespace fp
