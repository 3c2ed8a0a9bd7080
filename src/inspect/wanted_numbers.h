// Reads a value as people type or paste it, and tells which constants are that value.
#pragma once

#include "inspect/typed_values.h"

namespace fp {

constexpr size_t kMostWantedNumbers = 64;

struct WantedNumber {
  double value = 0;
  // How far off a real may be, and still round to the digits that were typed.
  double slack = 0;
  // Of one that was typed as an integer, in two's complement, since a double may not hold it.
  std::optional<uint64_t> integer;
  bool is_bits = false;  // It was typed in hexadecimal.

  // `bytes` starts with the constant.
  bool is(ScalarType type, ByteView bytes) const;
  // The type as which a word that has none is this number.
  std::optional<ScalarType> type_of_word(ByteView bytes) const;
};

// As "0.5f", "-3", "0x3f800000", "nan", "1, 0.5, 0" or "vec2(16 9)". Empty for any other text.
// Throws an Error for more than kMostWantedNumbers.
std::vector<WantedNumber> wanted_numbers(std::string_view typed);

}  // namespace fp
