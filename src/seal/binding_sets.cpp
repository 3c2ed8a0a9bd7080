#include "seal/binding_sets.h"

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

std::optional<int64_t> BindingSets::set_of(std::span<const BindingRow> rows) {
  if (rows.empty()) return std::nullopt;
  std::vector<int64_t> ids;
  ids.reserve(rows.size());
  for (const BindingRow& row : rows) {
    scratch_.clear();
    pack(scratch_, row);
    const auto [known, is_new] =
        bindings_.try_emplace(hash_bytes(scratch_.view()), bindings_.size() + 1);
    ids.push_back(known->second);
    if (!is_new) continue;
    const ResourcePart& part = row.part;
    const auto format =
        row.format == DXGI_FORMAT_UNKNOWN ? std::nullopt : std::optional(format_name(row.format));
    file_.insert("INTO binding_rows", known->second, row.kind, row.stage, row.slot, row.space,
                 row.slots, row.name, part.resource, row.writes, format, part.start, part.size,
                 row.stride, part.first_mip, part.mips, part.first_slice, part.slices, row.detail,
                 part.first_plane, part.planes, status_name(row.status), view_json_(row),
                 row.parameter, row.heap, row.descriptor);
  }
  const auto [set, is_new] = sets_.try_emplace(
      hash_bytes(view_bytes(ids.data(), ids.size() * sizeof(int64_t))), sets_.size() + 1);
  if (is_new) {
    for (const int64_t id : ids) file_.insert("OR IGNORE INTO binding_sets", set->second, id);
  }
  return set->second;
}

}  // namespace fp
