#include "inspect/reading_formats.h"

#include <algorithm>

#include "base/error.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// Those that read come first, since a copy that was written through a view has its format already.
constexpr std::string_view kViewFormats = R"(
  SELECT format, first_mip, mips, first_slice, slices FROM (
    SELECT format, first_mip, mips, first_slice, slices, writes AS turn, id
      FROM binding_rows WHERE resource = ?1
    UNION ALL SELECT format, first_mip, mips, first_slice, slices, 2, event
      FROM call_uses WHERE resource = ?1
    UNION ALL SELECT format, mip, 1, slice + start, depth, 3, id FROM checkpoints WHERE resource = ?1)
  WHERE format IS NOT NULL GROUP BY 1, 2, 3, 4, 5 ORDER BY min(turn), min(id))";

}  // namespace

bool is_typeless(std::string_view format) {
  return format.ends_with("_TYPELESS") && !has_stencil(format_or_unknown(format));
}

std::vector<std::string> typed_formats(const CheckpointInfo& copy) {
  const DXGI_FORMAT family = typeless_format(format_or_unknown(copy.format));
  std::vector<std::string> formats;
  // Every family ends by then.
  for (uint32_t number = 1; number <= DXGI_FORMAT_BC7_UNORM_SRGB; ++number) {
    const auto format = static_cast<DXGI_FORMAT>(number);
    const std::string_view name = format_name(format);
    if (typeless_format(format) == family && format_through(copy, name) == name) {
      formats.emplace_back(name);
    }
  }
  return formats;
}

std::optional<std::string> format_through(const CheckpointInfo& copy, std::string_view view) {
  const DXGI_FORMAT seen_format = format_or_unknown(view);
  if (copy.is_buffer() || is_typeless(view) || has_stencil(seen_format) ||
      has_stencil(format_or_unknown(copy.resource_format))) {
    return std::nullopt;
  }
  const PlaneLayout own = plane_layout(format_or_unknown(copy.format), 0);
  const PlaneLayout seen = plane_layout(seen_format, 0);
  const bool fits = seen.block_bytes != 0 && seen.block_bytes == own.block_bytes &&
                    seen.block_width == own.block_width && seen.block_height == own.block_height;
  return fits ? std::optional(std::string(format_name(seen.format))) : std::nullopt;
}

void read_as(CheckpointInfo& copy, const std::string& format) {
  if (format != copy.format || is_typeless(format)) {
    const std::optional<std::string> seen = format_through(copy, format);
    if (!seen) {
      const std::string others = joined(typed_formats(copy), ", ");
      bad_input("{} cannot be read as {}; {}", copy_name(copy), format,
                others.empty() ? "leave the format out" : "give one of " + others);
    }
    copy.format = *seen;
  }
  copy.viewed_as.clear();
}

std::optional<std::string> format_note(const CheckpointInfo& copy) {
  if (is_typeless(copy.format)) {
    return text("it is {}, and no view in the capture gives it a type; choose a format from {}",
                copy.format, joined(typed_formats(copy), ", "));
  }
  if (copy.viewed_as.size() < 2) return std::nullopt;
  return text(
      "it is typeless, and has views of {}; it is read as the first unless you choose a format",
      joined(copy.viewed_as, ", "));
}

const std::vector<ViewFormats::View>& ViewFormats::views_of(ObjectId resource) {
  const auto [known, is_new] = views_.try_emplace(resource);
  if (!is_new) return known->second;
  Statement row = file_.prepare(kViewFormats);
  for (row.with(resource); row.step();) {
    known->second.push_back({.format = row.string(0),
                             .first_mip = row.number(1),
                             .mips = row.number(2),
                             .first_slice = row.number(3),
                             .slices = row.number(4)});
  }
  return known->second;
}

void ViewFormats::resolve(CheckpointInfo& copy) {
  if (!is_typeless(copy.format)) return;
  const uint64_t slice = copy.slice + copy.start;
  const auto covers = [&](const View& view) {
    return copy.mip - view.first_mip < view.mips && view.first_slice < slice + copy.depth &&
           slice < view.first_slice + view.slices;
  };
  // Views of other parts of the resource count only where this part has none.
  for (const bool anywhere : {false, true}) {
    for (const View& view : views_of(copy.resource)) {
      const auto seen = anywhere || covers(view) ? format_through(copy, view.format) : std::nullopt;
      if (seen && !std::ranges::contains(copy.viewed_as, *seen)) copy.viewed_as.push_back(*seen);
    }
    if (!copy.viewed_as.empty()) break;
  }
  if (!copy.viewed_as.empty()) copy.format = copy.viewed_as.front();
}

}  // namespace fp
