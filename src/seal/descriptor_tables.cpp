#include "seal/descriptor_tables.h"

#include "format/texel_format.h"

namespace fp {

int64_t DescriptorTables::add_content(const BindingRow& content) {
  scratch_.clear();
  pack(scratch_, content);
  const auto [id, is_new] = contents_.number_of(scratch_.view());
  if (is_new) {
    const ResourcePart& part = content.part;
    file_.append("INTO descriptor_views", id, content.kind, part.resource,
                 content.format == DXGI_FORMAT_UNKNOWN ? std::nullopt
                                                       : std::optional(format_name(content.format)),
                 part.start, part.size, content.stride, part.first_mip, part.mips, part.first_slice,
                 part.slices, content.detail, status_name(content.status), views_.of(content));
  }
  return id;
}

void DescriptorTables::add(ObjectId heap, uint32_t slot, int64_t event, int64_t content) {
  file_.append("OR REPLACE INTO descriptor_rows", heap, slot, event, content);
}

void DescriptorTables::add_run_value(uint64_t value, int64_t event, std::optional<ObjectId> object,
                                     std::optional<uint64_t> place) {
  const auto [number, is_new] = run_values_.number_of(view_bytes(&value, sizeof value));
  Meaning& known = is_new ? meanings_.emplace_back() : meanings_[number - 1];
  const bool is_same = known.object == object && known.place == place;
  // Handles of two types may be equal. Within one call, neither can then be named.
  const bool clashes = std::exchange(known.last_event, event) == event;
  if (is_same) return;
  known.object = clashes ? std::nullopt : object;
  known.place = place;
  file_.append("OR REPLACE INTO run_values", value, event, known.object, place);
}

}  // namespace fp
