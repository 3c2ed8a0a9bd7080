#include "vulkan/soft/image_writes.h"

#include <cmath>
#include "base/error.h"
#include "vulkan/soft/views.h"

namespace fp::vk::soft {
namespace {

redo::CopySide side_of(const cpu::View& view) {
  const cpu::Level& level = view.levels[0];
  return {.resource = view.resource,
          .level = level,
          .size = level.sample_bytes * view.samples,
          .samples = view.samples,
          .layout = {.block_bytes = view.codec->bytes}};
}

// The two texels of the source that one of the target lies between, along one axis.
struct BlitTap {
  uint32_t to = 0;
  std::array<uint32_t, 2> from{};
  std::array<float, 2> weights{};
};

std::vector<BlitTap> blit_taps(const BlitSide& from, const BlitSide& to, int32_t VkOffset3D::* axis,
                               std::array<int64_t, 2> sizes, bool is_linear) {
  const int64_t start = to.corners[0].*axis, end = to.corners[1].*axis;
  const double first = from.corners[0].*axis, length = from.corners[1].*axis - first;
  const auto inside = [&](double texel) {
    return static_cast<uint32_t>(std::clamp<double>(texel, 0, sizes[0] - 1));
  };
  std::vector<BlitTap> all;
  for (int64_t at = std::max<int64_t>(std::min(start, end), 0);
       at < std::min(std::max(start, end), sizes[1]); ++at) {
    const double place =
        first + (at + 0.5 - start) * length / (end - start) - (is_linear ? 0.5 : 0);
    const double texel = std::floor(place);
    const auto weight = static_cast<float>(is_linear ? place - texel : 0);
    all.push_back({.to = static_cast<uint32_t>(at),
                   .from = {inside(texel), inside(texel + 1)},
                   .weights = {1 - weight, weight}});
  }
  return all;
}

struct Blitter {
  // Shows each texel that has a weight.
  static void each_tap(const BlitTap& x, const BlitTap& y, const BlitTap& z, const auto& show) {
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const uint32_t across = corner % 2, down = corner / 2 % 2, deep = corner / 4;
      const float weight = x.weights[across] * y.weights[down] * z.weights[deep];
      if (weight > 0) show(x.from[across], y.from[down], z.from[deep], weight);
    }
  }

  void write(uint32_t layer, const BlitTap& x, const BlitTap& y, const BlitTap& z) const {
    const cpu::Level& level = source.levels[layer];
    const uint32_t size = target.codec->bytes;
    uint8_t* const texel = target.levels[layer].at(x.to, y.to, z.to, 0, size);
    if (take) {
      each_tap(x, y, z, [&](uint32_t column, uint32_t row, uint32_t slice, float) {
        take({texel, size}, {.resource = source.resource,
                             .subresource = level.subresource,
                             .x = column,
                             .y = row,
                             .slice = slice});
      });
    }
    if (!is_linear && source.codec == target.codec)
      return void(std::memmove(texel, level.at(x.from[0], y.from[0], z.from[0], 0, size), size));
    cpu::U4 value = source.read(level, x.from[0], y.from[0], z.from[0]);
    if (is_linear) {
      cpu::F4 sum{};
      each_tap(x, y, z, [&](uint32_t column, uint32_t row, uint32_t slice, float weight) {
        sum += std::bit_cast<cpu::F4>(source.read(level, column, row, slice)) * weight;
      });
      value = std::bit_cast<cpu::U4>(sum);
    }
    target.codec->write(texel, source.swizzled(value));
  }

  const cpu::View& source;
  const cpu::View& target;
  bool is_linear = false;
  const redo::CopyTaker& take;
};

}  // namespace

void clear_part(redo::Memory& memory, const Access& part, const VkClearValue& value,
                std::optional<cpu::Rect> area) {
  for (const uint32_t plane : cpu::Lanes{part ? part.part.planes : 0}) {
    const cpu::View view = target_view(memory, one_plane(part, plane));
    const VkImageAspectFlags aspect = aspect_of(part.format, plane);
    auto channels = std::bit_cast<cpu::U4>(value.color);
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) channels[0] = value.depthStencil.stencil & UINT8_MAX;
    const cpu::Rect whole = cpu::rect_of(view.levels[0]), rect = area.value_or(whole) & whole;
    const bool is_whole =
        rect.left == 0 && rect.top == 0 && rect.right == whole.right && rect.bottom == whole.bottom;
    cpu::clear_view(view, channels, {&rect, is_whole ? 0U : 1U});
  }
}

void resolve_slice(redo::Memory& memory, const Access& from, cpu::Rect area, const Access& to,
                   std::array<uint32_t, 2> at, VkResolveModeFlagBits mode,
                   const redo::CopyTaker& take) {
  const cpu::View source = target_view(memory, from), target = target_view(memory, to);
  area = area & cpu::rect_of(source.levels[0]);
  if (area.empty()) return;
  if (mode == VK_RESOLVE_MODE_NONE)
    mode =
        source.codec->is_integer() ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_AVERAGE_BIT;
  if (mode > VK_RESOLVE_MODE_MAX_BIT) unknowable("the CPU lacks such a resolve");
  if (mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT)
    return redo::copy_box(side_of(source),
                          {static_cast<uint32_t>(area.left), static_cast<uint32_t>(area.top), 0},
                          {static_cast<uint32_t>(area.right - area.left),
                           static_cast<uint32_t>(area.bottom - area.top), 1},
                          side_of(target), {at[0], at[1], 0}, take);
  redo::resolve_area(source, area, target, at,
                     mode == VK_RESOLVE_MODE_MIN_BIT   ? cpu::Resolving::Least
                     : mode == VK_RESOLVE_MODE_MAX_BIT ? cpu::Resolving::Greatest
                                                       : cpu::Resolving::Average,
                     take);
}

void blit_part(redo::Memory& memory, const BlitSide& from, const BlitSide& to, VkFilter filter,
               const redo::CopyTaker& take) {
  if (filter > VK_FILTER_LINEAR) unknowable("the CPU lacks cubic filters");
  const cpu::View source = texels_view(memory, from.part), target = target_view(memory, to.part);
  if (!source.lack.empty()) unknowable("{}", source.lack);
  if (source.layers != target.layers)
    unknowable("the CPU lacks blits between an array's layers and a volume's slices");
  const Blitter blitter{
      .source = source, .target = target, .is_linear = filter == VK_FILTER_LINEAR, .take = take};
  const auto taps = [&](int32_t VkOffset3D::* axis, uint32_t cpu::Level::* size) {
    return blit_taps(from, to, axis, {source.levels[0].*size, target.levels[0].*size},
                     blitter.is_linear);
  };
  const std::vector<BlitTap> columns = taps(&VkOffset3D::x, &cpu::Level::width),
                             rows = taps(&VkOffset3D::y, &cpu::Level::height),
                             slices = taps(&VkOffset3D::z, &cpu::Level::depth);
  for (uint32_t layer = 0; layer < target.layers; ++layer) {
    for (const BlitTap& z : slices) {
      for (const BlitTap& y : rows) {
        for (const BlitTap& x : columns) blitter.write(layer, x, y, z);
      }
    }
    cpu::Storage& storage = *target.levels[layer].storage;
    storage.is_foreign |= source.levels[layer].storage->is_foreign;
    storage.last_conversion = {
        .kind = cpu::Conversion::Kind::Filter, .to = target.codec, .from = source.codec};
  }
}

}  // namespace fp::vk::soft
