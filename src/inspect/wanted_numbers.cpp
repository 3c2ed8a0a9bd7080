#include "inspect/wanted_numbers.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.h"
#include "format/setting_values.h"
#include "format/texel_decode.h"

namespace fp {
namespace {

// With fewer, "0.5" would find 0.54.
constexpr size_t kDigitsToRound = 3;

bool reads_whole(std::string_view word, auto& into, auto... base) {
  const auto [end, error] = std::from_chars(word.begin(), word.end(), into, base...);
  return error == std::errc() && end == word.end();
}

// Half a unit of the last digit, if that lies behind a point.
double rounding_slack(std::string_view word, double value) {
  const std::string_view digits = word.substr(0, word.find('e'));
  const size_t point = digits.find('.'), first = digits.find_first_of("123456789");
  if (point >= digits.size() - 1 || first == std::string_view::npos) return 0;
  std::string significant(digits.substr(first));
  std::erase(significant, '.');
  double units = 0;
  if (significant.size() < kDigitsToRound || !reads_whole(significant, units)) return 0;
  return std::abs(value) / units / 2;
}

std::optional<WantedNumber> wanted_number(std::string_view word) {
  if (uint64_t bits = 0; word.starts_with("0x")) {
    if (word.ends_with('u')) word.remove_suffix(1);
    if (!reads_whole(word.substr(2), bits, 16)) return std::nullopt;
    return WantedNumber{.integer = bits, .is_bits = true};
  }
  if (word.starts_with('+')) word.remove_prefix(1);
  const bool says_real = word.ends_with('h') || (word.ends_with('f') && !word.ends_with("inf"));
  if (says_real || word.ends_with('u') || word.ends_with('i')) word.remove_suffix(1);
  WantedNumber number;
  if (!reads_whole(word, number.value)) return std::nullopt;
  if (std::isfinite(number.value)) number.slack = rounding_slack(word, number.value);
  if (says_real) return number;
  if (uint64_t whole = 0; reads_whole(word, whole)) number.integer = whole;
  if (int64_t whole = 0; reads_whole(word, whole)) number.integer = whole;
  return number;
}

// What the program worked out may be a few steps from what was typed.
bool is_real(const WantedNumber& wanted, double real, double share) {
  if (std::isnan(wanted.value)) return std::isnan(real);
  if (std::isinf(wanted.value)) return real == wanted.value;
  return std::abs(real - wanted.value) <= std::max(wanted.slack, std::abs(wanted.value) * share);
}

bool is_whole(const WantedNumber& wanted, uint64_t bits, bool is_signed) {
  const bool is_negative = is_signed && static_cast<int64_t>(bits) < 0;
  if (wanted.integer) return *wanted.integer == bits && (wanted.value < 0) == is_negative;
  return wanted.value == (is_negative ? static_cast<double>(static_cast<int64_t>(bits))
                                      : static_cast<double>(bits));
}

}  // namespace

bool WantedNumber::is(ScalarType type, ByteView bytes) const {
  constexpr double kFloatShare = 2 * std::numeric_limits<float>::epsilon();
  constexpr double kDoubleShare = 2 * std::numeric_limits<double>::epsilon();
  constexpr double kHalfShare = 1.0 / 2048;
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), scalar_bytes(type));
  if (is_bits) return bits == integer;
  const auto word = static_cast<uint32_t>(bits);
  switch (type) {
    case ScalarType::Float: return is_real(*this, std::bit_cast<float>(word), kFloatShare);
    case ScalarType::Half: return is_real(*this, small_float(word, 16), kHalfShare);
    case ScalarType::Double: return is_real(*this, std::bit_cast<double>(bits), kDoubleShare);
    case ScalarType::Int: return is_whole(*this, static_cast<int32_t>(word), /*is_signed=*/true);
    case ScalarType::Int16: return is_whole(*this, static_cast<int16_t>(word), /*is_signed=*/true);
    case ScalarType::Bool: return is_whole(*this, bits != 0, /*is_signed=*/false);
    default: return is_whole(*this, bits, type == ScalarType::Int64);
  }
}

std::optional<ScalarType> WantedNumber::type_of_word(ByteView bytes) const {
  for (const ScalarType type : {ScalarType::Uint, ScalarType::Int, ScalarType::Float}) {
    if ((integer || type == ScalarType::Float) && is(type, bytes)) return type;
  }
  return std::nullopt;
}

std::vector<WantedNumber> wanted_numbers(std::string_view typed) {
  constexpr std::string_view kBetween = " \t\r\n,;()[]{}";
  const std::string lowered = lower_case(decoded_text(typed));
  std::string_view rest = trimmed(lowered);
  // A constructor's name, as in float3(1, 2, 3).
  const size_t name_end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:");
  if (name_end < rest.size() && (rest[name_end] == '(' || rest[name_end] == '{') && rest[0] >= 'a')
    rest.remove_prefix(name_end);

  std::vector<WantedNumber> all;
  for (size_t start = 0; (start = rest.find_first_not_of(kBetween, start)) < rest.size();) {
    const std::string_view word = rest.substr(start, rest.find_first_of(kBetween, start) - start);
    const std::optional<WantedNumber> number = wanted_number(word);
    if (!number) return {};
    if (all.size() == kMostWantedNumbers)
      bad_input("a value to find has at most {} numbers; give its first few", kMostWantedNumbers);
    all.push_back(*number);
    start += word.size();
  }
  return all;
}

}  // namespace fp
