#include "cpu/transfers.h"

#include <algorithm>
#include <cstring>

#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

void fill_run(uint8_t* bytes, uint64_t size, ByteView texel) {
  if (size < texel.size()) return;
  std::ranges::copy(texel, bytes);
  for (uint64_t done = texel.size(); done < size; done *= 2)
    std::memcpy(bytes + done, bytes, std::min(done, size - done));
}

U4 resolved(const Codec& codec, const Level& level, uint32_t x, uint32_t y, uint32_t samples,
            Resolving how) {
  U4 all = codec.read(level.at(x, y, 0, 0, codec.bytes));
  if (how == Resolving::Average && codec.is_integer()) return all;
  for (uint32_t sample = 1; sample < samples; ++sample) {
    const U4 next = codec.read(level.at(x, y, 0, sample, codec.bytes));
    const I4 is_less = codec.type == ChannelType::Uint ? next < all
                       : codec.type == ChannelType::Sint
                           ? std::bit_cast<I4>(next) < std::bit_cast<I4>(all)
                           : as_floats(next) < as_floats(all);
    all = how == Resolving::Average ? as_bits(as_floats(all) + as_floats(next))
          : (how == Resolving::Least ? is_less : ~is_less) ? next
                                                           : all;
  }
  return how == Resolving::Average ? as_bits(as_floats(all) / static_cast<float>(samples)) : all;
}

}  // namespace

U4 clear_value(const Codec& codec, std::array<float, 4> given) {
  U4 channels{};
  for (size_t i = 0; i < given.size(); ++i)
    channels[i] = codec.type == ChannelType::Uint   ? to_whole<uint32_t>(given[i])
                  : codec.type == ChannelType::Sint ? to_whole<int32_t>(given[i])
                                                    : std::bit_cast<uint32_t>(given[i]);
  return channels;
}

void fill_view(const View& view, ByteView texel, std::span<const Rect> rects) {
  const Rect everything{0, 0, INT32_MAX, INT32_MAX};
  for (const Rect& rect : rects.empty() ? std::span(&everything, 1) : rects) {
    if (view.bytes && !(rect & Rect{0, 0, INT32_MAX, 1}).empty()) {
      const uint64_t first = std::min<uint64_t>(std::max(rect.left, 0) * texel.size(), view.size);
      fill_run(
          view.bytes + first,
          (rects.empty() ? view.size : std::min<uint64_t>(rect.right * texel.size(), view.size)) -
              first,
          texel);
    }
    for (const Level& level : view.levels) {
      const Rect area = rect & rect_of(level);
      if (rects.empty()) level.storage->is_foreign = false;
      for (uint64_t plane = 0; !area.empty() && plane < uint64_t{level.depth} * view.samples;
           ++plane) {
        for (int32_t y = area.top; y < area.bottom; ++y)
          fill_run(level.at(area.left, y, plane % level.depth, plane / level.depth, texel.size()),
                   (area.right - area.left) * texel.size(), texel);
      }
    }
  }
}

void clear_view(const View& view, U4 channels, std::span<const Rect> rects) {
  std::array<uint8_t, kLargestTexel> texel{};
  view.codec->write(texel.data(), channels);
  fill_view(view, std::span(texel).first(view.codec->bytes), rects);
  for (const Level& level : view.levels)
    level.storage->last_conversion = {.kind = Conversion::Kind::Clear,
                                      .to = view.codec,
                                      .channels = std::bit_cast<std::array<uint32_t, 4>>(channels)};
}

void resolve(const View& source, Rect area, const View& target, uint32_t x, uint32_t y,
             Resolving how) {
  if (source.levels.empty() || target.levels.empty()) return;
  const Level &from = source.levels[0], &to = target.levels[0];
  area = area & rect_of(from);
  if (how == Resolving::Average)
    to.storage->last_conversion = {
        .kind = Conversion::Kind::Average, .to = target.codec, .from = source.codec};
  for (uint64_t row = 0;
       !area.empty() && std::cmp_less(row, area.bottom - area.top) && y + row < to.height; ++row) {
    for (uint64_t column = 0;
         std::cmp_less(column, area.right - area.left) && x + column < to.width; ++column)
      target.codec->write(
          to.at(x + column, y + row, 0, 0, target.codec->bytes),
          resolved(*source.codec, from, area.left + column, area.top + row, source.samples, how));
  }
}

}  // namespace fp::cpu
