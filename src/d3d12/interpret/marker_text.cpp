#include "d3d12/interpret/marker_text.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>

#include "base/characters.h"
#include "base/text.h"

namespace fp {
namespace {

// The values of `metadata`. Any other is a program's own, and its data is taken as narrow text.
constexpr uint32_t kUtf16 = 0;
constexpr uint32_t kPixBlob = 2;
constexpr uint32_t kPixBlobV2 = 6345127;

// The most that one printf width or precision adds to the text.
constexpr int64_t kMaxWidth = 256;

// The program's code page is not known, so a byte that is not UTF-8 is taken as Latin-1.
std::string decode_narrow(ByteView bytes) {
  std::string decoded;
  for (std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
       !rest.empty();) {
    const Character next = first_character(rest);
    utf8::append(next.code, decoded);
    rest.remove_prefix(next.bytes);
  }
  return decoded;
}

struct String {
  std::string text;
  size_t size = 0;  // In bytes, with its terminator.
};

// Up to a terminator, or the end.
String read_string(ByteView bytes, bool narrow) {
  if (narrow) {
    const ByteView characters(bytes.begin(), std::ranges::find(bytes, 0));
    return {decode_narrow(characters), characters.size() + 1};
  }
  std::u16string units;
  for (size_t i = 0; i + 1 < bytes.size() && (bytes[i] != 0 || bytes[i + 1] != 0); i += 2) {
    units += static_cast<char16_t>(bytes[i] | bytes[i + 1] << 8);
  }
  return {to_utf8(units), (units.size() + 1) * sizeof(char16_t)};
}

// WinPixEventRuntime's data: 64-bit words, which stop anywhere when its buffer is full.
class Blob {
 public:
  explicit Blob(ByteView bytes) : rest_(bytes) {}

  bool done() const { return rest_.size() < sizeof(uint64_t); }

  uint64_t word() {
    uint64_t value = 0;
    if (!done()) std::memcpy(&value, rest_.data(), sizeof value);
    skip(sizeof value);
    return value;
  }

  // Strings are copied in whole chunks, with whatever lay around them in memory.
  std::string string(bool narrow, size_t chunk = sizeof(uint64_t), size_t lead = 0) {
    skip(lead);
    const String found = read_string(rest_, narrow);
    skip(align_up(lead + found.size, chunk) - lead);
    return found.text;
  }

  // A string after a word that says how it is stored, or a word of 0 for a null pointer.
  std::optional<std::string> described_string() {
    const uint64_t description = word();
    const size_t chunk = description >> 55 & 0x1f;
    if (chunk != 8 && chunk != 16) return std::nullopt;
    return string((description >> 54 & 1) != 0, chunk, description >> 60);
  }

 private:
  void skip(size_t size) { rest_ = rest_.subspan(std::min(size, rest_.size())); }

  ByteView rest_;
};

// One %... of a printf pattern.
struct Conversion {
  std::string flags;
  int width = 0;
  int precision = -1;  // Negative for none.
  int bits = 32;       // Of an integer; `long` has 32 on Windows.
  char type = 0;
};

bool consume(std::string_view& pattern, std::string_view prefix) {
  if (!pattern.starts_with(prefix)) return false;
  pattern.remove_prefix(prefix.size());
  return true;
}

std::string_view consume_any_of(std::string_view& pattern, std::string_view characters) {
  const std::string_view found = pattern.substr(0, pattern.find_first_not_of(characters));
  pattern.remove_prefix(found.size());
  return found;
}

int read_width(std::string_view& pattern, Blob& arguments) {
  int64_t width = 0;
  if (consume(pattern, "*")) {
    width = static_cast<int32_t>(arguments.word());
  } else {
    for (const char digit : consume_any_of(pattern, "0123456789")) {
      width = std::min(width * 10 + (digit - '0'), kMaxWidth);
    }
  }
  return static_cast<int>(std::clamp(width, -kMaxWidth, kMaxWidth));
}

int read_integer_bits(std::string_view& pattern) {
  if (consume(pattern, "I64")) return 64;
  if (consume(pattern, "I32")) return 32;
  const std::string_view size = consume_any_of(pattern, "hljztILw");
  if (size.starts_with('h')) return size == "hh" ? 8 : 16;
  return size.empty() || size == "l" ? 32 : 64;
}

// Reads what follows a %.
Conversion read_conversion(std::string_view& pattern, Blob& arguments) {
  Conversion conversion;
  const std::string_view flags = consume_any_of(pattern, "-+ #0");
  for (const char flag : {'-', '+', ' ', '#', '0'}) {
    if (flags.contains(flag)) conversion.flags += flag;
  }
  conversion.width = read_width(pattern, arguments);
  if (consume(pattern, ".")) conversion.precision = read_width(pattern, arguments);
  conversion.bits = read_integer_bits(pattern);
  if (!pattern.empty() && std::string_view("diuoxXfFeEgGaAcCsSpn").contains(pattern.front())) {
    conversion.type = pattern.front();
    pattern.remove_prefix(1);
  }
  return conversion;
}

// The format is built from flags and a type that were matched above, never from the program's text.
template <class Number>
std::string print_number(const Conversion& conversion, Number number) {
  const char* const size = std::is_integral_v<Number> ? "ll" : "";
  const std::string format = "%" + conversion.flags + "*.*" + size + conversion.type;
  char printed[3 * kMaxWidth];  // A double has up to 309 digits before its point.
  std::snprintf(printed, sizeof printed, format.c_str(), conversion.width, conversion.precision,
                number);
  return printed;
}

// Width and precision count characters, so that none is cut in two.
std::string print_text(const Conversion& conversion, std::string text) {
  int characters = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) == 0x80) continue;
    if (characters == conversion.precision) {
      text.resize(i);
    } else {
      ++characters;
    }
  }
  const std::string padding(std::max(std::abs(conversion.width) - characters, 0), ' ');
  return conversion.width < 0 || conversion.flags.contains('-') ? text + padding : padding + text;
}

