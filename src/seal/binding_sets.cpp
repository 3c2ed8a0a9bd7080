#include "seal/binding_sets.h"

#include <algorithm>

#include "format/texel_format.h"

namespace fp {

std::string_view status_name(BindingStatus status) {
  switch (status) {
    case BindingStatus::Bound: return "bound";
    case BindingStatus::Null: return "null";
    case BindingStatus::Unbound: return "unbound";
    case BindingStatus::Invalid: return "invalid";
    case BindingStatus::NotCaptured: return "not_captured";
    case BindingStatus::Indirect: return "indirect";
    case BindingStatus::Array: break;
  }
  return "array";
}

const std::optional<std::string>& ViewTexts::of(const BindingRow& row) {
  const auto [entry, is_new] = known_.try_emplace(row.view);
  if (is_new) entry->second = view_json_(row);
  return entry->second;
}

void BindingSets::add(int64_t event, bool possible, std::optional<int64_t> set) {
  if (set) file_.append("OR IGNORE INTO draw_sets", event, possible, *set);
}

std::optional<int64_t> BindingSets::set_of(std::span<const BindingRow> rows) {
  if (rows.empty()) return std::nullopt;
  std::vector<int64_t> ids;
  ids.reserve(rows.size());
  for (const BindingRow& row : rows) {
    scratch_.clear();
    pack(scratch_, row);
    const auto [id, is_new] = bindings_.number_of(scratch_.view());
    ids.push_back(id);
    if (!is_new) continue;
    const ResourcePart& part = row.part;
    const auto format =
        row.format == DXGI_FORMAT_UNKNOWN ? std::nullopt : std::optional(format_name(row.format));
    file_.append("INTO binding_rows", id, row.kind, row.stage, row.slot, row.space, row.slots,
                 row.name, part.resource, row.writes, format, part.start, part.size, row.stride,
                 part.first_mip, part.mips, part.first_slice, part.slices, row.detail,
                 part.first_plane, part.planes, status_name(row.status), views_.of(row),
                 row.parameter, row.heap, row.descriptor);
  }
  const auto [set, is_new] = sets_.number_of(view_bytes(ids.data(), ids.size() * sizeof(int64_t)));
  if (is_new) {
    std::ranges::sort(ids);
    for (const int64_t id : ids) file_.append("OR IGNORE INTO binding_sets", set, id);
  }
  return set;
}

}  // namespace fp
