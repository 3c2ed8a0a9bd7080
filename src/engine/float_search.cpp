#include "engine/float_search.h"

#include <algorithm>
#include <cstring>

#include "format/texel_decode.h"
#include "format/texel_format.h"

namespace fp {
namespace {

FloatLane lane_of(uint64_t offset, uint32_t bytes, std::string name) {
  if (bytes == 2) return {offset, bytes, 0x7c00, 0x3ff, std::move(name)};
  if (bytes == 4) return {offset, bytes, 0x7f800000, 0x7fffff, std::move(name)};
  return {offset, bytes, uint64_t{0x7ff} << 52, (uint64_t{1} << 52) - 1, std::move(name)};
}

template <class Word>
void search_lane(ByteView bytes, const FloatRows& rows, const FloatLane& lane,
                 std::array<NonFinite, 2>& found) {
  uint64_t row = 0;
  for (uint64_t at = rows.start + lane.offset; at + sizeof(Word) <= bytes.size();
       at += rows.stride, ++row) {
    Word word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    if ((word & lane.exponent) != lane.exponent) continue;
    NonFinite& sort = found[(word & lane.fraction) == 0];
    if (sort.count++ == 0 || row < sort.first_row) sort = {sort.count, row, &lane};
  }
}

}  // namespace

FloatRows floats_of_format(std::string_view name) {
  const DXGI_FORMAT format = format_or_unknown(name);
  if (format == DXGI_FORMAT_R11G11B10_FLOAT) {
    return {.lanes = {{0, 4, 0x1f << 6, 0x3f, "red"},
                      {0, 4, 0x1f << 17, 0x3f << 11, "green"},
                      {0, 4, uint64_t{0x1f} << 27, 0x1f << 22, "blue"}},
            .stride = 4};
  }
  const auto decoder = TexelDecoder::of(format);
  if (!decoder || !name.ends_with("_FLOAT")) return {};
  constexpr std::array kChannels{"red", "green", "blue", "alpha"};
  FloatRows rows{.stride = decoder->texel_bytes()};
  const auto bytes = static_cast<uint32_t>(rows.stride / decoder->channel_count());
  for (size_t channel = 0; channel < decoder->channel_count(); ++channel) {
    rows.lanes.push_back(lane_of(channel * bytes, bytes, kChannels.at(channel)));
  }
  return rows;
}

FloatRows floats_of_layout(const ValueLayout& layout) {
  FloatRows rows{.stride = layout.size};
  for (const ValueField& field : layout.fields) {
    if (field.scalar != ScalarType::Float && field.scalar != ScalarType::Half &&
        field.scalar != ScalarType::Double) {
      continue;
    }
    for (uint64_t element = 0; element < std::max(field.elements, 1U); ++element) {
      for (uint64_t row = 0; row < field.rows; ++row) {
        for (uint64_t column = 0; column < field.columns; ++column) {
          rows.lanes.push_back(lane_of(field.offset + element * field.element_stride +
                                           row * field.row_stride + column * field.column_stride,
                                       scalar_bytes(field.scalar), field.name));
        }
      }
    }
  }
  return rows;
}

std::array<NonFinite, 2> find_non_finite(ByteView bytes, const FloatRows& rows) {
  std::array<NonFinite, 2> found{};
  if (rows.stride == 0) return found;
  for (const FloatLane& lane : rows.lanes) {
    if (lane.bytes == 2) search_lane<uint16_t>(bytes, rows, lane, found);
    if (lane.bytes == 4) search_lane<uint32_t>(bytes, rows, lane, found);
    if (lane.bytes == 8) search_lane<uint64_t>(bytes, rows, lane, found);
  }
  return found;
}

}  // namespace fp
