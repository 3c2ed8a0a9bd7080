#include "base/characters.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <bit>
#include <span>

#include "base/text.h"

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
  const std::string_view start = text.substr(0, 4);
  if (utf8::find_invalid(start) == 0)
    return {.code = static_cast<uint8_t>(text.front()), .valid = false};
  auto next = start.begin();
  const uint32_t code = utf8::unchecked::next(next);
  return {.code = code, .bytes = static_cast<size_t>(next - start.begin())};
}

bool is_control(uint32_t code) { return within(kControls, code); }

std::string escaped(std::string_view raw) {
  std::string safe;
  safe.reserve(raw.size());
  while (!raw.empty()) {
    const Character character = first_character(raw);
    if (character.valid && !is_control(character.code)) {
      safe += raw.substr(0, character.bytes);
    } else if (character.bytes > 1) {
      safe += text("\\u{:04x}", character.code);
    } else {
      switch (character.code) {
        case '\n': safe += "\\n"; break;
        case '\r': safe += "\\r"; break;
        case '\t': safe += "\\t"; break;
        default: safe += text("\\x{:02x}", character.code);
      }
    }
    raw.remove_prefix(character.bytes);
  }
  return safe;
}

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