std::string print_argument(const Conversion& conversion, Blob& arguments) {
  if (conversion.type == 's' || conversion.type == 'S') {
    return print_text(conversion, arguments.described_string().value_or("(null)"));
  }
  const uint64_t word = arguments.word();
  const int unused_bits = 64 - conversion.bits;
  switch (conversion.type) {
    case 'd':
    case 'i':
      return print_number(conversion, static_cast<long long>(word << unused_bits) >> unused_bits);
    case 'u':
    case 'o':
    case 'x':
    case 'X':
      return print_number<unsigned long long>(conversion, word << unused_bits >> unused_bits);
    case 'p': return print_number<unsigned long long>({.precision = 16, .type = 'X'}, word);
    case 'c':
    case 'C': {
      // A narrow character is sign-extended.
      const bool narrow = static_cast<int64_t>(word) < 0;
      return print_text(conversion, read_string(view_bytes(&word, narrow ? 1 : 2), narrow).text);
    }
    case 'n': return "";
    default: return print_number(conversion, std::bit_cast<double>(word));
  }
}

// A conversion that is unknown, or has no argument, stays as it was written.
std::string fill_in(std::string_view pattern, Blob& arguments) {
  // PIX shows a name that came without arguments as it is.
  if (arguments.done()) return std::string(pattern);
  std::string filled;
  while (!pattern.empty()) {
    const std::string_view start = pattern;
    pattern.remove_prefix(1);
    if (start.front() != '%' || consume(pattern, "%")) {
      filled += start.front();
    } else if (const Conversion conversion = read_conversion(pattern, arguments);
               conversion.type != 0 && !arguments.done()) {
      filled += print_argument(conversion, arguments);
    } else {
      filled += start.substr(0, start.size() - pattern.size());
    }
  }
  return filled;
}

std::string older_blob_text(Blob blob) {
  blob.word();  // The type of event.
  blob.word();  // Its colour.
  const std::string pattern = blob.described_string().value_or("");
  return fill_in(pattern, blob);
}

std::string blob_text(Blob blob) {
  constexpr uint64_t kHasContext = 0x1;
  constexpr uint64_t kIsNarrow = 0x2;
  constexpr uint64_t kHasColour = 0xf0;  // Other values of these bits are a colour's index.
  const uint64_t flags = blob.word() >> 12;
  if ((flags & kHasColour) == kHasColour) blob.word();
  if ((flags & kHasContext) != 0) blob.word();
  const std::string pattern = blob.string((flags & kIsNarrow) != 0);
  return fill_in(pattern, blob);
}

}  // namespace

std::string marker_text(uint32_t metadata, ByteView data) {
  if (metadata != kPixBlob && metadata != kPixBlobV2) {
    return read_string(data, metadata != kUtf16).text;
  }
  // Only the newer layout states its size, in the lowest seven bits.
  const bool is_newer = !data.empty() && (data[0] & 0x7f) != 0;
  return is_newer ? blob_text(Blob(data)) : older_blob_text(Blob(data));
}

}  // namespace fp
