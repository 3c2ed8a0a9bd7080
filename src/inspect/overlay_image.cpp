#include "inspect/overlay_image.h"

#include "base/error.h"
#include "format/setting_values.h"

namespace fp {
namespace {

using Paint = std::array<uint8_t, 3>;

// viewer/src/image/overlay.ts has the same colours.
Paint paint_of(Overlay kind, uint8_t mark) {
  constexpr std::array<Paint, 6> kHeat{
      {{40, 70, 200}, {0, 170, 200}, {60, 190, 60}, {240, 220, 0}, {250, 130, 0}, {240, 30, 30}}};
  constexpr Paint kMagenta{255, 0, 255}, kYellow{255, 230, 0}, kGreen{0, 200, 90},
      kRed{240, 30, 30};
  if (kind == Overlay::Overdraw)
    return kHeat[std::min<size_t>(std::bit_width(mark - 1U), kHeat.size() - 1)];
  if (kind == Overlay::Highlight) return kMagenta;
  if (kind == Overlay::Wireframe) return kYellow;
  return mark == kPasses ? kGreen : kRed;
}

}  // namespace

Overlay overlay_named(const std::string& name) {
  // In the order of Overlay.
  constexpr std::array<std::string_view, 5> kNames{"highlight", "wireframe", "depth", "stencil",
                                                   "overdraw"};
  const auto* found = std::ranges::find(kNames, lower_case(name));
  if (found == kNames.end())
    bad_input("'{}' is no overlay; use highlight, wireframe, depth, stencil or overdraw", name);
  return static_cast<Overlay>(found - kNames.begin());
}

Redone<Bytes> draw_overlay(Origins& origins, Overlay kind, Moment draw, const ImageSlice& image,
                           uint64_t sample, Redo* redo) {
  const Region slice = region_of(origins, image);
  Statement row = origins.file().prepare(
      "SELECT samples FROM bindings JOIN resources r ON r.id = resource WHERE event = ? AND "
      "+resource = ?"
      " AND kind IN ('target', 'depth_target')");
  if (!row.with(draw.event, image.resource).step())
    bad_input("an overlay is of a draw's target, and event {} does not draw to resource {}",
              draw.event, image.resource);
  if (sample >= row.number(0))
    bad_input("there is no sample {}: they run from 0 to {}", sample, row.number(0) - 1);
  if (!redo) return {.why_unknown = "an overlay takes a runtime"};
  return redo->overlay(kind, draw, slice, sample);
}

void paint_overlay(Picture& picture, Overlay kind, ByteView marks) {
  for (const auto [pixel, mark] : std::views::zip(picture.rgb | std::views::chunk(3), marks)) {
    if (mark != kUntouched) {
      std::ranges::copy(paint_of(kind, mark), pixel.begin());
    } else if (kind != Overlay::Wireframe) {
      for (uint8_t& level : pixel) level /= 3;
    }
  }
}

}  // namespace fp
