#include "cli/characters.h"

#include <algorithm>
#include <bit>
#include <span>

#include "base/hash.h"

namespace fp {
namespace {

struct CodeRange {
  uint32_t first;
  uint32_t last;
};

constexpr CodeRange kControls[] = {{0x00, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}};

// The main blocks only: a rare character costs no more than a column out of line.
constexpr CodeRange kZeroWidth[] = {{0x0300, 0x036f}, {0x200b, 0x200f}, {0xfe00, 0xfe0f}};
constexpr CodeRange kDoubleWidth[] = {{0x1100, 0x115f},   {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},
                                      {0xf900, 0xfaff},   {0xfe30, 0xfe6f},   {0xff01, 0xff60},
                                      {0x1f300, 0x1f64f}, {0x1f900, 0x1f9ff}, {0x20000, 0x3fffd}};

bool within(std::span<const CodeRange> ranges, uint32_t code) {
  return std::ranges::any_of(ranges,
                             [&](CodeRange r) { return code >= r.first && code <= r.last; });
}

size_t columns_of(uint32_t code) {
  if (code < kZeroWidth[0].first) return 1;
  if (within(kZeroWidth, code)) return 0;
  return within(kDoubleWidth, code) ? 2 : 1;
}

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  if (lead < 0x80) return {lead};

  const Character invalid{lead, 1, false};
  const size_t bytes = std::countl_one(lead);
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return invalid;
  uint32_t code = lead & (0x7fU >> bytes);
  for (size_t i = 1; i < bytes; ++i) {
    const auto next = static_cast<uint8_t>(text[i]);
    if ((next & 0xc0) != 0x80) return invalid;
    code = code << 6 | (next & 0x3f);
  }
  constexpr uint32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastOfLength[bytes] || code > 0x10ffff || surrogate) return invalid;
  return {code, bytes};
}

bool is_control(uint32_t code) { return within(kControls, code); }

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += columns_of(character.code);
    text.remove_prefix(character.bytes);
  }
  return width;
}

std::string cut_to_width(std::string_view text, size_t width) {
  if (text.size() <= width || display_width(text) <= width) return std::string(text);
  constexpr std::string_view kEllipsis = "...";
  size_t length = 0;
  for (size_t used = kEllipsis.size();;) {
    const Character character = first_character(text.substr(length));
    used += columns_of(character.code);
    if (used > width) break;
    length += character.bytes;
  }
  return std::string(text.substr(0, length)).append(kEllipsis);
}

}  // namespace fp
